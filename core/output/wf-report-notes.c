#include "output/wf-views.h"

#include "advice/wf-groups.h"

typedef struct
{
  GString *out;
  WfFormat format;
  const WfRemedies *remedies;
  GHashTable *seen;
} Notes;

/* Many rows share the same assumptions, so each note is written only once. */
static void
add_note (const Notes *self, WfRemedy remedy, const char *text)
{
  char *whole = wf_remedies_dup_text (self->remedies, remedy, text);

  if (!g_hash_table_add (self->seen, whole))
    return;
  if (g_hash_table_size (self->seen) == 1)
    g_string_append (self->out,
                     self->format == WF_FORMAT_MARKDOWN ? "\n### Notes\n\n" : "\nNotes\n");
  wf_finding_append (self->out, &(WfFinding){ WF_RULE_NOTE, WF_FINDING_NOTE, .text = whole },
                     self->format);
}

static void
add_size_notes (const Notes *notes, const WfRow *row)
{
  if (wf_row_is_at_example (row))
    add_note (notes, WF_REMEDY_GIVE_SIZES,
              "A kernel that may be written for one block size gets no recommendation, and "
              "its results are for the example size in parentheses.");
  else if (wf_row_launches (row) && row->launch->config.threads == WF_UNKNOWN)
    add_note (notes, WF_REMEDY_NONE,
              "Where no block size is given, results are for the recommended one.");
  if (row->recommendation.basis == WF_SIZE_ASSUMED)
    add_note (notes, WF_REMEDY_VOUCH,
              "A kernel without barriers or shared memory usually works at any size. Its "
              "source, or a binary with PTX, can prove that.");
  if (row->recommendation.basis == WF_SIZE_FREE)
    add_note (notes, WF_REMEDY_NONE,
              "A free kernel works at another size if the grid's total of threads along each axis "
              "stays the same.");
  if (row->launch->build.facts & WF_FACT_DEFERRED)
    add_note (notes, WF_REMEDY_READ_CODE,
              "The kernels' code was not read, as there is so much of it, so no size is proved.");
}

void
wf_report_append_notes (GString *out, WfFormat format, const WfReport *report,
                        const GPtrArray *kernels, gboolean has_more_advice)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const Notes notes = { out, format, report->remedies, seen };
  const gboolean is_trace = wf_report_is_of_trace (report);
  gboolean awaits_compiling = FALSE;

  WF_FOREACH_PTR (const WfKernel, kernel, kernels)
    {
      const WfRow *row = kernel->rows[MIN (kernel->n_refused, kernel->n_rows - 1)];
      g_autoptr (GArray) advice = wf_advice_list_new_of (row, 1U << WF_RULE_NOTE);

      if (wf_launch_was_refused (row->launch))
        continue;
      add_size_notes (&notes, row);
      awaits_compiling = awaits_compiling || (!is_trace && wf_row_awaits_compiling (row));
      if (kernel->n_rows > 1 && !is_trace)
        add_note (
            &notes, WF_REMEDY_NONE,
            wf_launch_is_from_source (row->launch)
                ? "A kernel with several launches shows the one in most trouble, or one that is "
                  "not known."
                : "A kernel with several launches shows the one that takes most time, or that is "
                  "in most trouble. CSV and JSON list them all.");
      if (row->fit != WF_FIT_RUNS || row->launch->smem_is_approximate)
        add_note (&notes, WF_REMEDY_NONE, "~ marks an estimate.");
      WF_FOREACH (const WfFinding, finding, advice)
        add_note (&notes, WF_REMEDY_NONE, finding->text);
    }
  if (awaits_compiling)
    add_note (&notes, WF_REMEDY_COMPILE_CAPS, WF_UNCOMPILED_CAP_NOTE);
  if (has_more_advice)
    add_note (&notes, WF_REMEDY_CHOOSE_KERNEL, "More kernels have advice.");
}

char *
wf_report_dup_missing_sizes (const WfReport *report)
{
  g_autoptr (GPtrArray) groups = wf_groups_new (report->kernels);
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_missing = 0, n_conditional = 0;

  WF_FOREACH_PTR (const GPtrArray, group, groups)
    {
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
