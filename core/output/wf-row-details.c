#include "output/wf-views.h"

static void
append_launch (GString *out, const WfRow *row)
{
  const WfKernel *kernel = row->kernel;
  const WfArch *arch = row->target.arch;
  const WfDemand demand = row->judged ? row->demand : wf_kernel_get_demand (kernel);
  g_autoptr (GString) line = g_string_new (NULL);

  if (kernel->name != NULL)
    wf_paragraph_append (out, "", wf_kernel_get_title (kernel));
  if (row->target.gpu != NULL)
    g_string_append_printf (line, "%s · ", row->target.gpu);
  if (arch != NULL)
    g_string_append_printf (line, "%s (%s) · ", arch->name, arch->family);
  if (wf_row_get_threads (row) != WF_UNKNOWN)
    g_string_append_printf (line, "%s%s · ", WF_PLURAL (wf_row_get_threads (row), "thread"),
                            kernel->threads == WF_UNKNOWN ? " (recommended)" : "");
  if (kernel->registers != WF_UNKNOWN)
    g_string_append_printf (line, "%s · ", WF_PLURAL (kernel->registers, "register"));
  g_string_append_printf (line, "%s shared", WF_PLURAL (wf_demand_get_shared (&demand), "byte"));
  wf_paragraph_append (out, "", line->str);
}

static void
append_resources (GString *out, const WfRow *row)
{
  g_autoptr (WfTable) table = wf_table_new ("Resource", ">Blocks allowed", "", "Per block", NULL);

  for (WfResource resource = 0; resource < WF_N_RESOURCES; resource++)
    {
      g_autofree char *usage = wf_row_dup_usage (row, resource);

      if (row->occupancy.limits[resource] == WF_NO_LIMIT)
        continue;
      wf_table_add (table, wf_resource_get_label (resource));
      wf_table_add_count (table, row->occupancy.limits[resource]);
      wf_table_add (table, wf_occupancy_is_limited_by (&row->occupancy, resource) ? "◂" : "");
      wf_table_add (table, usage);
    }
  wf_table_append_text (table, out);
}

void
wf_row_details_append (GString *out, const WfRow *row)
{
  g_autofree char *summary = wf_row_dup_summary (row);
  g_autoptr (GArray) advice = wf_advice_list_new (row);

  append_launch (out, row);
  g_string_append_printf (out, "\n%s\n", summary);
  if (row->judged && wf_row_get_threads (row) != WF_UNKNOWN)
    {
      g_string_append_c (out, '\n');
      append_resources (out, row);
    }
  if (advice->len > 0)
    g_string_append_c (out, '\n');
  for (guint i = 0; i < advice->len; i++)
    wf_advice_append (out, &g_array_index (advice, WfAdvice, i), WF_FORMAT_TABLE);
}
