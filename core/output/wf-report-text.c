#include "output/wf-views.h"

#include "model/wf-demangle.h"
#include "output/wf-cells.h"

#define MAX_ADVISED_KERNELS 10

static void
add_findings (WfTable *table, const WfRow *row)
{
  const guint problems = wf_row_get_problems (row);
  g_autoptr (GString) text = g_string_new (NULL);

  for (WfRule rule = 0; rule < WF_N_PROBLEMS; rule++)
    if (problems & 1U << rule)
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", wf_rule_get_label (rule));
  wf_table_add (table, text->str);
}

static gboolean
is_at_recommended (const WfRow *row)
{
  return wf_row_launches (row) && row->use->launch.threads == WF_UNKNOWN;
}

static void
add_kernel (WfTable *table, const WfKernel *kernel)
{
  const WfRow *row = kernel->rows[0];
  const WfUse *use = row->use;
  const WfTiming timing = kernel->timing;
  const WfDemand demand = row->judged ? row->demand : wf_use_get_demand (use);
  const int recommended = wf_kernel_get_recommended_threads (kernel);
  g_autofree char *limiters = wf_row_dup_limiters (row);
  g_autofree char *sources
      = kernel->is_disputed ? wf_use_dup_sources_text (use, FALSE) : g_strdup ("");

  wf_table_add_name (table, use);
  wf_table_add_arch (table, row);
  wf_table_add (table, timing.time_ns >= 0 ? WF_NUMBER (timing.time_ns / 1e6, 3) : "");
  wf_table_add (table, timing.launches >= 0 ? WF_COUNT (timing.launches) : "");
  wf_table_add_count (table, use->build.registers);
  wf_table_add_printf (table, "%s%s", use->smem_is_approximate ? "~" : "",
                       WF_COUNT (wf_demand_get_shared (&demand)));
  wf_table_add (table, use->build.stack > 0 ? WF_COUNT (use->build.stack) : "");
  wf_table_add (table, use->launch.threads != WF_UNKNOWN ? WF_COUNT (use->launch.threads) : "");
  wf_table_add_count (table, row->judged ? row->occupancy.blocks : WF_UNKNOWN);
  wf_table_add (table, wf_row_format_occupancy (row).text);
  wf_table_add (table, limiters);
  wf_table_add_count (table, recommended > 0 ? recommended : WF_UNKNOWN);
  add_findings (table, row);
  wf_table_add (table, sources);
}

static void
append_advice (GString *out, WfFormat format, const WfRow *row, const GArray *advice)
{
  g_autofree char *name = wf_name_dup_short (wf_use_get_title (row->use), 80);
  g_autofree char *place = wf_location_dup_text (g_array_index (advice, WfFinding, 0).location);
  g_autoptr (GString) heading = g_string_new (name);
  g_autofree char *line = NULL;

  if (row->target.arch != NULL)
    g_string_append_printf (heading, " on %s", row->target.arch->name);
  if (place != NULL)
    g_string_append_printf (heading, " (%s)", place);
  line = wf_text_dup_line (heading->str, G_MAXINT);

  g_string_append (out, format == WF_FORMAT_MARKDOWN ? "\n### " : "\n");
  if (format == WF_FORMAT_MARKDOWN)
    wf_markdown_append_text (out, line);
  else
    g_string_append (out, line);
  g_string_append (out, format == WF_FORMAT_MARKDOWN ? "\n\n" : "\n");
  for (guint i = 0; i < advice->len; i++)
    wf_finding_append (out, &g_array_index (advice, WfFinding, i), format);
}

static void
add_note (GPtrArray *notes, GHashTable *seen, const char *text)
{
  if (g_hash_table_contains (seen, text))
    return;
  g_ptr_array_add (notes, g_strdup (text));
  g_hash_table_add (seen, notes->pdata[notes->len - 1]);
}

/* Many rows rest on the same assumptions, so each is said once. */
static void
append_notes (GString *out, WfFormat format, const GPtrArray *kernels, const char *last_note)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < kernels->len; i++)
    {
      const WfKernel *kernel = kernels->pdata[i];
      const WfRow *row = kernel->rows[0];
      g_autoptr (GArray) advice = wf_advice_list_new_of (row, 1U << WF_RULE_NOTE);

      if (is_at_recommended (row))
        add_note (notes, seen,
                  "Where no block size is given, results are for the recommended one.");
      if (kernel->n_rows > 1)
        add_note (notes, seen,
                  "A kernel with several launches shows the one that takes most time, or that is "
                  "in most trouble. CSV and JSON list them all.");
      if (row->recommendation.may_assume_size)
        add_note (notes, seen, WF_MAY_ASSUME_SIZE_NOTE);
      if (row->fit != WF_FIT_RUNS || row->use->smem_is_approximate)
        add_note (notes, seen, "~ marks an estimate.");
      for (guint j = 0; j < advice->len; j++)
        add_note (notes, seen, g_array_index (advice, WfFinding, j).text);
    }
  if (last_note != NULL)
    add_note (notes, seen, last_note);

  if (notes->len > 0)
    g_string_append (out, format == WF_FORMAT_MARKDOWN ? "\n### Notes\n\n" : "\nNotes\n");
  for (guint i = 0; i < notes->len; i++)
    wf_finding_append (out, &(WfFinding){ WF_RULE_NOTE, WF_FINDING_NOTE, .text = notes->pdata[i] },
                       format);
}

void
wf_report_append_text (GString *out, const WfReport *report, WfFormat format)
{
  g_autoptr (GPtrArray) kernels = wf_report_dup_ranking (report);
  g_autoptr (WfTable) table = wf_table_new (
      "Kernel", "Arch", ">Time (ms)", ">Launches", ">Regs", ">Shared", ">Stack", ">Threads",
      ">Blocks", ">Occupancy", "Limited by", ">Recommended", "Findings", "From", NULL);
  /* A few kernels have room for all their advice. */
  const guint rules
      = kernels->len <= 3 ? ~(1U << WF_RULE_NOTE) : WF_ALL_PROBLEMS | 1U << WF_RULE_NEXT_STEP;
  g_autofree char *more = NULL;
  guint n_advised = 0;

  if (kernels->len == 1 && format == WF_FORMAT_TABLE)
    {
      wf_kernel_details_append (out, kernels->pdata[0]);
      return;
    }

  for (guint i = 0; i < kernels->len; i++)
    add_kernel (table, kernels->pdata[i]);
  wf_export_table (out, table, format);

  for (guint i = 0; i < kernels->len && n_advised <= MAX_ADVISED_KERNELS; i++)
    {
      const WfRow *row = ((const WfKernel *)kernels->pdata[i])->rows[0];
      g_autoptr (GArray) advice = wf_advice_list_new_of (row, rules);

      if (advice->len > 0 && n_advised++ < MAX_ADVISED_KERNELS)
        append_advice (out, format, row, advice);
    }
  if (n_advised > MAX_ADVISED_KERNELS)
    more = wf_remedies_dup_text (report->remedies, WF_REMEDY_CHOOSE_KERNEL,
                                 "More kernels have advice.");
  append_notes (out, format, kernels, more);
}
