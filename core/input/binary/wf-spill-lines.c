#include "input/binary/wf-spill-lines.h"

#include "input/binary/wf-line-table.h"
#include "kernel/wf-spill-sites.h"

/* The limit on the text of all spill sites in one cubin. Each site repeats its file's path. */
#define MAX_SITES_BYTES (16 << 20)

static void
write_sites (const WfLineTable *table, const GArray *spills, char **texts)
{
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (WfSpillSite));
  gsize room = MAX_SITES_BYTES;

  for (guint i = 0; i < spills->len; i++)
    {
      const WfSpill *spill = &g_array_index (spills, WfSpill, i);
      const WfLineRow *row
          = wf_line_table_find (table, WF_CODE_ADDRESS (spill->section, spill->offset));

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
  if (spills->len > 0)
    {
      g_auto (WfLineTable) table = wf_line_table_read (elf, WF_SOURCE_LINES);

      write_sites (&table, spills, sites);
    }
}
