#include "document/wf-evaluation.h"

#include "advice/wf-notes.h"
#include "advice/wf-problems.h"
#include "document/wf-column.h"

WfEvaluationInput
wf_evaluation_input_copy (const WfEvaluationInput *self)
{
  return (WfEvaluationInput){ wf_launch_list_ref (self->launches),
                              self->baseline != NULL ? wf_launch_list_ref (self->baseline) : NULL,
                              self->source != NULL ? wf_source_ref (self->source) : NULL,
                              self->options, self->is_growing };
}

void
wf_evaluation_input_clear (WfEvaluationInput *self)
{
  g_clear_pointer (&self->launches, wf_launch_list_unref);
  g_clear_pointer (&self->baseline, wf_launch_list_unref);
  g_clear_pointer (&self->source, wf_source_unref);
}

static guint
hash_identity (gconstpointer key)
{
  const WfKernel *kernel = key;
  const WfLaunch *launch = kernel->rows[0]->launch;

  return g_str_hash (launch->build.name != NULL ? launch->build.name : "") + kernel->occurrence;
}

static gboolean
have_one_identity (gconstpointer first, gconstpointer second)
{
  const WfKernel *a = first, *b = second;

  return a->occurrence == b->occurrence
         && g_strcmp0 (a->rows[0]->launch->build.arch, b->rows[0]->launch->build.arch) == 0
         && g_strcmp0 (a->rows[0]->launch->build.name, b->rows[0]->launch->build.name) == 0;
}

static void
summarize_kernels (WfEvaluation *self)
{
  const WfReport *report = self->report;
  g_autoptr (GPtrArray) ranking = wf_report_dup_ranking (report);
  g_autoptr (GHashTable) firsts = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < report->kernels->len; i++)
    {
      const WfKernel *kernel = wf_report_get_kernel (report, i);
      const WfFamily *family = kernel->rows[0]->family;
      const WfKernel *first = g_hash_table_lookup (firsts, family);
      WfKernelSummary *summary = &self->summaries[i];

      summary->label = wf_row_find_label (kernel->rows[0]);
      summary->family = first != NULL ? first->rows[0]->kernel : i;
      self->has_lines |= kernel->rows[0]->launch->build.spill_sites != NULL
                         || kernel->rows[0]->launch->site.line > 0;
      summary->problems = wf_kernel_get_problems (kernel);
      self->summaries[((const WfKernel *)ranking->pdata[i])->rows[0]->kernel].trouble_rank = i;
      if (first == NULL && family != NULL && family->n_instances > 1)
        g_hash_table_insert (firsts, (gpointer)family, (gpointer)kernel);
      g_hash_table_add (self->by_identity, (gpointer)kernel);
    }
  self->worst = ((const WfKernel *)ranking->pdata[0])->rows[0]->kernel;
}

/* A kernel's change is the worst change among its launches. It counts as new only if all its
 * launches are new. */
static WfKernelChange *
dup_change (const WfReport *before, const WfReport *after, const GArray *changes, guint index)
{
  const WfKernel *kernel = wf_report_get_kernel (after, index);
  const WfChange *worst = NULL;
  WfKernelChange change = { WF_CHANGE_NONE };

  for (guint i = 0; i < kernel->n_rows; i++)
    {
      const WfChange *each
          = &g_array_index (changes, WfChange, kernel->rows[i] - wf_report_get_row (after, 0));

      if (!each->is_launch_only && (worst == NULL || each->kind < worst->kind))
        worst = each;
      if (each->leads)
        {
          change.time = each->time;
          change.former_tuning
              = wf_kernel_get_tuning (wf_report_get_kernel (before, each->before.kernel));
        }
    }
  if (worst == NULL || (worst->kind == WF_CHANGE_NONE && !change.time.is_known))
    return NULL;

  /* If the figures changed without being clearly better or worse, the measured time decides. */
  change.kind = worst->kind != WF_CHANGE_CHANGED          ? worst->kind
                : wf_time_change_is_faster (&change.time) ? WF_CHANGE_IMPROVED
                : wf_time_change_is_slower (&change.time) ? WF_CHANGE_REGRESSED
                                                          : WF_CHANGE_CHANGED;
  change.text = wf_change_dup_text (worst);
  return g_memdup2 (&change, sizeof change);
}

static gboolean
is_partial (const WfReport *report)
{
  return wf_report_get_row (report, 0)->launch->timing.is_partial;
}

/* Compares the report with the baseline. If the two share no kernel, they are unrelated and no
 * changes are marked. */
static void
compare (WfEvaluation *self)
{
  const WfReport *after = self->report;
  g_autoptr (WfReport) before
      = wf_report_new (self->input.baseline, after->catalog, &self->input.options);
  g_autoptr (GArray) changes = wf_diff_new (before, after);

  if (!wf_diff_has_pairs (changes))
    return;
  if (!self->input.is_growing && !is_partial (before) && !is_partial (after))
    self->former_time_ns = wf_program_gain_find (self->input.baseline).time_ns;
  for (guint i = 0; i < after->kernels->len; i++)
    {
      WfKernelChange *change = self->summaries[i].change = dup_change (before, after, changes, i);

      self->n_changes[change != NULL ? change->kind : WF_CHANGE_NONE]++;
    }
}

WfEvaluation *
wf_evaluation_new (const WfEvaluationInput *input, const WfCatalog *catalog)
{
  WfEvaluation *self = g_atomic_rc_box_new0 (WfEvaluation);

  self->input = wf_evaluation_input_copy (input);
  self->report = wf_report_new (input->launches, catalog, &input->options);
  self->summaries = g_new0 (WfKernelSummary, self->report->kernels->len);
  self->by_identity = g_hash_table_new (hash_identity, have_one_identity);
  self->gain = wf_program_gain_find (input->launches);
  self->notes = self->report->kernels->len > 1 ? wf_notes_dup_common (self->report->rows)
                                               : g_ptr_array_new ();
  self->has_lines = input->source != NULL
                    && (wf_source_has_code (input->source) || input->source->project != NULL);
  summarize_kernels (self);
  if (input->baseline != NULL)
    compare (self);
  self->columns = wf_columns_find_filled (self->report, self->summaries);
  return self;
}

WfEvaluation *
wf_evaluation_ref (WfEvaluation *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_evaluation (gpointer data)
{
  WfEvaluation *self = data;

  for (guint i = 0; i < self->report->kernels->len; i++)
    if (self->summaries[i].change != NULL)
      {
        g_free (self->summaries[i].change->text);
        g_free (self->summaries[i].change);
      }
  g_free (self->summaries);
  g_ptr_array_unref (self->notes);
  g_hash_table_unref (self->by_identity);
  wf_report_unref (self->report);
  wf_evaluation_input_clear (&self->input);
}

void
wf_evaluation_unref (WfEvaluation *self)
{
  g_atomic_rc_box_release_full (self, clear_evaluation);
}

int
wf_evaluation_find_kernel (const WfEvaluation *self, const WfKernel *other)
{
  const WfKernel *kernel = g_hash_table_lookup (self->by_identity, other);

  return kernel != NULL ? (int)kernel->rows[0]->kernel : WF_UNKNOWN;
}

const WfRow *
wf_evaluation_find_row (const WfEvaluation *self, const WfWhatIf *what_if)
{
  const WfReport *report = self->report;
  const WfLaunch *launch = wf_what_if_find_launch (what_if, self->input.launches);

  for (guint i = 0; launch != NULL && i < report->rows->len; i++)
    if (wf_report_get_row (report, i)->launch == launch)
      return wf_report_get_row (report, i);
  return NULL;
}

const WfRow *
wf_evaluation_choose_row (const WfEvaluation *self, const WfWhatIf *place)
{
  const WfReport *report = self->report;
  const WfRow *row = place != NULL ? wf_evaluation_find_row (self, place) : NULL;

  for (guint i = 0; row == NULL && place != NULL && i < report->kernels->len; i++)
    if (g_strcmp0 (wf_report_get_kernel (report, i)->rows[0]->launch->build.name, place->name) == 0)
      row = wf_report_get_kernel (report, i)->rows[0];
  return row != NULL ? row : wf_report_get_kernel (report, self->worst)->rows[0];
}
