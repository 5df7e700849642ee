/* A cubin's line table is ordinary DWARF, but each kernel's code starts at address 0 until the
 * table's relocations are applied. Here a section's number becomes the high half of its address. */

#include "input/binary/wf-line-table.h"

#include "base/wf-numbers.h"
#include "input/binary/wf-elf.h"

#include <elfutils/libdw.h>

#define RELOCATION_64_BITS 2

/* This bounds memory use: libdw takes about 100 bytes for each row of a line table, and a row can
 * be encoded in one byte. */
#define MAX_TABLE_BYTES (4 << 20)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Dwarf, dwarf_end)

/* Older toolkits write SHT_REL relocations, whose addend is stored in the line table itself. */
static void
relocate (Elf *elf, const char *name, const Elf_Data *table)
{
  Elf_Scn *section = wf_elf_find_section (elf, name);
  GElf_Shdr header = { 0 };
  Elf_Data *entries = gelf_getshdr (section, &header) != NULL ? elf_getdata (section, NULL) : NULL;
  Elf_Data *symbols = entries != NULL ? elf_getdata (elf_getscn (elf, header.sh_link), NULL) : NULL;
  GElf_Rela entry;
  GElf_Rel plain;

  for (int i = 0; symbols != NULL; i++)
    {
      GElf_Sym symbol;
      guint64 address;

      if (header.sh_type == SHT_REL && gelf_getrel (entries, i, &plain) != NULL)
        entry = (GElf_Rela){ plain.r_offset, plain.r_info };
      else if (gelf_getrela (entries, i, &entry) == NULL)
        return;
      if (GELF_R_TYPE (entry.r_info) != RELOCATION_64_BITS
          || entry.r_offset > table->d_size - sizeof address
          || gelf_getsym (symbols, (int)GELF_R_SYM (entry.r_info), &symbol) == NULL)
        continue;
      memcpy (&address, (const char *)table->d_buf + entry.r_offset, sizeof address);
      address = WF_CODE_ADDRESS (
          symbol.st_shndx,
          symbol.st_value + (header.sh_type == SHT_REL ? address : (guint64)entry.r_addend));
      memcpy ((char *)table->d_buf + entry.r_offset, &address, sizeof address);
    }
}

/* libdw would decompress a compressed debug section with no size limit. Real cubins have none, so a
 * file that has one is not given to libdw. */
static gboolean
has_compressed_section (Elf *elf)
{
  GElf_Shdr header;

  for (Elf_Scn *section = elf_nextscn (elf, NULL); gelf_getshdr (section, &header) != NULL;
       section = elf_nextscn (elf, section))
    {
      const char *name = wf_elf_get_section_name (elf, section);

      if ((header.sh_flags & SHF_COMPRESSED) || name == NULL || strncmp (name, ".z", 2) == 0)
        return TRUE;
    }
  return FALSE;
}

static void
add_rows (const WfLineTable *self, Dwarf_Lines *lines, gsize n_lines)
{
  for (gsize i = 0; i < n_lines; i++)
    {
      Dwarf_Line *line = dwarf_onesrcline (lines, i);
      Dwarf_Addr address = 0;
      bool is_end = TRUE;
      WfLineRow row = { 0 };

      dwarf_lineaddr (line, &address);
      dwarf_lineendsequence (line, &is_end);
      dwarf_lineno (line, &row.line);
      row.address = address;
      row.file = is_end || row.line <= 0 ? NULL : dwarf_linesrc (line, NULL, NULL);
      row.file = row.file != NULL ? g_string_chunk_insert_const (self->files, row.file) : NULL;
      g_array_append_val (self->rows, row);
    }
}

static int
compare_rows (gconstpointer first, gconstpointer second)
{
  const WfLineRow *a = first, *b = second;

  return WF_COMPARE (a->address, b->address);
}

static void
read_rows (const WfLineTable *self, Elf *elf)
{
  g_autoptr (Dwarf) dwarf = dwarf_begin_elf (elf, DWARF_C_READ, NULL);
  Dwarf_CU *unit = NULL;
  Dwarf_Lines *lines;
  gsize n_lines;

  for (Dwarf_Off offset = 0;
       dwarf_next_lines (dwarf, offset, &offset, &unit, NULL, NULL, &lines, &n_lines) == 0;)
    add_rows (self, lines, n_lines);
  g_array_sort (self->rows, compare_rows);
}

/* libdw reads only .debug_line, so that section is lent a relocated copy of the table. The cubin's
 * own bytes belong to the caller. */
WfLineTable
wf_line_table_read (Elf *elf, const char *name)
{
  const WfLineTable self
      = { g_array_new (FALSE, FALSE, sizeof (WfLineRow)), g_string_chunk_new (0) };
  const Elf_Data *source = elf_getdata (wf_elf_find_section (elf, name), NULL);
  Elf_Data *table = elf_getdata (wf_elf_find_section (elf, WF_SOURCE_LINES), NULL), own;
  g_autofree char *rel = g_strconcat (".rel", name, NULL),
                  *rela = g_strconcat (".rela", name, NULL);
  g_autofree char *copy = NULL;

  if (table == NULL || source == NULL || source->d_buf == NULL || source->d_size < sizeof (guint64)
      || source->d_size > MAX_TABLE_BYTES || has_compressed_section (elf))
    return self;
  own = *table;
  table->d_buf = copy = g_memdup2 (source->d_buf, source->d_size);
  table->d_size = source->d_size;
  relocate (elf, rel, table);
  relocate (elf, rela, table);
  read_rows (&self, elf);
  *table = own;
  return self;
}

void
wf_line_table_clear (WfLineTable *self)
{
  g_array_unref (self->rows);
  g_string_chunk_free (self->files);
}

const WfLineRow *
wf_line_table_find (const WfLineTable *self, guint64 address)
{
  guint n_before = 0;
  const WfLineRow *row;

  for (guint end = self->rows->len; n_before < end;)
    {
      const guint middle = n_before + (end - n_before) / 2;

      if (g_array_index (self->rows, WfLineRow, middle).address <= address)
        n_before = middle + 1;
      else
        end = middle;
    }
  if (n_before == 0)
    return NULL;
  row = &g_array_index (self->rows, WfLineRow, n_before - 1);
  return row->file != NULL && row->address >> 32 == address >> 32 ? row : NULL;
}
