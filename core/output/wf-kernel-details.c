#include "output/wf-views.h"

#include "advice/wf-size-advice.h"
#include "kernel/names/wf-demangle.h"

static void
append_launch (GString *out, const WfRow *row)
{
  const WfLaunch *launch = row->launch;
  const WfArch *arch = row->target.arch;
  const WfDemand demand = wf_row_get_demand (row);
  const char *origin = wf_row_get_size_origin (row);
  g_autoptr (GString) line = g_string_new (NULL);

  if (launch->build.name != NULL)
    wf_paragraph_append (out, "", wf_name_skip_constraint (wf_launch_get_title (launch)));
  if (row->target.gpu != NULL)
    g_string_append_printf (line, "%s · ", row->target.gpu);
  if (arch != NULL)
    g_string_append_printf (line, "%s (%s) · ", arch->name, arch->family);
  if (wf_row_get_threads (row) != WF_UNKNOWN)
    g_string_append_printf (line, "%s%s%s%s · ", WF_PLURAL (wf_row_get_threads (row), "thread"),
                            origin != NULL ? " (" : "", origin != NULL ? origin : "",
                            origin != NULL ? ")" : "");
  if (launch->build.max_threads > 0
      && (launch->config.threads != WF_UNKNOWN || row->recommendation.basis != WF_SIZE_BOUND))
    g_string_append_printf (line, "bound %s · ", WF_COUNT (launch->build.max_threads));
  if (launch->build.registers != WF_UNKNOWN)
    g_string_append_printf (line, "%s · ", WF_PLURAL (launch->build.registers, "register"));
  g_string_append_printf (line, "%s shared", WF_PLURAL (wf_demand_get_shared (&demand), "byte"));
  if (launch->build.stack > 0)
    g_string_append_printf (line, " · %s of stack", WF_PLURAL (launch->build.stack, "byte"));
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

static void
append_history (GString *out, const WfKernel *kernel)
{
  const WfLaunch *launch = kernel->rows[0]->launch;
  g_autofree char *sources = wf_launch_dup_sources_text (launch, FALSE);
  g_autofree char *launches = wf_kernel_dup_launches (kernel);
  g_autofree char *shown = wf_kernel_dup_launch (kernel, kernel->rows[0]);
  g_autoptr (GPtrArray) alone = g_ptr_array_new ();

  if (launch->sources != NULL)
    wf_paragraph_append (out, "From ", sources);
  if (launches != NULL)
    wf_paragraph_append (out, "", launches);
  if (kernel->n_rows > 1)
    wf_paragraph_append (out, "Shown here: ", shown);
  g_ptr_array_add (alone, (gpointer)kernel);
  wf_sites_append_table (out, alone, WF_FORMAT_TABLE);
}

void
wf_kernel_details_append (GString *out, const WfKernel *kernel, const WfRemedies *remedies)
{
  const WfRow *row = kernel->rows[0];
  g_autofree char *summary = wf_row_dup_summary (row);
  g_autoptr (GArray) advice = wf_advice_list_new (row);

  append_launch (out, row);
  append_history (out, kernel);
  g_string_append_printf (out, "\n%s\n", summary);
  if (row->evaluated && wf_row_get_threads (row) != WF_UNKNOWN)
    {
      g_string_append_c (out, '\n');
      append_resources (out, row);
    }
  /* With no size to recommend, the curve is the answer. */
  if (wf_row_is_at_example (row))
    wf_text_curve_append (g_string_append_c (out, '\n'), row);

  if (wf_row_awaits_compiling (row))
    wf_finding_add (advice, row, WF_RULE_NOTE, WF_UNCOMPILED_CAP_NOTE)->remedy
        = WF_REMEDY_COMPILE_CAPS;
  wf_findings_add_remedies (advice, remedies);
  if (advice->len > 0)
    g_string_append_c (out, '\n');
  WF_FOREACH (const WfFinding, finding, advice)
    wf_finding_append (out, finding, WF_FORMAT_TABLE);
}
