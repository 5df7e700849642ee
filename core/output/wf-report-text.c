#include "output/wf-views.h"

#include "model/wf-demangle.h"
#include "output/wf-cells.h"

#define MAX_ADVISED_KERNELS 10

static void
add_findings (WfTable *table, const WfRow *row)
{
  const guint findings = wf_row_get_findings (row);
  g_autoptr (GString) text = g_string_new (NULL);

  for (WfAdviceKind kind = 0; kind < WF_N_FINDINGS; kind++)
    if (findings & 1U << kind)
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", wf_advice_get_label (kind));
  wf_table_add (table, text->str);
}

static gboolean
is_at_recommended (const WfRow *row)
{
  return wf_row_launches (row) && row->kernel->threads == WF_UNKNOWN;
}

static void
add_row (WfTable *table, const WfRow *row)
{
  const WfKernel *kernel = row->kernel;
  const WfDemand demand = row->judged ? row->demand : wf_kernel_get_demand (kernel);
  const int recommended = row->recommendation.shortlist[0];
  g_autofree char *limiters = wf_row_dup_limiters (row);

  wf_table_add_name (table, kernel);
  wf_table_add_arch (table, row);
  wf_table_add (table, kernel->time_ns >= 0 ? WF_NUMBER (kernel->time_ns / 1e6, 3) : "");
  wf_table_add (table, kernel->launches >= 0 ? WF_COUNT (kernel->launches) : "");
  wf_table_add_count (table, kernel->registers);
  wf_table_add_printf (table, "%s%s", kernel->smem_is_approximate ? "~" : "",
                       WF_COUNT (wf_demand_get_shared (&demand)));
  wf_table_add (table, kernel->threads != WF_UNKNOWN ? WF_COUNT (kernel->threads) : "");
  wf_table_add_count (table, row->judged ? row->occupancy.blocks : WF_UNKNOWN);
  wf_table_add (table, wf_row_format_occupancy (row).text);
  wf_table_add (table, limiters);
  wf_table_add_count (table, recommended > 0 ? recommended : WF_UNKNOWN);
  add_findings (table, row);
}

static void
append_advice (GString *out, WfFormat format, const WfRow *row, const GArray *advice)
{
  g_autofree char *name = wf_name_dup_short (wf_kernel_get_title (row->kernel), 80);

  g_string_append (out, format == WF_FORMAT_MARKDOWN ? "\n### " : "\n");
  if (format == WF_FORMAT_MARKDOWN)
    wf_markdown_append_text (out, name);
  else
    g_string_append (out, name);
  if (row->target.arch != NULL)
    g_string_append_printf (out, " on %s", row->target.arch->name);
  g_string_append (out, format == WF_FORMAT_MARKDOWN ? "\n\n" : "\n");

  for (guint i = 0; i < advice->len; i++)
    wf_advice_append (out, &g_array_index (advice, WfAdvice, i), format);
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
append_notes (GString *out, WfFormat format, const GPtrArray *rows, const char *last_note)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < rows->len; i++)
    {
      const WfRow *row = rows->pdata[i];
      g_autoptr (GArray) advice = wf_advice_list_new_of (row, 1U << WF_ADVICE_NOTE);

      if (is_at_recommended (row))
        add_note (notes, seen,
                  "Where no block size is given, results are for the recommended one.");
      if (row->recommendation.may_assume_size)
        add_note (notes, seen, WF_MAY_ASSUME_SIZE_NOTE);
      if (row->fit != WF_FIT_RUNS || row->kernel->smem_is_approximate)
        add_note (notes, seen, "~ marks an estimate.");
      for (guint j = 0; j < advice->len; j++)
        add_note (notes, seen, g_array_index (advice, WfAdvice, j).text);
    }
  if (last_note != NULL)
    add_note (notes, seen, last_note);

  if (notes->len > 0)
    g_string_append (out, format == WF_FORMAT_MARKDOWN ? "\n### Notes\n\n" : "\nNotes\n");
  for (guint i = 0; i < notes->len; i++)
    wf_advice_append (out, &(WfAdvice){ WF_ADVICE_NOTE, notes->pdata[i] }, format);
}

void
wf_report_append_text (GString *out, const WfReport *report, WfFormat format)
{
  g_autoptr (GPtrArray) rows = wf_report_dup_ranking (report);
  g_autoptr (WfTable) table
      = wf_table_new ("Kernel", "Arch", ">Time (ms)", ">Launches", ">Regs", ">Shared", ">Threads",
                      ">Blocks", ">Occupancy", "Limited by", ">Recommended", "Findings", NULL);
  /* A few kernels have room for all their advice. */
  const guint kinds
      = rows->len <= 3 ? ~(1U << WF_ADVICE_NOTE) : WF_ALL_FINDINGS | 1U << WF_ADVICE_NEXT_STEP;
  g_autofree char *more = NULL;
  guint n_advised = 0;

  if (rows->len == 1 && format == WF_FORMAT_TABLE)
    {
      wf_row_details_append (out, rows->pdata[0]);
      return;
    }

  for (guint i = 0; i < rows->len; i++)
    add_row (table, rows->pdata[i]);
  wf_export_table (out, table, format);

  for (guint i = 0; i < rows->len && n_advised <= MAX_ADVISED_KERNELS; i++)
    {
      g_autoptr (GArray) advice = wf_advice_list_new_of (rows->pdata[i], kinds);

      if (advice->len > 0 && n_advised++ < MAX_ADVISED_KERNELS)
        append_advice (out, format, rows->pdata[i], advice);
    }
  if (n_advised > MAX_ADVISED_KERNELS)
    more = wf_remedies_dup_text (report->remedies, WF_REMEDY_CHOOSE_KERNEL,
                                 "More kernels have advice.");
  append_notes (out, format, rows, more);
}
