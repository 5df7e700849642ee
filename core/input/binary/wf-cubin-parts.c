#include "input/binary/wf-cubin-parts.h"

#include "input/binary/wf-elf.h"

#include <string.h>
#include <zlib.h>

/* The type that some toolkits give a variable's symbol. */
#define SYMBOL_CUDA_OBJECT 13

static Elf *
open_cubin (GBytes *cubin)
{
  return wf_elf_new (&WF_FILE_OF (g_bytes_get_data (cubin, NULL), g_bytes_get_size (cubin)));
}

static const Elf_Data *
find_contents (Elf *elf, const char *name)
{
  const Elf_Data *data = elf_rawdata (wf_elf_find_section (elf, name), NULL);

  return data != NULL && data->d_buf != NULL ? data : NULL;
}

/* Excludes the variables that the compiler generates: its string constants never change, and a
 * vtable holds addresses that are invalid in another process. */
static gboolean
is_programs_own (const char *name)
{
  return name != NULL && *name != '\0' && *name != '$' && *name != '.'
         && !g_str_has_prefix (name, "__unnamed_") && !g_str_has_prefix (name, "_ZTV");
}

GStrv
wf_cubin_dup_variables (GBytes *cubin, gboolean are_constant)
{
  g_autoptr (Elf) elf = open_cubin (cubin);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  Elf_Scn *table = wf_elf_find_section (elf, ".symtab");
  Elf_Data *symbols = elf_getdata (table, NULL);
  GElf_Shdr header;
  GElf_Sym symbol;

  for (int i = 0;
       gelf_getshdr (table, &header) != NULL && gelf_getsym (symbols, i, &symbol) != NULL; i++)
    {
      const int type = GELF_ST_TYPE (symbol.st_info);
      const char *name = elf_strptr (elf, header.sh_link, symbol.st_name);
      const char *home = wf_elf_get_section_name (elf, elf_getscn (elf, symbol.st_shndx));

      if ((type == STT_OBJECT || type == SYMBOL_CUDA_OBJECT) && symbol.st_size > 0
          && is_programs_own (name) && home != NULL
          && (are_constant ? g_str_equal (home, ".nv.constant3")
                           : g_str_has_prefix (home, ".nv.global")))
        g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}

/* The note ends with the options as one string. A saved capture may come from an untrusted source,
 * so only known options are passed on. */
GStrv
wf_cubin_dup_options (GBytes *cubin)
{
  g_autoptr (GRegex) known = g_regex_new (
      "(?<![^ \\x00])--?(?:(?:O|opt-level|maxrregcount|dlcm|dscm|flcm|fscm|fmad|Ofc|Ofast-compile"
      "|def-load-cache|def-store-cache|force-load-cache|force-store-cache|regUsageLevel"
      "|register-usage-level|allow-expensive-optimizations) +[a-z0-9]+"
      "|g|device-debug|dont-merge-basicblocks|no-bb-merge|return-at-end|ret-end)(?= |\\x00)",
      G_REGEX_RAW, 0, NULL);
  g_autoptr (Elf) elf = open_cubin (cubin);
  const Elf_Data *note = find_contents (elf, ".note.nv.tkinfo");
  g_autoptr (GStrvBuilder) options = g_strv_builder_new ();
  g_autoptr (GMatchInfo) match = NULL;

  if (note != NULL)
    g_regex_match_full (known, note->d_buf, (gssize)note->d_size, 0, 0, &match, NULL);
  for (; match != NULL && g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *option = g_match_info_fetch (match, 0);
      g_auto (GStrv) words = g_regex_split_simple (" +", option, G_REGEX_RAW, 0);

      g_strv_builder_addv (options, (const char **)words);
    }
  return g_strv_builder_end (options);
}

guint32
wf_cubin_find_checksum (GBytes *cubin, const char *name)
{
  g_autoptr (Elf) elf = open_cubin (cubin);
  g_autofree char *section = g_strconcat (".text.", name, NULL);
  const Elf_Data *code = find_contents (elf, section);

  return code != NULL ? (guint32)crc32_z (0, code->d_buf, code->d_size) : 0;
}
