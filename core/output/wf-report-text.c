#include "base/wf-limits.h"
#include "output/wf-views.h"

#include "advice/wf-builds.h"
#include "advice/wf-size-advice.h"
#include "output/wf-row-text.h"

#define MAX_ADVISED_KERNELS 10
#define MAX_ADVISED_REFUSALS 30

/* A kernel that takes less than this share of a trace's time gets no advice, as there is little to
 * gain. */
#define MIN_ADVISED_PERCENT 1

/* A longer name would push its row out of the columns. */
#define MAX_LABEL_CHARS 96

static void
add_kernel (WfTable *table, const WfKernel *kernel)
{
  const WfRow *row = kernel->rows[0];
  const WfLaunch *launch = row->launch;
  const WfTiming timing = kernel->timing;
  const WfDemand demand = wf_row_get_demand (row);
  const gboolean is_unlinked = (launch->build.facts & WF_FACT_UNLINKED) != 0;
  const gint64 recommended = row->recommendation.basis == WF_SIZE_ASSUMED
                                 ? wf_rows_find_threads_if_any_size (kernel->rows, kernel->n_rows)
                                 : wf_shape_get_volume (wf_kernel_get_recommended_block (kernel));
  g_autofree char *label = wf_label_dup_abridged (wf_row_find_label (row), MAX_LABEL_CHARS);
  g_autofree char *limiters = wf_row_dup_limiters (row);
  g_autofree char *findings = wf_problems_join_labels (wf_kernel_get_problems (kernel), ", ");
  g_autofree char *sources
      = kernel->is_disputed ? wf_launch_dup_sources_text (launch, FALSE) : g_strdup ("");

  wf_table_add (table, label);
  wf_table_add_arch (table, row);
  wf_table_add (table, timing.time_ns >= 0 ? WF_NUMBER (timing.time_ns / 1e6, 3) : "");
  wf_table_add (table, timing.launches >= 0 ? WF_COUNT (timing.launches) : "");
  if (is_unlinked)
    wf_table_add_printf (table, "≥%s", WF_COUNT (launch->build.registers));
  else
    wf_table_add_count (table, launch->build.registers);
  wf_table_add_printf (table, "%s%s",
                       is_unlinked                   ? "≥"
                       : launch->smem_is_approximate ? "~"
                                                     : "",
                       WF_COUNT (wf_demand_get_shared (&demand)));
  wf_table_add (table, launch->build.stack > 0 ? WF_COUNT (launch->build.stack) : "");
  wf_table_add (table, launch->build.max_threads > 0 ? WF_COUNT (launch->build.max_threads) : "");
  wf_table_add_threads (table, row);
  wf_table_add_count (table, row->evaluated ? row->occupancy.blocks : WF_UNKNOWN);
  wf_table_add (table, wf_row_format_occupancy (row).text);
  wf_table_add (table, limiters);
  wf_table_add_count (table, recommended > 0 ? recommended : WF_UNKNOWN);
  wf_table_add (table, wf_row_get_basis_label (row));
  wf_table_add (table, findings);
  wf_table_add (table, sources);
}

static void
append_advice (GString *out, WfFormat format, const WfRow *row, const GArray *advice,
               guint n_siblings)
{
  g_autofree char *place = wf_location_dup_text (g_array_index (advice, WfFinding, 0).location);
  g_autofree char *label = wf_label_dup_abridged (wf_row_find_label (row), WF_SHOWN_NAME_CHARS);
  g_autoptr (GString) heading = g_string_new (label);
  g_autofree char *line = NULL;

  if (row->target.arch != NULL)
    g_string_append_printf (heading, " on %s", row->target.arch->name);
  if (place != NULL)
    g_string_append_printf (heading, " (%s)", place);
  if (n_siblings > 0)
    g_string_append_printf (heading, ", the worst of %s builds of its source",
                            WF_COUNT (n_siblings + 1));
  line = wf_text_dup_line (heading->str, G_MAXINT);

  g_string_append (out, format == WF_FORMAT_MARKDOWN ? "\n### " : "\n");
  if (format == WF_FORMAT_MARKDOWN)
    wf_markdown_append_text (out, line);
  else
    g_string_append (out, line);
  g_string_append (out, format == WF_FORMAT_MARKDOWN ? "\n\n" : "\n");
  WF_FOREACH (const WfFinding, finding, advice)
    wf_finding_append (out, finding, format);
}

static guint
count_siblings (const GPtrArray *kernels, const WfRow *row)
{
  guint n = 0;

  for (guint i = 0; i < kernels->len && row->family != NULL; i++)
    n += ((const WfKernel *)kernels->pdata[i])->rows[0]->family == row->family;
  return n > 0 ? n - 1 : 0;
}

/* Chooses the rows to give advice for: one for each cause of a kernel's refused launches, since
 * each has its own fix, and then the first launch of each kernel that was not refused. */
static GPtrArray *
dup_advised_rows (const GPtrArray *kernels)
{
  GPtrArray *rows = g_ptr_array_new ();

  WF_FOREACH_PTR (const WfKernel, kernel, kernels)
    {
      guint causes = 0;

      for (guint j = 0; j < kernel->n_refused; j++)
        {
          if (!(causes & 1U << kernel->rows[j]->occupancy.error))
            g_ptr_array_add (rows, (gpointer)kernel->rows[j]);
          causes |= 1U << kernel->rows[j]->occupancy.error;
        }
    }
  for (guint i = 0; i < kernels->len; i++)
    {
      const WfKernel *kernel = kernels->pdata[i];
      const gboolean is_slight = i > 0 && wf_launch_was_traced (kernel->rows[0]->launch)
                                 && kernel->timing.time_percent < MIN_ADVISED_PERCENT;

      if (kernel->n_refused < kernel->n_rows && !is_slight)
        g_ptr_array_add (rows, (gpointer)kernel->rows[kernel->n_refused]);
    }
  return rows;
}

/* Only a limited number of kernels get advice. If there are more than that, the builds of one
 * source function share an entry. Returns whether any advice was left out. */
static gboolean
append_all_advice (GString *out, WfFormat format, const GPtrArray *kernels)
{
  /* Up to three kernels get all their advice. More get only their problems and next step. */
  const guint rules
      = kernels->len <= 3 ? ~(1U << WF_RULE_NOTE) : WF_ALL_PROBLEMS | 1U << WF_RULE_NEXT_STEP;
  const gboolean is_grouped = kernels->len > MAX_ADVISED_KERNELS;
  g_autoptr (GHashTable) advised = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) rows = dup_advised_rows (kernels);
  gboolean has_more = FALSE;
  guint n_advised = 0;

  WF_FOREACH_PTR (const WfRow, row, rows)
    {
      const gboolean is_refused = wf_launch_was_refused (row->launch);
      const gboolean has_place
          = n_advised < (is_refused ? MAX_ADVISED_REFUSALS : MAX_ADVISED_KERNELS)
            && !g_hash_table_contains (advised, row->family);
      g_autoptr (GArray) advice
          = has_place || !has_more
                ? wf_advice_list_new_of (row, is_refused ? 1U << WF_RULE_CANNOT_LAUNCH : rules)
                : NULL;

      if (advice == NULL || advice->len == 0)
        continue;
      has_more |= !has_place;
      if (!has_place)
        continue;
      append_advice (out, format, row, advice,
                     is_grouped && !is_refused ? count_siblings (kernels, row) : 0);
      n_advised++;
      if (is_grouped && !is_refused && row->family != NULL)
        g_hash_table_add (advised, (gpointer)row->family);
    }
  return has_more;
}

static void
append_table (GString *out, const GPtrArray *kernels, WfFormat format)
{
  g_autoptr (WfTable) table
      = wf_table_new ("Kernel", "Arch", ">Time (ms)", ">Launches", ">Regs", ">Shared", ">Stack",
                      ">Bound", ">Threads", ">Blocks", ">Occupancy", "Limited by", ">Recommended",
                      "Basis", "Findings", "From", NULL);

  for (guint i = 0; i < kernels->len; i++)
    add_kernel (table, kernels->pdata[i]);
  wf_export_table (out, table, format);
}

void
wf_report_append_text (GString *out, const WfReport *report, WfFormat format)
{
  g_autoptr (GPtrArray) kernels = wf_report_dup_ranking (report);
  const gboolean is_trace = wf_report_is_of_trace (report);

  if (wf_varied_append_text (out, report, format))
    return;
  if (kernels->len == 1 && format == WF_FORMAT_TABLE && report->n_hidden == 0 && !is_trace)
    {
      wf_kernel_details_append (out, kernels->pdata[0], report->remedies);
      return;
    }
  if (kernels->len == 0 && report->n_hidden > 0)
    {
      g_string_append_printf (out, "No findings in %s.\n", WF_PLURAL (report->n_hidden, "kernel"));
      return;
    }

  if (is_trace)
    wf_trace_append_table (out, report, kernels, format);
  else
    append_table (out, kernels, format);
  if (report->n_hidden > 0)
    g_string_append_printf (out, "\nNot shown: %s.\n", WF_PLURAL (report->n_hidden, "more kernel"));
  wf_sites_append_table (out, kernels, format);
  wf_report_append_notes (out, format, report, kernels, append_all_advice (out, format, kernels));
  wf_tunings_append_text (out, report, format);
}
