#include "advice/wf-groups.h"
#include "advice/wf-size-advice.h"
#include "output/wf-row-text.h"
#include "output/wf-views.h"

static void
add_cell (WfTable *table, const GPtrArray *group, const WfArch *arch)
{
  WF_FOREACH_PTR (const WfKernel, kernel, group)
    {
      const WfRow *row = kernel->rows[0];

      if (row->target.arch == arch)
        {
          wf_table_add (table, row->fit > WF_FIT_NEEDS_PTX ? "no code"
                                                           : wf_row_format_occupancy (row).text);
          return;
        }
    }
  wf_table_add (table, NULL);
}

/* The size for all the architectures, and its basis. That is the basis of the one that allows
 * least. */
static void
add_safe_size (WfTable *table, const GPtrArray *group)
{
  const WfRow *shown = ((const WfKernel *)group->pdata[0])->rows[0];
  int threads;

  for (guint i = 1; i < group->len && shown->recommendation.basis != WF_SIZE_UNKNOWN; i++)
    {
      const WfRow *row = ((const WfKernel *)group->pdata[i])->rows[0];

      if (*wf_row_get_basis_label (row) != '\0' && row->recommendation.basis != WF_SIZE_FREE)
        shown = row;
    }
  threads = shown->recommendation.basis == WF_SIZE_ASSUMED
                ? wf_group_find_threads_if_any_size (group)
                : shown->safe_threads;
  wf_table_add_count (table, threads > 0 ? threads : WF_UNKNOWN);
  wf_table_add (table, threads > 0 || shown->recommendation.basis == WF_SIZE_UNKNOWN
                           ? wf_row_get_basis_label (shown)
                           : "");
}

static void
append_matrix (GString *out, const WfReport *report, WfFormat format)
{
  g_autoptr (GPtrArray) archs = wf_report_dup_archs (report);
  g_autoptr (GPtrArray) groups = wf_groups_new (report->kernels);
  g_autoptr (WfTable) table = wf_table_new ("Kernel", ">Threads", NULL);

  WF_FOREACH_PTR (const WfArch, arch, archs)
    {
      g_autofree char *title = g_strconcat (">", arch->name, NULL);

      wf_table_add_column (table, title);
    }
  wf_table_add_column (table, ">Safe size");
  wf_table_add_column (table, "Basis");

  WF_FOREACH_PTR (const GPtrArray, group, groups)
    {
      const WfRow *first = ((const WfKernel *)group->pdata[0])->rows[0];

      wf_table_add (table, wf_row_get_label (first));
      wf_table_add (
          table, first->launch->config.threads > 0 ? WF_COUNT (first->launch->config.threads) : "");
      for (guint j = 0; j < archs->len; j++)
        add_cell (table, group, archs->pdata[j]);
      add_safe_size (table, group);
    }
  wf_export_table (out, table, format);
  g_string_append_c (out, '\n');
  wf_paragraph_append (
      out, "",
      "Occupancy at the stated block size, or else at a size that suits each architecture. “~”: "
      "an estimate, as it runs only through embedded PTX. “fails”: the launch "
      "cannot run. “no code”: nothing in the input can load there.");
}

void
wf_export_matrix (WfOutput *out, const WfReport *report, const GArray *violations, WfFormat format)
{
  if (format != WF_FORMAT_TABLE && format != WF_FORMAT_MARKDOWN)
    {
      wf_export_report (out, report, violations, format);
      return;
    }
  append_matrix (out->text, report, format);
  if (format == WF_FORMAT_MARKDOWN)
    wf_violations_append_markdown (out->text, violations);
}
