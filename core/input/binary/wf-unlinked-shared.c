#include "input/binary/wf-unlinked-shared.h"

#include "base/wf-unknown.h"
#include "input/binary/wf-cubin-format.h"

/* Kernels share callees, so a relocation may be read many times. This bounds the work. */
#define STEPS_PER_BYTE 16

typedef struct
{
  Elf_Data *rel, *rela; /* On older architectures, one section may have both kinds. */
  guint32 reached_from; /* The code section of the last kernel that reached it. */
} Section;

struct WfUnlinkedShared
{
  Elf_Data *symbols, *large_indexes;
  gsize n_sections, n_symbols, n_steps_left;
  Section *sections;
  guint32 *counted_for; /* For each symbol, the code section of the last kernel that counted it. */
};

/* The search from one kernel. */
typedef struct
{
  guint32 code;
  GArray *pending; /* Of guint32, the sections yet to read. */
  guint64 bytes;
  gboolean has_dynamic;
} Walk;

WfUnlinkedShared *
wf_unlinked_shared_new (Elf *elf, Elf_Data *symbols, Elf_Data *large_indexes, gsize n_sections,
                        gsize n_symbols, gsize file_bytes)
{
  const WfUnlinkedShared self = { .symbols = symbols,
                                  .large_indexes = large_indexes,
                                  .n_sections = n_sections,
                                  .n_symbols = n_symbols,
                                  .n_steps_left = STEPS_PER_BYTE * file_bytes,
                                  .sections = g_new0 (Section, n_sections),
                                  .counted_for = g_new0 (guint32, n_symbols) };
  GElf_Shdr header;

  for (Elf_Scn *section = elf_nextscn (elf, NULL); section != NULL;
       section = elf_nextscn (elf, section))
    {
      /* Sections that overlap could otherwise make libelf copy the file many times. */
      if (gelf_getshdr (section, &header) == NULL || header.sh_info >= n_sections
          || (header.sh_type != SHT_REL && header.sh_type != SHT_RELA)
          || header.sh_size > file_bytes)
        continue;
      file_bytes -= header.sh_size;
      if (header.sh_type == SHT_REL)
        self.sections[header.sh_info].rel = elf_getdata (section, NULL);
      else
        self.sections[header.sh_info].rela = elf_getdata (section, NULL);
    }
  return g_memdup2 (&self, sizeof self);
}

void
wf_unlinked_shared_free (WfUnlinkedShared *self)
{
  g_free (self->sections);
  g_free (self->counted_for);
  g_free (self);
}

static void
reach (const WfUnlinkedShared *self, Walk *walk, guint32 section)
{
  if (section >= self->n_sections || self->sections[section].reached_from == walk->code)
    return;
  self->sections[section].reached_from = walk->code;
  g_array_append_val (walk->pending, section);
}

/* A kernel that another one names is launched by it, and has shared memory of its own. */
static void
follow (WfUnlinkedShared *self, Walk *walk, gsize index)
{
  Elf32_Word large_index = 0;
  GElf_Sym symbol;

  self->n_steps_left--;
  if (index >= self->n_symbols || self->counted_for[index] == walk->code
      || gelf_getsymshndx (self->symbols, self->large_indexes, (int)index, &symbol, &large_index)
             == NULL)
    return;
  self->counted_for[index] = walk->code;
  if ((symbol.st_other & WF_SYMBOL_SPACE) == WF_SYMBOL_IS_SHARED)
    {
      walk->bytes += MIN (symbol.st_size, G_MAXUINT32);
      walk->has_dynamic |= symbol.st_size == 0;
    }
  else if (GELF_ST_TYPE (symbol.st_info) == STT_FUNC && !(symbol.st_other & WF_SYMBOL_IS_KERNEL)
           && symbol.st_shndx != SHN_UNDEF)
    reach (self, walk, symbol.st_shndx == SHN_XINDEX ? large_index : symbol.st_shndx);
}

gint64
wf_unlinked_shared_measure (WfUnlinkedShared *self, guint32 code)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint32));
  Walk walk = { code, pending };

  reach (self, &walk, code);
  for (guint i = 0; i < pending->len; i++)
    {
      const Section *section = &self->sections[g_array_index (pending, guint32, i)];
      GElf_Rela rela;
      GElf_Rel rel;

      for (int j = 0; self->n_steps_left > 0 && gelf_getrel (section->rel, j, &rel) != NULL; j++)
        follow (self, &walk, GELF_R_SYM (rel.r_info));
      for (int j = 0; self->n_steps_left > 0 && gelf_getrela (section->rela, j, &rela) != NULL; j++)
        follow (self, &walk, GELF_R_SYM (rela.r_info));
    }
  if (walk.has_dynamic)
    walk.bytes += -walk.bytes % WF_DYNAMIC_SHARED_ALIGNMENT;
  return self->n_steps_left > 0 && walk.bytes <= G_MAXINT ? (gint64)walk.bytes : WF_UNKNOWN;
}
