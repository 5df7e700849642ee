#include "output/wf-views.h"

#include "advice/wf-groups.h"

static void
add_note (GPtrArray *notes, GHashTable *seen, const char *text)
{
  if (g_hash_table_contains (seen, text))
    return;
  g_ptr_array_add (notes, g_strdup (text));
  g_hash_table_add (seen, notes->pdata[notes->len - 1]);
}

static void
add_remedied_note (GPtrArray *notes, GHashTable *seen, const char *text, const WfReport *report,
                   WfRemedy remedy)
{
  g_autofree char *whole = wf_remedies_dup_text (report->remedies, remedy, text);

  add_note (notes, seen, whole);
}

static void
add_size_notes (GPtrArray *notes, GHashTable *seen, const WfReport *report, const WfRow *row)
{
  if (wf_row_is_at_example (row))
    add_remedied_note (
        notes, seen,
        "A kernel that may be written for one block size gets no recommendation, and "
        "its results are for the example size in parentheses.",
        report, WF_REMEDY_GIVE_SIZES);
  else if (wf_row_launches (row) && row->launch->config.threads == WF_UNKNOWN)
    add_note (notes, seen, "Where no block size is given, results are for the recommended one.");
  if (row->recommendation.basis == WF_SIZE_ASSUMED)
    add_remedied_note (notes, seen,
                       "A kernel without barriers or shared memory usually works at any size. Its "
                       "source, or a binary with PTX, can prove that.",
                       report, WF_REMEDY_VOUCH);
  if (row->recommendation.basis == WF_SIZE_FREE)
    add_note (notes, seen,
              "A free kernel works at another size if the grid's total of threads along each axis "
              "stays the same.");
  if (row->launch->build.facts & WF_FACT_DEFERRED)
    add_remedied_note (
        notes, seen,
        "The kernels' code was not read, as there is so much of it, so no size is proved.", report,
        WF_REMEDY_READ_CODE);
}

/* Many rows share the same assumptions, so each note is written only once. */
void
wf_report_append_notes (GString *out, WfFormat format, const WfReport *report,
                        const GPtrArray *kernels, gboolean has_more_advice)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  const gboolean is_trace = wf_report_is_of_trace (report);
  gboolean awaits_compiling = FALSE;

  for (guint i = 0; i < kernels->len; i++)
    {
      const WfKernel *kernel = kernels->pdata[i];
      const WfRow *row = kernel->rows[MIN (kernel->n_refused, kernel->n_rows - 1)];
      g_autoptr (GArray) advice = wf_advice_list_new_of (row, 1U << WF_RULE_NOTE);

      if (wf_launch_was_refused (row->launch))
        continue;
      add_size_notes (notes, seen, report, row);
      awaits_compiling = awaits_compiling || (!is_trace && wf_row_awaits_compiling (row));
      if (kernel->n_rows > 1 && !is_trace)
        add_note (notes, seen,
                  "A kernel with several launches shows the one that takes most time, or that is "
                  "in most trouble. CSV and JSON list them all.");
      if (row->fit != WF_FIT_RUNS || row->launch->smem_is_approximate)
        add_note (notes, seen, "~ marks an estimate.");
      for (guint j = 0; j < advice->len; j++)
        add_note (notes, seen, g_array_index (advice, WfFinding, j).text);
    }
  if (awaits_compiling)
    add_remedied_note (notes, seen, WF_UNCOMPILED_CAP_NOTE, report, WF_REMEDY_COMPILE_CAPS);
  if (has_more_advice)
    add_remedied_note (notes, seen, "More kernels have advice.", report, WF_REMEDY_CHOOSE_KERNEL);

  if (notes->len > 0)
    g_string_append (out, format == WF_FORMAT_MARKDOWN ? "\n### Notes\n\n" : "\nNotes\n");
  for (guint i = 0; i < notes->len; i++)
    wf_finding_append (out, &(WfFinding){ WF_RULE_NOTE, WF_FINDING_NOTE, .text = notes->pdata[i] },
                       format);
}

char *
wf_report_dup_missing_sizes (const WfReport *report)
{
  g_autoptr (GPtrArray) groups = wf_groups_new (report->kernels);
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_missing = 0, n_conditional = 0;

  for (guint i = 0; i < groups->len; i++)
    {
      const GPtrArray *group = groups->pdata[i];
      const gboolean is_missing = wf_group_lacks_evidence (group);

      n_missing += is_missing;
      n_conditional += is_missing && wf_group_find_threads_if_any_size (group) > 0;
    }
  if (n_missing == 0)
    return NULL;
  g_string_printf (text, "No block size is known to work for %s of %s.", WF_COUNT (n_missing),
                   WF_PLURAL (groups->len, "kernel"));
  if (n_conditional > 0)
    g_string_append_printf (text, " %s of those %s one that holds if any size works.",
                            WF_COUNT (n_conditional), n_conditional == 1 ? "gets" : "get");
  return wf_remedies_dup_text (report->remedies, WF_REMEDY_GIVE_SIZES, text->str);
}
