#include "jobs/wf-program-job.h"

#include "advice/wf-program-gain.h"
#include "document/wf-window-remedies.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/tuning/wf-inherited-tunings.h"
#include "kernel/tuning/wf-tuning-json.h"
#include "project/patch/wf-tuned-changes.h"
#include "trace/wf-trace-job.h"
#include "tune/wf-tune-job.h"

#include <string.h>

typedef struct
{
  WfProgramJob job;
  char *kernel;          /* The symbol to tune; NULL for those that take most time. */
  WfLaunchList *earlier; /* An earlier run, whose tunings pass to unchanged kernels; or NULL. */
  const WfCatalog *catalog;

  /* These belong to the job's thread until it has ended. */
  WfCatalog *own_catalog;
  gboolean has_posted;
  WfLaunchList *final;
  char *ending;

  WfLaunchList *posted; /* The latest launches, which both threads exchange atomically. */

  WfCompare compare; /* What to compare the next launches with. */
  char *followed;    /* The symbol that the job last made current, or NULL. */
} Run;

/* Returns a reference to @launches, ready for the document. */
static WfLaunchList *
prepare (const Run *self, WfLaunchList *launches)
{
  for (guint i = 0; i < wf_catalog_get_n_archs (self->own_catalog); i++)
    wf_catalog_adopt (self->catalog, wf_catalog_get_arch (self->own_catalog, i));
  if (self->earlier != NULL)
    {
      wf_tunings_inherit (self->earlier, launches, TRUE);
      wf_launch_list_set_source_tuning (launches, wf_launch_list_get_source_tuning (self->earlier));
    }
  return wf_launch_list_ref (launches);
}

/* A tuning starts by tracing the program again. Its launches are held back until they have tunings,
 * so that the kernels on screen do not disappear meanwhile. */
static void
on_update (WfJobClient *client, const WfTrace *trace)
{
  Run *self = (Run *)client;
  G_GNUC_UNUSED g_autoptr (WfLaunchList) uncollected = NULL;

  if (self->job.task != WF_TASK_TRACE
          ? wf_program_gain_find (trace->launches).n_tunings == 0
          : trace->end != WF_TRACE_CUT || wf_launch_list_get_length (trace->launches) == 0)
    return;
  uncollected = g_atomic_pointer_exchange (&self->posted, prepare (self, trace->launches));
  self->has_posted = TRUE;
}

/* The main loop may still be reading the launches that were posted last, so wf_trace_conclude()
 * gets a copy to change. */
static void
detach_launches (WfTrace *trace)
{
  g_autoptr (WfLaunchList) posted = trace->launches;

  trace->launches = wf_launch_list_new ();
  WF_FOREACH_LAUNCH (other, posted)
    {
      WfLaunch launch = *other;
      g_autoptr (WfTuning) ended
          = launch.tuning != NULL ? wf_tuning_dup_ended (launch.tuning) : NULL;

      launch.tuning = ended;
      wf_launch_list_add (trace->launches, &launch);
    }
}

/* Without a build command, the gains of the replay become edits of the project that is open. If
 * that fails, they still have their snippets. */
static json_t *
pack_patch (Run *self, const WfTrace *trace)
{
  const WfLaunchList *project = self->job.child.source->project;
  const WfProgramGain gain = wf_program_gain_find (trace->launches);
  const WfReadOptions options = { self->catalog, .progress = self->job.child.client.progress,
                                  .shows_absolute_paths = TRUE };
  WfSourcePatch *patch;

  /* A tuning that was stopped does not take the place of an earlier patch. */
  if (trace->source_tuning != NULL)
    return trace->source_tuning->outcome == WF_TUNING_FASTER
                   || wf_progress_check (options.progress, NULL)
               ? wf_source_tuning_to_json (trace->source_tuning)
               : NULL;
  if (project == NULL || gain.tuned_ns >= gain.time_ns)
    return NULL;
  patch = wf_unconfirmed_patch_new (project, &options, trace->launches, NULL);
  return patch != NULL ? wf_offered_patch_pack (patch) : NULL;
}

/* Keeps whatever was recorded. If @error is already set, it stays, because any later error is only
 * its consequence. */
static void
conclude (Run *self, WfTrace *trace, GError **error)
{
  const gboolean tunes = self->job.task != WF_TASK_TRACE;
  g_autofree char *ending = wf_trace_dup_ending (trace);
  g_autoptr (GError) cause = NULL;

  self->ending = tunes && !wf_trace_has_failed (trace)
                     ? g_strdup ("The tuning is done.")
                     : g_strdup_printf (
                         "The program %s after %s.", ending,
                         wf_word_duration ((gint64)(CLAMP (trace->seconds, 0, 1e9) * 1e9)).text);
  detach_launches (trace);
  if (wf_trace_conclude (trace, &cause)
      && (!tunes || self->has_posted || trace->source_tuning != NULL))
    {
      g_autoptr (json_t) patch = pack_patch (self, trace);

      wf_launch_list_set_source_tuning (trace->launches, patch);
      self->final = prepare (self, trace->launches);
    }
  else if (*error != NULL)
    return;
  else if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (trace->fault == NULL && wf_trace_has_failed (trace))
    wf_refuse (error, "the program %s, and nothing was tuned", ending);
  else
    wf_refuse (error, "nothing was tuned: the program did not run %s to its end",
               self->kernel != NULL ? "this kernel" : "any kernel");
}

/* The symbol of a kernel in an anonymous namespace differs in each copy that is built, so there it
 * is known by its function. */
static GStrv
dup_patterns (const char *symbol, gboolean is_rebuilt)
{
  g_autofree char *name = symbol != NULL && is_rebuilt && strstr (symbol, "_GLOBAL__N_") != NULL
                              ? wf_demangle (symbol)
                              : NULL;
  g_autofree char *function = name != NULL ? wf_name_dup_parts (name, 0) : NULL;

  return symbol != NULL
             ? g_strdupv ((char *[]){ function != NULL ? function : (char *)symbol, NULL })
             : NULL;
}

static gboolean
work (WfChildJob *child, GError **error)
{
  Run *self = (Run *)child;
  g_auto (GStrv) command = NULL, environment = NULL;
  WfTraceRequest request
      = { .directory = wf_text_or_null (self->job.program->parts[WF_PROGRAM_FOLDER]) };
  g_auto (WfTuneOptions) options = { 0 };
  g_autoptr (WfTrace) trace = NULL;
  json_t *job;

  if (!wf_program_parse (self->job.program, &command, &environment, error)
      || !wf_program_parse_options (self->job.program, &options, error))
    return FALSE;
  options.patterns = dup_patterns (self->kernel, options.build_command != NULL);
  request.command = (const char *const *)command;
  job = wf_trace_job_new (&request, options.build_command);
  if (self->job.task != WF_TASK_TRACE)
    wf_tune_job_add_options (job, &options);
  self->own_catalog = wf_catalog_new ();
  trace = wf_trace_new (&request, child->client.host.name);
  wf_trace_job_run (job, (const char *const *)environment, &child->client, trace, self->own_catalog,
                    on_update, error);
  conclude (self, trace, error);
  return *error == NULL;
}

/* Of the launches whose tuning is at @stage, the one that takes most time; or NULL. @name may be
 * NULL. */
static const WfLaunch *
find_hottest (const WfLaunchList *launches, WfTuningStage stage, const char *name)
{
  const WfLaunch *hottest = NULL;

  WF_FOREACH_LAUNCH (launch, launches)
    if (launch->tuning != NULL && launch->tuning->stage == stage
        && (name == NULL || g_strcmp0 (name, launch->build.name) == 0)
        && (hottest == NULL || launch->timing.time_ns > hottest->timing.time_ns))
      hottest = launch;
  return hottest;
}

/* Shows each kernel while it is being tuned, and at the end the one that takes most time. It stops
 * following once the user selects another kernel. */
static void
follow_tuning (Run *self, WfDocument *document, WfLaunchList *launches)
{
  const char *shown = wf_document_get_row (document)->launch->build.name;
  const WfLaunch *launch = find_hottest (
      launches, self->job.child.is_busy ? WF_STAGE_RUNNING : WF_STAGE_ENDED, self->kernel);

  if (launch == NULL || (self->followed != NULL && g_strcmp0 (shown, self->followed) != 0))
    return;
  wf_document_aim_at (document, launches, launch);
  g_free (self->followed);
  self->followed = g_strdup (launch->build.name);
}

static gboolean
collect (WfChildJob *child, WfDocument *document)
{
  Run *self = (Run *)child;
  g_autoptr (WfLaunchList) launches
      = g_atomic_pointer_exchange (child->is_busy ? &self->posted : &self->final, NULL);
  const WfCompare compare = self->compare;

  if (launches == NULL)
    return TRUE;
  self->compare = WF_COMPARE_AS_BEFORE;
  /* A new program is evaluated on the GPU that it ran on. */
  if (compare == WF_COMPARE_NEVER)
    wf_document_follow_input (document, WF_NO_TARGET);
  if (self->job.task != WF_TASK_TRACE)
    follow_tuning (self, document, launches);
  wf_document_load_run (document, launches, child->source, compare, child->is_busy);
  return TRUE;
}

static void
clear (WfChildJob *child)
{
  Run *self = (Run *)child;

  wf_program_unref (self->job.program);
  g_free (self->kernel);
  g_clear_pointer (&self->earlier, wf_launch_list_unref);
  g_clear_pointer (&self->own_catalog, wf_catalog_free);
  g_clear_pointer (&self->final, wf_launch_list_unref);
  g_free (self->ending);
  g_clear_pointer (&self->posted, wf_launch_list_unref);
  g_free (self->followed);
}

void
wf_program_job_start (WfRunner *runner, WfProgram *program, WfTask task)
{
  const WfDocument *document = wf_runner_get_document (runner);
  const gboolean is_again = wf_program_matches (wf_document_get_program (document), program);
  Run *self = g_rc_box_new0 (Run);

  self->job = (WfProgramJob){ { .work = work, collect, clear }, wf_program_ref (program), task };
  self->job.child.source
      = is_again
                && g_strv_equal ((const char *const *)program->parts,
                                 (const char *const *)wf_document_get_program (document)->parts)
            ? wf_source_ref (wf_document_get_source (document))
            : wf_source_new_for_program (program, wf_document_get_project (document));
  if (task == WF_TASK_TUNE_CURRENT)
    self->kernel = g_strdup (wf_document_get_row (document)->launch->build.name);
  if (is_again)
    self->earlier = wf_launch_list_ref (wf_document_get_report (document)->launches);
  self->catalog = wf_document_get_catalog (document);
  self->compare = !is_again               ? WF_COMPARE_NEVER
                  : task == WF_TASK_TRACE ? WF_COMPARE_WITH_SHOWN
                                          : WF_COMPARE_AS_BEFORE;
  wf_runner_start (runner, &self->job.child, program->parts[WF_PROGRAM_HOST],
                   program->parts[WF_PROGRAM_REMOTE_WARPFIT]);
}

const WfProgramJob *
wf_program_job_get (const WfRunner *runner)
{
  static const WfProgramJob none;
  const WfChildJob *child = wf_runner_get_job (runner);

  return child != NULL ? (const WfProgramJob *)child : &none;
}

char *
wf_program_job_dup_status (const WfProgramJob *job)
{
  const WfChildJob *child = &job->child;
  const gboolean tunes = job->task != WF_TASK_TRACE;

  if (child->was_stopped && child->is_busy)
    return g_strdup ("Stopping…");
  if (child->was_stopped)
    return g_strdup (tunes ? "The tuning was stopped." : "The program was stopped.");
  if (!child->is_busy)
    return child->error != NULL ? wf_window_dup_error (child->error)
                                : g_strdup (((const Run *)job)->ending);
  if (child->step != NULL)
    return g_strconcat (child->step, "…", NULL);
  return g_strdup_printf ("Running %s%s…", child->source->title,
                          tunes ? " to find what to tune" : "");
}
