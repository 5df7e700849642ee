/* NVIDIA does not document the cubin format. It was worked out by comparing the output of toolkits
 * 12.0 to 13.5 with `cuobjdump -elf`, and tests/input/test_toolkits.py checks this parser against
 * those toolkits. */

#include "input/binary/wf-cubin.h"

#include "base/wf-arrays.h"
#include "base/wf-bytes.h"
#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "input/binary/wf-cubin-attributes.h"
#include "input/binary/wf-cubin-format.h"
#include "input/binary/wf-spill-lines.h"
#include "input/binary/wf-unlinked-shared.h"
#include "kernel/names/wf-demangle.h"

#include <zlib.h>

/* The ELF flags hold the target: in their first byte up to ABI version 7, then in their second. */
#define LAST_OLD_ABI 7
#define NEWEST_ABI 8
#define OLD_FLAG_ARCH_SPECIFIC 0x800
#define NEW_FLAG_ARCH_SPECIFIC 0x8

/* Two of the lists in .nv.callgraph. */
#define DIRECT_CALLS (-1)
#define INDIRECT_CALLS (-3)

/* The target of the source PTX is in the ELF flags up to ABI version 7, and in a note section after
 * that. */
#define OLD_SOURCE_CC(flags) (((flags) >> 16) & 0xFF)
#define NOTE_SOURCE_CC_OFFSET 26

/* The section with the embedded PTX. A linked cubin has one for each object, with a number after
 * the name. */
#define PTX_SECTION ".nv_debug_ptx_txt"

/* Older cubins store the register and barrier counts in the header of a kernel's code section
 * instead of in attributes. */
#define OLD_REGISTERS(header) ((header).sh_info >> 24)
#define OLD_BARRIERS(header) (((header).sh_flags >> 20) & 0x1F)

typedef struct
{
  const char *bytes;
  Elf *elf;
  WfCubin *cubin;
  gsize n_sections, n_symbols;
  Elf_Data *symbols, *large_indexes;
  gsize symbol_names; /* The index of the section that has them. */
  /* Map a section or symbol index to a kernel's index plus 1, or to 0. */
  guint *by_section, *by_symbol;
  /* The budget starts at the file's size and limits the bytes parsed, so that overlapping sections
   * or names cannot multiply the work. */
  gsize budget_bytes, file_bytes;
  /* A kernel may spill even though it has no spill annotations of its own. */
  gboolean may_hide_spills;
  GArray *spills; /* Of WfSpill. */
} Parser;

static gboolean
refuse_damage (GError **error, const char *part)
{
  return wf_refuse (error, "a cubin is cut short or damaged in its %s", part);
}

static gboolean
spend (Parser *self, gsize n_bytes)
{
  if (n_bytes > self->budget_bytes)
    return FALSE;
  self->budget_bytes -= n_bytes;
  return TRUE;
}

static WfBuild *
get_kernel (const Parser *self, const guint *numbers, gsize n_numbers, gsize index)
{
  return index < n_numbers && numbers[index] > 0
             ? &g_array_index (self->cubin->kernels, WfBuild, numbers[index] - 1)
             : NULL;
}

typedef enum
{
  OF_TARGET,
  OF_ALL,
  OF_FUNCTION, /* A kernel or, under -rdc, a function that kernels call. */
} Subject;

/* For OF_FUNCTION, @code is the index of the section that holds the function's code. */
static void
apply_attribute (Parser *self, const WfAttributes *attribute, Subject subject, gsize code)
{
  WfBuild *kernel = subject == OF_ALL
                        ? get_kernel (self, self->by_symbol, self->n_symbols, attribute->values[0])
                        : get_kernel (self, self->by_section, self->n_sections, code);

  if (subject == OF_TARGET && wf_attribute_is_arch_specific (attribute))
    self->cubin->code.suffix = 'a';
  else if (subject == OF_ALL && kernel != NULL)
    wf_attribute_apply_common (attribute, kernel, self->cubin->is_unlinked);
  else if (subject == OF_FUNCTION && kernel != NULL)
    wf_attribute_apply_own (attribute, kernel,
                            (WfSpill){ self->by_section[code] - 1, (guint32)code }, self->spills);
  else if (subject == OF_FUNCTION && wf_attribute_has_annotations (attribute))
    self->may_hide_spills = TRUE;
}

static gboolean
read_attributes (Parser *self, Elf_Scn *section, Subject subject, gsize code)
{
  const Elf_Data *data = elf_rawdata (section, NULL);
  WfAttributes attributes;

  if (data == NULL || data->d_buf == NULL || !spend (self, data->d_size))
    return data != NULL && data->d_size == 0;

  attributes = (WfAttributes){ data->d_buf, (const char *)data->d_buf + data->d_size };
  while (wf_attributes_next (&attributes))
    apply_attribute (self, &attributes, subject, code);
  return attributes.next == attributes.end;
}

/* A family target such as sm_100f is recorded only in the note that holds the command line of
 * ptxas. */
static void
read_tool_note (Parser *self, Elf_Scn *section)
{
  const Elf_Data *data = elf_rawdata (section, NULL);
  const WfWord family = wf_code_format ((WfCode){ self->cubin->code.cc, 'f' });

  if (data != NULL && data->d_buf != NULL && spend (self, data->d_size)
      && wf_bytes_contain (data->d_buf, data->d_size, family.text))
    self->cubin->code.suffix = 'f';
}

static void
read_source_note (const Parser *self, Elf_Scn *section)
{
  const Elf_Data *data = elf_rawdata (section, NULL);

  if (data != NULL && data->d_buf != NULL && data->d_size >= NOTE_SOURCE_CC_OFFSET + 2)
    self->cubin->source_cc
        = (int)wf_bytes_get_number ((const char *)data->d_buf + NOTE_SOURCE_CC_OFFSET, 2);
}

/* The driver supplies printf() and the heap, and the compiler its own helpers, whose names start
 * with two underscores. Neither stands in the way of a register cap. A static function of the
 * user's may start so too. */
static gboolean
is_separate_function (const Parser *self, guint32 index)
{
  static const char *const of_driver[] = { "vprintf", "malloc", "free", NULL };
  GElf_Sym symbol;
  const char *name
      = index < self->n_symbols && gelf_getsym (self->symbols, (int)index, &symbol) != NULL
            ? elf_strptr (self->elf, self->symbol_names, symbol.st_name)
            : NULL;

  return name != NULL
         && (!g_str_has_prefix (name, "__") || g_str_has_prefix (name, WF_STATIC_PREFIX))
         && !g_strv_contains (of_driver, name)
         && (symbol.st_shndx != SHN_UNDEF || self->cubin->is_unlinked);
}

/* The section has pairs of numbers, in lists that each start with a pair of 0 and the list's kind.
 * Code that was compiled as a whole lists no calls of its own functions. */
static void
read_call_graph (Parser *self, Elf_Scn *section)
{
  const Elf_Data *data = elf_rawdata (section, NULL);
  gint32 list = 0;

  if (data == NULL || data->d_buf == NULL || !spend (self, data->d_size))
    return;
  for (gsize offset = 0; offset + 8 <= data->d_size; offset += 8)
    {
      const guint32 caller = (guint32)wf_bytes_get_number ((const char *)data->d_buf + offset, 4);
      const guint32 callee
          = (guint32)wf_bytes_get_number ((const char *)data->d_buf + offset + 4, 4);
      WfBuild *kernel = get_kernel (self, self->by_symbol, self->n_symbols, caller);

      if (caller == 0)
        list = (gint32)callee;
      else if (kernel != NULL
               && (list == INDIRECT_CALLS
                   || (list == DIRECT_CALLS && is_separate_function (self, callee))))
        kernel->facts |= WF_FACT_SEPARATE_CALL;
    }
}

static gboolean
is_ptx_section (const char *name)
{
  return name != NULL && strncmp (name, PTX_SECTION, strlen (PTX_SECTION)) == 0;
}

static gboolean
read_section (Parser *self, Elf_Scn *section, GError **error)
{
  const char *name = wf_elf_get_section_name (self->elf, section);
  GElf_Shdr header;
  WfBuild *kernel;

  if (name == NULL || gelf_getshdr (section, &header) == NULL)
    return refuse_damage (error, "section table");

  /* In a kernel's own sections, sh_info is the index of its code section. */
  kernel = get_kernel (self, self->by_section, self->n_sections, header.sh_info);
  if (kernel != NULL && strncmp (name, ".nv.shared.", strlen (".nv.shared.")) == 0)
    {
      if (header.sh_size > G_MAXINT)
        return refuse_damage (error, "section table");
      kernel->static_smem = (gint64)header.sh_size;
      if (header.sh_addralign >= WF_DYNAMIC_SHARED_ALIGNMENT)
        kernel->facts |= WF_FACT_DYNAMIC_SHARED;
    }
  else if (strncmp (name, ".nv.info.", strlen (".nv.info.")) == 0)
    return read_attributes (self, section, OF_FUNCTION, header.sh_info)
           || refuse_damage (error, "attributes");
  else if (g_str_equal (name, ".nv.info"))
    return read_attributes (self, section, OF_ALL, 0) || refuse_damage (error, "attributes");
  else if (g_str_equal (name, ".nv.callgraph"))
    read_call_graph (self, section);
  else if (g_str_equal (name, ".nv.compat"))
    read_attributes (self, section, OF_TARGET, 0);
  else if (g_str_equal (name, ".note.nv.tkinfo"))
    read_tool_note (self, section);
  else if (g_str_equal (name, ".note.nv.cuinfo"))
    read_source_note (self, section);
  else if (is_ptx_section (name))
    self->cubin->ptx_bytes += MIN (header.sh_size, self->file_bytes);
  else if (g_str_equal (name, ".nv_debug_info_reg_sass"))
    self->may_hide_spills = TRUE;
  return TRUE;
}

static gboolean
add_kernel (Parser *self, const char *name, gsize symbol, gsize section, GError **error)
{
  WfBuild kernel = wf_unknown_build;
  const gsize length = name != NULL ? strnlen (name, WF_MAX_NAME_BYTES + 1) : 0;
  GElf_Shdr code;

  if (length > WF_MAX_NAME_BYTES)
    return wf_refuse (error, "a kernel's name is longer than the limit of %s bytes",
                      WF_COUNT (WF_MAX_NAME_BYTES));
  if (length == 0 || !spend (self, length) || section >= self->n_sections
      || self->by_section[section] != 0
      || gelf_getshdr (elf_getscn (self->elf, section), &code) == NULL)
    return refuse_damage (error, "symbol table");
  if (code.sh_offset > self->file_bytes || code.sh_size > self->file_bytes - code.sh_offset
      || !spend (self, code.sh_size))
    return refuse_damage (error, "code");

  self->cubin->name_bytes += length;
  if (!wf_limits_check_kernels (self->cubin->kernels->len + 1, self->cubin->name_bytes, error))
    return FALSE;

  kernel.name = g_utf8_make_valid (name, (gssize)length);
  kernel.registers = OLD_REGISTERS (code) > 0 ? (gint64)OLD_REGISTERS (code) : WF_UNKNOWN;
  kernel.static_smem = 0;
  kernel.bounds_known = TRUE;
  kernel.barriers = OLD_BARRIERS (code);
  kernel.checksum = crc32_z (0, (const Bytef *)self->bytes + code.sh_offset, code.sh_size);
  g_array_append_val (self->cubin->kernels, kernel);
  self->by_section[section] = self->by_symbol[symbol] = self->cubin->kernels->len;
  return TRUE;
}

static Elf_Data *
find_table (const Parser *self, guint type, GElf_Shdr *out_header)
{
  for (Elf_Scn *section = elf_nextscn (self->elf, NULL); section != NULL;
       section = elf_nextscn (self->elf, section))
    if (gelf_getshdr (section, out_header) != NULL && out_header->sh_type == type)
      return elf_getdata (section, NULL);
  return NULL;
}

static gboolean
read_symbols (Parser *self, GError **error)
{
  GElf_Shdr header;

  self->large_indexes = find_table (self, SHT_SYMTAB_SHNDX, &header);
  self->symbols = find_table (self, SHT_SYMTAB, &header);
  if (self->symbols == NULL)
    return refuse_damage (error, "symbol table");

  self->symbol_names = header.sh_link;
  self->n_symbols = self->symbols->d_size / gelf_fsize (self->elf, ELF_T_SYM, 1, EV_CURRENT);
  self->by_symbol = g_new0 (guint, self->n_symbols);
  for (gsize i = 0; i < self->n_symbols; i++)
    {
      Elf32_Word large_index = 0;
      GElf_Sym symbol;

      if (gelf_getsymshndx (self->symbols, self->large_indexes, (int)i, &symbol, &large_index)
          == NULL)
        return refuse_damage (error, "symbol table");
      if (GELF_ST_TYPE (symbol.st_info) == STT_FUNC && (symbol.st_other & WF_SYMBOL_IS_KERNEL) != 0
          && symbol.st_shndx != SHN_UNDEF
          && !add_kernel (self, elf_strptr (self->elf, header.sh_link, symbol.st_name), i,
                          symbol.st_shndx == SHN_XINDEX ? large_index : symbol.st_shndx, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_header (Parser *self, GError **error)
{
  GElf_Ehdr header;
  gboolean is_old;
  gsize names;

  if (self->elf == NULL || gelf_getehdr (self->elf, &header) == NULL || header.e_machine != EM_CUDA)
    return refuse_damage (error, "header");
  if (header.e_ident[EI_ABIVERSION] > NEWEST_ABI)
    return wf_refuse (error,
                      "a cubin has ABI version %d, which is newer than this program; give the "
                      "output of cuobjdump -res-usage instead",
                      header.e_ident[EI_ABIVERSION]);
  if (elf_getshdrnum (self->elf, &self->n_sections) != 0 || self->n_sections == 0
      || elf_getshdrstrndx (self->elf, &names) != 0)
    return refuse_damage (error, "section table");

  is_old = header.e_ident[EI_ABIVERSION] <= LAST_OLD_ABI;
  self->cubin->code.cc = (int)(header.e_flags >> (is_old ? 0 : 8)) & 0xFF;
  if (header.e_flags & (is_old ? OLD_FLAG_ARCH_SPECIFIC : NEW_FLAG_ARCH_SPECIFIC))
    self->cubin->code.suffix = 'a';
  self->cubin->source_cc = is_old ? (int)OLD_SOURCE_CC (header.e_flags) : 0;
  self->cubin->is_unlinked = header.e_type == ET_REL;
  self->by_section = g_new0 (guint, self->n_sections);
  return self->cubin->code.cc >= 10 || refuse_damage (error, "header");
}

/* In a kernel without a stack, spill annotations are spills to shared memory, which ptxas -v does
 * not count either. In a kernel with a stack, a count of 0 may be wrong: debug builds have no
 * annotations, and a separately compiled callee keeps its own. */
static void
settle_spills (const Parser *self, WfBuild *kernel)
{
  if (kernel->stack == 0)
    kernel->spill_instructions = MIN (kernel->spill_instructions, 0);
  else if (kernel->spill_instructions == 0 && self->may_hide_spills)
    kernel->spill_instructions = WF_UNKNOWN;
}

static void
add_spill_sites (const Parser *self)
{
  g_autofree char **sites = g_new0 (char *, self->cubin->kernels->len + 1);

  wf_spill_lines_find (self->elf, self->spills, sites);
  for (guint i = 0; i < self->cubin->kernels->len; i++)
    {
      WfBuild *kernel = &g_array_index (self->cubin->kernels, WfBuild, i);
      g_autofree char *text = sites[i];

      if (text != NULL && kernel->spill_instructions > 0)
        {
          self->cubin->name_bytes += strlen (text);
          kernel->spill_sites = g_steal_pointer (&text);
        }
    }
}

static gboolean
add_unlinked_shared (const Parser *self, GError **error)
{
  g_autoptr (WfUnlinkedShared) shared
      = wf_unlinked_shared_new (self->elf, self->symbols, self->large_indexes, self->n_sections,
                                self->n_symbols, self->file_bytes);

  for (guint32 code = 0; code < self->n_sections; code++)
    {
      WfBuild *kernel = get_kernel (self, self->by_section, self->n_sections, code);
      gint64 bytes;

      if (kernel == NULL)
        continue;
      bytes = wf_unlinked_shared_measure (shared, code);
      if (bytes == WF_UNKNOWN)
        return refuse_damage (error, "relocations");
      kernel->static_smem = MAX (kernel->static_smem, bytes);
    }
  return TRUE;
}

static gboolean
parse (Parser *self, GError **error)
{
  if (!read_header (self, error) || !read_symbols (self, error))
    return FALSE;
  for (Elf_Scn *section = elf_nextscn (self->elf, NULL); section != NULL;
       section = elf_nextscn (self->elf, section))
    if (!read_section (self, section, error))
      return FALSE;
  if (self->cubin->is_unlinked && !add_unlinked_shared (self, error))
    return FALSE;
  WF_FOREACH (WfBuild, kernel, self->cubin->kernels)
    {
      if (kernel->registers == WF_UNKNOWN)
        return refuse_damage (error, "register counts");
      settle_spills (self, kernel);
      /* __launch_bounds__ also sets the register cap attribute, and cannot be combined with
       * __maxnreg__. So a cap on such a kernel does not come from __maxnreg__. */
      if (kernel->max_threads > 0)
        kernel->facts &= ~WF_FACT_REGISTER_CAP;
      if (kernel->barriers == 0)
        kernel->facts &= ~WF_FACT_DYNAMIC_SHARED;
    }
  add_spill_sites (self);
  return TRUE;
}

static void
clear_kernel (gpointer data)
{
  WfBuild *kernel = data;

  g_free ((char *)kernel->name);
  g_free ((char *)kernel->spill_sites);
}

WfCubin *
wf_cubin_new (const char *bytes, gsize length, GError **error)
{
  g_autoptr (Elf) elf = wf_elf_new (&WF_FILE_OF (bytes, length));
  g_autoptr (WfCubin) cubin = g_new0 (WfCubin, 1);
  g_autoptr (GArray) spills = g_array_new (FALSE, FALSE, sizeof (WfSpill));
  Parser parser = { .bytes = bytes,
                    .elf = elf,
                    .cubin = cubin,
                    .budget_bytes = length,
                    .file_bytes = length,
                    .spills = spills };
  gboolean is_read;

  cubin->kernels = wf_array_new (sizeof (WfBuild), clear_kernel);
  is_read = parse (&parser, error);
  g_free (parser.by_section);
  g_free (parser.by_symbol);
  return is_read ? g_steal_pointer (&cubin) : NULL;
}

void
wf_cubin_free (WfCubin *self)
{
  g_array_unref (self->kernels);
  g_free (self->is_wanted);
  g_free (self);
}

/* The section ends each line of PTX with a NUL byte, which becomes a newline here. */
GString *
wf_cubin_dup_ptx (const char *bytes, gsize length)
{
  g_autoptr (Elf) elf = wf_elf_new (&WF_FILE_OF (bytes, length));
  GString *text = g_string_new (NULL);

  for (Elf_Scn *section = elf_nextscn (elf, NULL); section != NULL;
       section = elf_nextscn (elf, section))
    {
      const Elf_Data *data = is_ptx_section (wf_elf_get_section_name (elf, section))
                                 ? elf_rawdata (section, NULL)
                                 : NULL;

      if (data != NULL && data->d_buf != NULL && data->d_size <= length - text->len)
        g_string_append_len (text, data->d_buf, (gssize)data->d_size);
    }
  for (gsize i = 0; i < text->len; i++)
    if (text->str[i] == '\0')
      text->str[i] = '\n';
  return text;
}

gboolean
wf_cubin_is_made_from (const WfCubin *self, WfCode code, WfCode target)
{
  if (self->source_cc != 0 && self->source_cc != code.cc)
    return target.cc == self->source_cc;
  return target.cc == code.cc && target.suffix == code.suffix;
}
