#include "tune/source/wf-work-audit.h"

#include "base/wf-numbers.h"
#include "replay/wf-closeness.h"
#include "tune/source/wf-survey-comparison.h"

#include <math.h>

#define MAX_KERNELS 12

/* A kernel with less than this share of a variant's gain may go unaudited, if the program's copies
 * show its results. */
#define MINOR_SHARE 0.05

/* The least shares of the original's bytes and operations that count as the same work. Another
 * block or grid may save operations that each thread repeats, as in a halo or a reduction. */
#define LEAST_WORK 0.9
#define LEAST_OPERATIONS_RESHAPED 0.6

/* The original's launch of one kernel. */
typedef struct
{
  gboolean is_asked, is_repeated, is_unsteady;
  WfLaunchSurvey *survey; /* NULL if it was not captured. */
  WfSurveyTolerance tolerance;
} Reference;

struct WfWorkAudit
{
  WfProgramRunner *runner;
  const WfWorktree *worktree;
  const WfProgramRun *original;
  gboolean has_copies;
  Reference *references; /* One for each kernel. */
  GPtrArray *runs;       /* Those that hold their captures. */
};

/* A kernel that is to be audited. */
typedef struct
{
  guint index;
  double saved_ns, speedup;
  gboolean is_minor;
} Subject;

/* The work of the audited kernels as a share of the original's, weighted by their time. */
typedef struct
{
  double ns, bytes, operations;
  gboolean is_reshaped;
} Work;

WfWorkAudit *
wf_work_audit_new (WfProgramRunner *runner, const WfWorktree *worktree,
                   const WfProgramRun *original, gboolean has_copies)
{
  const WfWorkAudit self = { runner,
                             worktree,
                             original,
                             has_copies,
                             g_new0 (Reference, original->kernels->len + 1),
                             g_ptr_array_new_with_free_func ((GDestroyNotify)wf_program_run_free) };

  return g_memdup2 (&self, sizeof self);
}

void
wf_work_audit_free (WfWorkAudit *self)
{
  for (guint i = 0; i < self->original->kernels->len; i++)
    {
      g_clear_pointer (&self->references[i].survey, wf_launch_survey_free);
      g_free (self->references[i].tolerance.values.varies);
      g_free (self->references[i].tolerance.reads_vary);
    }
  g_free (self->references);
  g_ptr_array_unref (self->runs);
  g_free (self);
}

static int
compare_savings (gconstpointer first, gconstpointer second)
{
  return WF_COMPARE (((const Subject *)second)->saved_ns, ((const Subject *)first)->saved_ns);
}

static int
compare_speedups (gconstpointer first, gconstpointer second)
{
  return WF_COMPARE (((const Subject *)second)->speedup, ((const Subject *)first)->speedup);
}

/* Those that gain most come first, since they are the likeliest to skip work. */
static GArray *
dup_subjects (const WfWorkAudit *self, const WfSourceVariant *variant, const WfSourceVariant *base)
{
  GArray *subjects = g_array_new (FALSE, FALSE, sizeof (Subject));

  for (guint i = 0; i < self->original->kernels->len; i++)
    {
      const double before_ns = (double)wf_program_run_get_kernel (base->run, i)->time_ns,
                   after_ns = (double)MAX (wf_program_run_get_kernel (variant->run, i)->time_ns, 1);
      const Subject subject
          = { i, before_ns - after_ns, before_ns / after_ns,
              self->has_copies && before_ns - after_ns < MINOR_SHARE * variant->saved_ns };

      if (variant->reaches[i])
        g_array_append_val (subjects, subject);
    }
  g_array_sort (subjects, compare_savings);
  while (subjects->len > MAX_KERNELS
         && g_array_index (subjects, Subject, subjects->len - 1).is_minor)
    g_array_set_size (subjects, subjects->len - 1);
  g_array_sort (subjects, compare_speedups);
  return subjects;
}

/* Runs the build of the aligned run @like again, and captures a launch of each of the @subjects. */
static WfProgramRun *
capture (const WfWorkAudit *self, const WfWorktree *worktree, const WfProgramRun *like,
         const Subject *subjects, guint n_subjects)
{
  g_autoptr (GArray) wanted = wf_wanted_launches_new ();

  for (guint i = 0; i < n_subjects; i++)
    {
      const gint64 typical = wf_program_run_get_kernel (self->original, subjects[i].index)->typical;
      const WfWantedLaunch launch
          = { wf_program_run_get_kernel (like, subjects[i].index)->launch->build.name,
              typical != WF_UNKNOWN ? typical : WF_NEVER };

      g_array_append_val (wanted, launch);
    }
  return wf_program_runner_run (self->runner, worktree, wanted, NULL);
}

static WfLaunchSurvey *
new_survey (const WfWorkAudit *self, const WfProgramRun *run, guint number, guint index)
{
  return run != NULL ? wf_launch_survey_new (&g_array_index (run->wanted, WfWantedLaunch, number),
                                             wf_program_run_get_kernel (self->original, index),
                                             &self->runner->job->tuner, self->runner->end_us)
                     : NULL;
}

static void
add_references (const WfWorkAudit *self, const GArray *subjects)
{
  g_autoptr (GArray) missing = g_array_new (FALSE, FALSE, sizeof (Subject));
  WfProgramRun *run;

  WF_FOREACH (const Subject, subject, subjects)
    if (!self->references[subject->index].is_asked)
      g_array_append_vals (missing, subject, 1);
  run = missing->len > 0 ? capture (self, self->worktree, self->original,
                                    (const Subject *)missing->data, missing->len)
                         : NULL;
  if (run == NULL)
    return;
  g_ptr_array_add (self->runs, run);
  for (guint i = 0; i < missing->len; i++)
    {
      const guint index = g_array_index (missing, Subject, i).index;
      WfLaunchSurvey *survey = new_survey (self, run, i, index);

      self->references[index] = (Reference){ TRUE, .survey = survey };
      if (survey != NULL)
        self->references[index].tolerance
            = (WfSurveyTolerance){ { survey->floats, self->runner->job->tuner.options->tolerance,
                                     .varies
                                     = g_new0 (gboolean, survey->capture->header.n_regions + 1) },
                                   g_new0 (gboolean, survey->capture->header.n_regions + 1) };
    }
}

/* Captures the original's launch again, to see whether it varies by itself. */
static void
learn_variation (const WfWorkAudit *self, const Subject *subject)
{
  Reference *reference = &self->references[subject->index];
  g_autoptr (WfProgramRun) run = capture (self, self->worktree, self->original, subject, 1);
  g_autoptr (WfLaunchSurvey) survey = new_survey (self, run, 0, subject->index);
  WfSurveyTolerance learning = reference->tolerance;
  WfSurveyComparison comparison;

  reference->is_repeated = TRUE;
  if (survey == NULL)
    return;
  learning.values.where_varied = WF_MAX_OWN_DIFFERENCE;
  learning.values.learns = TRUE;
  comparison = wf_launch_survey_compare (survey, reference->survey, &learning);
  reference->is_unsteady = comparison.fault != NULL;
  reference->tolerance.values.where_varied
      = reference->is_unsteady ? 0 : wf_closeness_allow_for (comparison.difference);
}

/* Returns why the kernel cannot be audited, or NULL. */
static const char *
compare (const WfWorkAudit *self, const Subject *subject, const WfProgramRun *run, guint number,
         WfSurveyComparison *out)
{
  const Reference *reference = &self->references[subject->index];
  g_autoptr (WfLaunchSurvey) survey = reference->survey != NULL && !reference->is_unsteady
                                          ? new_survey (self, run, number, subject->index)
                                          : NULL;

  if (survey != NULL)
    *out = wf_launch_survey_compare (survey, reference->survey, &reference->tolerance);
  if (survey != NULL && out->fault != NULL && !reference->is_repeated)
    {
      learn_variation (self, subject);
      *out = wf_launch_survey_compare (survey, reference->survey, &reference->tolerance);
    }
  if (reference->is_unsteady)
    return "does not write the same in two runs of the original";
  if (survey == NULL)
    return "could not be captured, so its work cannot be compared";
  if (out->fault == NULL && out->is_blind)
    return "changes too little memory for its work to be compared";
  if (out->fault == NULL && !self->has_copies
      && (out->has_resized_output
          || wf_program_run_get_kernel (self->original, subject->index)->n_configurations > 1))
    return "has results that cannot all be compared, as the program copies nothing back";
  return NULL;
}

static gboolean
check_kernel (const WfWorkAudit *self, WfSourceVariant *variant, const Subject *subject,
              const WfProgramRun *run, guint number, Work *work)
{
  const WfRunKernel *original = wf_program_run_get_kernel (self->original, subject->index);
  const double ns = (double)original->time_ns;
  g_autofree char *name = wf_run_kernel_dup_name (original);
  WfSurveyComparison comparison = { 0 };
  const char *obstacle = compare (self, subject, run, number, &comparison);

  if (obstacle != NULL)
    return subject->is_minor
           || wf_source_variant_fail (variant, WF_VARIANT_DIFFERS, "%s %s", name, obstacle);
  if (comparison.fault != NULL && comparison.difference > 0 && isfinite (comparison.difference))
    return wf_source_variant_fail (variant, WF_VARIANT_DIFFERS,
                                   "%s %s: its floats differ by %.0e" WF_TOLERANCE_HINT, name,
                                   comparison.fault, comparison.difference);
  if (comparison.fault != NULL)
    return wf_source_variant_fail (variant, WF_VARIANT_DIFFERS, "%s %s", name, comparison.fault);
  variant->result
      = MAX (variant->result, comparison.difference > 0 ? WF_VARIANT_CLOSE : WF_VARIANT_IDENTICAL);
  work->ns += ns;
  work->bytes += ns * comparison.bytes_ratio;
  work->operations += ns * comparison.operations_ratio;
  work->is_reshaped |= original->launches_hash
                       != wf_program_run_get_kernel (variant->run, subject->index)->launches_hash;
  return TRUE;
}

static gboolean
check_work (WfSourceVariant *variant, const Work *work)
{
  const gboolean lacks_bytes = work->bytes < LEAST_WORK * work->ns;

  if (work->ns == 0)
    return wf_source_variant_fail (variant, WF_VARIANT_DIFFERS,
                                   "no kernel's work could be compared");
  if (!lacks_bytes
      && work->operations
             >= (work->is_reshaped ? LEAST_OPERATIONS_RESHAPED : LEAST_WORK) * work->ns)
    return TRUE;
  return wf_source_variant_fail (
      variant, WF_VARIANT_DIFFERS, "it does less work: %s of the %s",
      WF_PERCENT (round (100 * (lacks_bytes ? work->bytes : work->operations) / work->ns)),
      lacks_bytes ? "bytes" : "arithmetic");
}

gboolean
wf_work_audit_check (WfWorkAudit *self, WfSourceVariant *variant, const WfSourceVariant *base,
                     const WfWorktree *worktree)
{
  g_autoptr (GArray) subjects = dup_subjects (self, variant, base);
  g_autoptr (WfProgramRun) run = NULL;
  Work work = { 0 };

  add_references (self, subjects);
  run = capture (self, worktree, variant->run, (const Subject *)subjects->data, subjects->len);
  if (run == NULL)
    return wf_source_variant_fail (variant, WF_VARIANT_TIMED_OUT,
                                   "no time was left to check its work");
  for (guint i = 0; i < subjects->len; i++)
    if (!check_kernel (self, variant, &g_array_index (subjects, Subject, i), run, i, &work))
      return FALSE;
  return check_work (variant, &work);
}
