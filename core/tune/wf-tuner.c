#include "tune/wf-tuner.h"

#include "base/wf-limits.h"
#include "kernel/names/wf-demangle.h"
#include "tune/search/wf-conclusion.h"

#include <glib/gstdio.h>

/* Without a budget, each captured launch gets USUAL_US plus the time of USUAL_LAUNCHES launches. */
#define USUAL_US 60000000
#define USUAL_LAUNCHES 200

/* The least share of a budget that a kernel gets, even if later kernels then get none. A smaller
 * share would all be spent on starting the replay. */
#define LEAST_SHARE_US 4000000

#define MAX_LAUNCH_NS ((gint64)1e15)

#define STOPPED "The tuning was stopped before it had a result."

typedef struct
{
  WfTuner *tuner;
  const WfCaptureSet *set;
  WfLaunchList *launches;
  GHashTable *subjects; /* The WfSubject of each launch that has one. */
  /* By the name of each chosen kernel: the launch that holds its tuning. */
  GHashTable *holders;
} Run;

static const WfSubject *
find_subject (const Run *self, const WfLaunch *launch)
{
  return g_hash_table_lookup (self->subjects, launch);
}

static WfTuning *
new_tuning (const WfSubject *subject, WfTuningStage stage, const char *reason)
{
  WfTuning *tuning = wf_tuning_new ();

  tuning->stage = stage;
  tuning->program_ns = MIN (subject->program_ns, MAX_LAUNCH_NS);
  wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, "%s", reason);
  return tuning;
}

/* A kernel has one tuning, so @launch takes the place of any other launch of it. */
static void
give (const Run *self, const WfLaunch *launch, const WfTuning *tuning)
{
  WfLaunch *former = g_hash_table_lookup (self->holders, launch->build.name);

  if (former != NULL)
    former->tuning = NULL;
  ((WfLaunch *)launch)->tuning = wf_launch_list_keep_tuning (self->launches, tuning);
  g_hash_table_insert (self->holders, (gpointer)launch->build.name, (gpointer)launch);
}

/* Says of each chosen kernel in the @scope why it has no result: its own obstacle if none of its
 * launches was captured, and otherwise @reason. */
static void
give_reasons (const Run *self, const WfScope *scope, WfTuningStage stage, const char *reason)
{
  for (int is_captured = FALSE; is_captured <= TRUE; is_captured++)
    for (guint i = scope->len; i-- > 0;)
      {
        const WfLaunch *launch = wf_scope_get (scope, i)->space.launch;
        const WfSubject *subject = find_subject (self, launch);
        g_autoptr (WfTuning) tuning = NULL;

        if (subject == NULL || (subject->obstacle == NULL) != is_captured
            || !g_hash_table_contains (self->holders, launch->build.name))
          continue;
        tuning = new_tuning (subject, is_captured ? stage : WF_STAGE_ENDED,
                             is_captured ? reason : subject->obstacle);
        tuning->remedy = subject->remedy;
        give (self, launch, tuning);
      }
}

/* Gives each chosen kernel the tuning of its hottest launch, if possible one that was replayed.
 * With @has_edit, the other instances that were replayed get theirs too. */
static void
give_tunings (const Run *self, const WfReplays *replays, gboolean has_edit)
{
  for (int has_baseline = FALSE; has_baseline <= TRUE; has_baseline++)
    for (guint i = replays->all->len; i-- > 0;)
      {
        const WfReplay *replay = replays->all->pdata[i];
        const WfLaunch *launch = replay->trials.space.launch;

        if (wf_replay_has_baseline (replay) == has_baseline
            && ((has_edit && has_baseline)
                || g_hash_table_contains (self->holders, launch->build.name)))
          give (self, launch, replay->trials.tuning);
      }
}

static WfReplay *
new_replay (const Run *self, const WfReplays *replays, WfScopedLaunch *scoped,
            const WfScratch *scratch)
{
  const WfTuner *tuner = self->tuner;
  const WfLaunch *launch = scoped->space.launch;
  const WfSubject *subject = find_subject (self, launch);
  const guint index = (guint)(subject - wf_capture_set_get (self->set, 0));
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_auto (GStrv) command = NULL;
  WfReplay *replay = g_new0 (WfReplay, 1);

  g_strv_builder_addv (words, (const char **)tuner->replay_command);
  g_strv_builder_add (words, launch->build.name);
  command = g_strv_builder_end (words);
  replay->launch = scoped;
  replay->folder = wf_capture_set_dup_path (self->set, index, NULL);
  replay->work_folder = wf_scratch_dup_path (scratch, WF_NUMBER (index, 0));
  g_mkdir (replay->work_folder, 0700);
  replay->trials = (WfTrials){
    scoped->space,
    replays->scope,
    replay->folder,
    replay->work_folder,
    wf_replay_client_new ((const char *const *)command, replays->deadline_us, tuner->progress),
    tuner->progress,
    replays->deadline_us,
    new_tuning (subject, WF_STAGE_RUNNING, STOPPED),
    { .launch.cache = wf_launch_get_demand (launch).cache,
      .cc = scoped->space.arch->cc,
      .tolerance = tuner->options->tolerance },
  };
  replay->trials.tuning->best = replay->trials.tuning->original
      = wf_search_space_get_original (&scoped->space);
  return replay;
}

/* Why the @replays ended before they had a result, or NULL if they did not. */
static const char *
explain_stop (const WfTuner *tuner, const WfReplays *replays)
{
  if (!wf_progress_check (tuner->progress, NULL))
    return STOPPED;
  for (guint i = 0; i < replays->all->len; i++)
    {
      const WfReplay *replay = replays->all->pdata[i];
      const WfTrials *trials = &replay->trials;

      if (wf_replay_client_has_stopped (trials->client)
          || (replay->is_searched && trials->tuning->variants->len == 0
              && wf_trials_are_over (trials)))
        return g_get_monotonic_time () >= trials->search_end_us
                   ? "The budget ran out before it had a result."
                   : "A variant ended the replay, which could not be started again.";
    }
  return NULL;
}

static gint64
get_usual_us (const Run *self, const WfScope *scope)
{
  gint64 us = 0;

  for (guint i = 0; i < scope->len; i++)
    if (wf_scope_get (scope, i)->is_replayed)
      us += USUAL_US
            + USUAL_LAUNCHES
                  * (MIN (find_subject (self, wf_scope_get (scope, i)->space.launch)->program_ns,
                          MAX_LAUNCH_NS)
                     / 1000);
  return us;
}

static void
tune (const Run *self, WfScope *scope, const WfScratch *scratch, gint64 share_us)
{
  const gint64 start_us = g_get_monotonic_time ();
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_replay_free);
  WfReplays replays = { scope, all, .deadline_us = start_us + share_us };
  WfCommonEdit edit;

  for (guint i = 0; i < scope->len; i++)
    if (wf_scope_get (scope, i)->is_replayed)
      g_ptr_array_add (all, new_replay (self, &replays, wf_scope_get (scope, i), scratch));
  give_tunings (self, &replays, FALSE);
  edit = wf_common_edit_find (&replays);
  wf_replays_conclude (&replays, &edit,
                       edit.source == NULL ? explain_stop (self->tuner, &replays) : NULL);
  give_tunings (self, &replays, edit.source != NULL);
  wf_progress_report (self->tuner->progress, "Tuning", 1, 1);
  for (guint i = 0; i < all->len; i++)
    {
      WfTuning *tuning = ((const WfReplay *)all->pdata[i])->trials.tuning;

      tuning->seconds = (double)(g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
      tuning->stage = WF_STAGE_ENDED;
    }
}

/* Marks the launches of the @scope that have captures, and returns whether there is one. */
static gboolean
mark_captured (const Run *self, const WfScope *scope)
{
  gboolean has_capture = FALSE;

  for (guint i = 0; i < scope->len; i++)
    {
      WfScopedLaunch *launch = wf_scope_get (scope, i);
      const WfSubject *subject = find_subject (self, launch->space.launch);

      launch->is_replayed
          = subject != NULL && subject->obstacle == NULL && launch->space.arch != NULL;
      has_capture |= launch->is_replayed;
    }
  return has_capture;
}

/* Returns the WfScopes that can be replayed. Every chosen kernel at once gets a tuning that says
 * why it has no result, so that the launches are accurate whenever the work is stopped. */
static GPtrArray *
dup_queue (const Run *self)
{
  g_autoptr (GArray) chosen = wf_tune_options_select (self->tuner->options, self->launches);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) captured = g_hash_table_new (NULL, NULL);
  GPtrArray *queue = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);

  for (guint i = 0; i < self->set->subjects->len; i++)
    {
      WfSubject *subject = wf_capture_set_get (self->set, i);
      WfLaunch *launch = wf_launch_list_get (self->launches, subject->launch);

      g_hash_table_insert (self->subjects, launch, subject);
      g_hash_table_add (captured, (gpointer)launch->build.name);
    }
  for (guint i = 0; i < chosen->len; i++)
    g_hash_table_insert (
        self->holders,
        (gpointer)wf_launch_list_get (self->launches, g_array_index (chosen, guint, i))->build.name,
        NULL);
  for (guint i = 0; i < chosen->len; i++)
    {
      const WfLaunch *launch
          = wf_launch_list_get (self->launches, g_array_index (chosen, guint, i));
      g_autoptr (GArray) launches = NULL;
      g_autoptr (WfScope) scope = NULL;

      if (!g_hash_table_contains (captured, launch->build.name)
          || !g_hash_table_add (seen, wf_launch_dup_definition (launch)))
        continue;
      launches = wf_launch_list_dup_related (self->launches, g_array_index (chosen, guint, i));
      scope = wf_scope_new (self->launches, launches, self->tuner->catalog);
      if (mark_captured (self, scope))
        {
          give_reasons (self, scope, WF_STAGE_WAITING, "The tuning was stopped before its turn.");
          g_ptr_array_add (queue, g_steal_pointer (&scope));
        }
      else
        give_reasons (self, scope, WF_STAGE_ENDED, "The architecture of its GPU is not known.");
    }
  return queue;
}

/* With a @share_us of 0, the scope gets its usual time. */
static void
take_turn (const Run *self, WfScope *scope, const char *turn, gint64 share_us)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WfScratch) scratch = wf_scratch_new (self->tuner->progress, &error);
  g_autofree char *name = wf_name_dup_short (
      wf_launch_get_title (wf_scope_get (scope, 0)->space.launch), WF_SHOWN_NAME_CHARS);
  g_autofree char *text = g_strdup_printf ("tuning %s (%s)", name, turn);

  if (scratch == NULL)
    {
      g_autofree char *reason = g_strdup_printf ("It cannot be replayed: %s.", error->message);

      give_reasons (self, scope, WF_STAGE_ENDED, reason);
      return;
    }
  self->tuner->announce (self->tuner, text);
  tune (self, scope, scratch, share_us > 0 ? share_us : get_usual_us (self, scope));
}

void
wf_tuner_run (WfTuner *tuner, const WfCaptureSet *set, WfLaunchList *launches)
{
  const gint64 budget_us = (gint64)(tuner->options->budget_s * G_USEC_PER_SEC);
  const gint64 end_us = g_get_monotonic_time () + budget_us;
  g_autoptr (GHashTable) subjects = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) holders = g_hash_table_new (NULL, NULL);
  const Run self = { tuner, set, launches, subjects, holders };
  g_autoptr (GPtrArray) queue = dup_queue (&self);

  for (guint i = 0; i < queue->len && wf_progress_check (tuner->progress, NULL); i++)
    {
      const gint64 left_us = end_us - g_get_monotonic_time ();
      const gint64 share_us = MAX (left_us / (queue->len - i), MIN (left_us, LEAST_SHARE_US));
      g_autofree char *turn = g_strdup_printf ("%u of %u", i + 1, queue->len);

      if (tuner->options->budget_s > 0 && left_us <= 0)
        give_reasons (&self, queue->pdata[i], WF_STAGE_ENDED,
                      "The budget ran out before its turn.");
      else
        take_turn (&self, queue->pdata[i], turn, tuner->options->budget_s > 0 ? share_us : 0);
    }
}
