/* A cubin's line table is ordinary DWARF, but each kernel's code starts at address 0 until the
 * table's relocations are applied. Here a section's number becomes the high half of its address. */

#include "input/binary/wf-spill-lines.h"

#include "base/wf-numbers.h"
#include "input/binary/wf-elf.h"
#include "kernel/wf-spill-sites.h"

#include <elfutils/libdw.h>

#define RELOCATION_64_BITS 2

/* This bounds memory use: libdw takes about 100 bytes for each row of a line table, and a row can
 * be encoded in one byte. */
#define MAX_TABLE_BYTES (4 << 20)

/* The limit on the text of all spill sites in one cubin. Each site repeats its file's path. */
#define MAX_SITES_BYTES (16 << 20)

#define ADDRESS(section, offset) ((guint64)(section) << 32 | (guint32)(offset))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Dwarf, dwarf_end)

/* The code from an address up to that of the next row. */
typedef struct
{
  guint64 address;
  const char *file; /* NULL after the end of a function. */
  int line;
} Row;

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
      address = ADDRESS (symbol.st_shndx,
                         symbol.st_value
                             + (header.sh_type == SHT_REL ? address : (guint64)entry.r_addend));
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
add_rows (GArray *rows, Dwarf_Lines *lines, gsize n_lines)
{
  for (gsize i = 0; i < n_lines; i++)
    {
      Dwarf_Line *line = dwarf_onesrcline (lines, i);
      Dwarf_Addr address = 0;
      bool is_end = TRUE;
      Row row = { 0 };

      dwarf_lineaddr (line, &address);
      dwarf_lineendsequence (line, &is_end);
      dwarf_lineno (line, &row.line);
      row.address = address;
      row.file = is_end || row.line <= 0 ? NULL : dwarf_linesrc (line, NULL, NULL);
      g_array_append_val (rows, row);
    }
}

static int
compare_rows (gconstpointer first, gconstpointer second)
{
  const Row *a = first, *b = second;

  return WF_COMPARE (a->address, b->address);
}

/* Of several rows at one address, the last is that of the innermost inlined function. */
static const Row *
find_row (const GArray *rows, const WfSpill *spill)
{
  const guint64 address = ADDRESS (spill->section, spill->offset);
  guint n_before = 0;
  const Row *row;

  for (guint end = rows->len; n_before < end;)
    {
      const guint middle = n_before + (end - n_before) / 2;

      if (g_array_index (rows, Row, middle).address <= address)
        n_before = middle + 1;
      else
        end = middle;
    }
  if (n_before == 0)
    return NULL;
  row = &g_array_index (rows, Row, n_before - 1);
  return row->file != NULL && row->address >> 32 == spill->section ? row : NULL;
}

static void
write_sites (const GArray *rows, const GArray *spills, char **texts)
{
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (WfSpillSite));
  gsize room = MAX_SITES_BYTES;

  for (guint i = 0; i < spills->len; i++)
    {
      const WfSpill *spill = &g_array_index (spills, WfSpill, i);
      const Row *row = find_row (rows, spill);

      if (row != NULL)
        g_array_append_vals (sites, (&(WfSpillSite){ row->file, row->line, 1 }), 1);
      if (i + 1 < spills->len && spill[1].kernel == spill->kernel)
        continue;
      if (texts[spill->kernel] == NULL)
        texts[spill->kernel] = wf_spill_sites_dup_text (sites, &room);
      g_array_set_size (sites, 0);
    }
}

void
wf_spill_lines_find (Elf *elf, const GArray *spills, char **sites)
{
  Elf_Data *table
      = spills->len > 0 ? elf_getdata (wf_elf_find_section (elf, ".debug_line"), NULL) : NULL;
  g_autofree char *copy = NULL;
  g_autoptr (Dwarf) dwarf = NULL;
  g_autoptr (GArray) rows = NULL;
  Dwarf_CU *unit = NULL;
  Dwarf_Lines *lines;
  gsize n_lines;

  if (table == NULL || table->d_buf == NULL || table->d_size < sizeof (guint64)
      || table->d_size > MAX_TABLE_BYTES || has_compressed_section (elf))
    return;

  /* Relocate a copy, because the cubin's bytes belong to the caller. */
  table->d_buf = copy = g_memdup2 (table->d_buf, table->d_size);
  relocate (elf, ".rel.debug_line", table);
  relocate (elf, ".rela.debug_line", table);

  rows = g_array_new (FALSE, FALSE, sizeof (Row));
  dwarf = dwarf_begin_elf (elf, DWARF_C_READ, NULL);
  for (Dwarf_Off offset = 0;
       dwarf_next_lines (dwarf, offset, &offset, &unit, NULL, NULL, &lines, &n_lines) == 0;)
    add_rows (rows, lines, n_lines);
  g_array_sort (rows, compare_rows);
  write_sites (rows, spills, sites);
}
