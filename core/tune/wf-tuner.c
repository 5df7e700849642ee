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

typedef struct
{
  WfTuner *tuner;
  const WfCaptureSet *set;
  WfLaunchList *launches;
  GHashTable *entries; /* The WfCaptureEntry of each launch that has one. */
  /* By the name of each chosen kernel: the launch that holds its tuning. */
  GHashTable *holders;
} Run;

static const WfCaptureEntry *
find_entry (const Run *self, const WfLaunch *launch)
{
  return g_hash_table_lookup (self->entries, launch);
}

static WfTuning *
new_tuning (const WfCaptureEntry *entry, WfTuningStage stage, WfReason reason)
{
  WfTuning *tuning = wf_tuning_new ();

  tuning->stage = stage;
  tuning->program_ns = MIN (entry->program_ns, MAX_LAUNCH_NS);
  wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, reason);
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
give_reasons (const Run *self, const WfScope *scope, WfTuningStage stage, WfReason reason)
{
  for (int is_captured = FALSE; is_captured <= TRUE; is_captured++)
    for (guint i = scope->len; i-- > 0;)
      {
        const WfLaunch *launch = wf_scope_get (scope, i)->space.launch;
        const WfCaptureEntry *entry = find_entry (self, launch);
        g_autoptr (WfTuning) tuning = NULL;

        if (entry == NULL || wf_capture_entry_is_saved (entry) != is_captured
            || !g_hash_table_contains (self->holders, launch->build.name))
          continue;
        tuning = new_tuning (entry, is_captured ? stage : WF_STAGE_ENDED,
                             is_captured ? reason : entry->obstacle);
        tuning->remedy = entry->remedy;
        give (self, launch, tuning);
      }
}

/* Gives each chosen kernel the tuning of its hottest launch, if possible one that was replayed.
 * With @has_edit, the other instances that were replayed get theirs too. */
static void
give_tunings (const Run *self, const WfDefinitionTuning *whole, gboolean has_edit)
{
  for (int has_baseline = FALSE; has_baseline <= TRUE; has_baseline++)
    for (guint i = whole->all->len; i-- > 0;)
      {
        const WfTrials *trials = whole->all->pdata[i];
        const WfLaunch *launch = trials->space.launch;

        if (wf_trials_have_baseline (trials) == has_baseline
            && ((has_edit && has_baseline)
                || g_hash_table_contains (self->holders, launch->build.name)))
          give (self, launch, trials->tuning);
      }
}

WfReplayClient *
wf_tuner_new_client (const WfTuner *tuner, const char *name, gint64 deadline_us)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_auto (GStrv) command = NULL;

  g_strv_builder_addv (words, (const char **)tuner->replay_command);
  g_strv_builder_add (words, name);
  command = g_strv_builder_end (words);
  return wf_replay_client_new ((const char *const *)command, deadline_us, tuner->progress);
}

static WfTrials *
new_trials (const Run *self, const WfDefinitionTuning *whole, WfScopedLaunch *scoped,
            const WfScratch *scratch)
{
  const WfTuner *tuner = self->tuner;
  const WfLaunch *launch = scoped->space.launch;
  const WfCaptureEntry *entry = find_entry (self, launch);
  const guint index = (guint)(entry - wf_capture_set_get (self->set, 0));
  WfTrials *trials = g_new (WfTrials, 1);

  *trials = (WfTrials){
    scoped->space,
    whole->scope,
    wf_capture_set_dup_path (self->set, index, NULL),
    wf_scratch_dup_path (scratch, WF_NUMBER (index, 0)),
    wf_tuner_new_client (tuner, launch->build.name, whole->deadline_us),
    tuner->progress,
    whole->deadline_us,
    new_tuning (entry, WF_STAGE_RUNNING, WF_REASON (WF_REASON_STOPPED)),
    scoped,
    entry->carveout_bytes,
    .request = { .launch.cache = wf_launch_get_demand (launch).cache,
                 .cc = scoped->space.arch->cc,
                 .tolerance = tuner->options->tolerance },
  };
  g_mkdir (trials->work_folder, 0700);
  trials->tuning->best = trials->tuning->original = wf_search_space_get_original (&scoped->space);
  return trials;
}

/* Why the work ended before it had a result, if it did. */
static WfReasonId
explain_stop (const WfTuner *tuner, const WfDefinitionTuning *whole)
{
  if (!wf_progress_check (tuner->progress, NULL))
    return WF_REASON_STOPPED;
  WF_FOREACH_PTR (const WfTrials, trials, whole->all)
    if (wf_replay_client_has_stopped (trials->client)
        || (trials->is_searched && trials->tuning->variants->len == 0
            && wf_trials_are_over (trials)))
      return g_get_monotonic_time () >= trials->search_end_us ? WF_REASON_BUDGET_SPENT
                                                              : WF_REASON_REPLAY_ENDED;
  return WF_REASON_NONE;
}

static gint64
get_usual_us (const Run *self, const WfScope *scope)
{
  gint64 us = 0;

  WF_FOREACH (const WfScopedLaunch, scoped, scope)
    if (scoped->is_replayed)
      us += USUAL_US
            + USUAL_LAUNCHES
                  * (MIN (find_entry (self, scoped->space.launch)->program_ns, MAX_LAUNCH_NS)
                     / 1000);
  return us;
}

static void
tune (const Run *self, WfScope *scope, const WfScratch *scratch, gint64 share_us)
{
  const gint64 start_us = g_get_monotonic_time ();
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_trials_free);
  WfDefinitionTuning whole = { scope, all, start_us + share_us };

  WF_FOREACH (WfScopedLaunch, scoped, scope)
    if (scoped->is_replayed)
      g_ptr_array_add (all, new_trials (self, &whole, scoped, scratch));
  give_tunings (self, &whole, FALSE);
  wf_definition_tuning_run (&whole);
  wf_definition_tuning_conclude (&whole, explain_stop (self->tuner, &whole));
  give_tunings (self, &whole, whole.source != NULL);
  wf_progress_report (self->tuner->progress, "Tuning", 1, 1);
  WF_FOREACH_PTR (const WfTrials, trials, all)
    {
      WfTuning *tuning = trials->tuning;

      tuning->seconds = (double)(g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
      tuning->stage = WF_STAGE_ENDED;
    }
}

/* Marks the launches of the @scope that have captures, and returns whether there is one. */
static gboolean
mark_captured (const Run *self, const WfScope *scope)
{
  gboolean has_capture = FALSE;

  WF_FOREACH (WfScopedLaunch, launch, scope)
    {
      const WfCaptureEntry *entry = find_entry (self, launch->space.launch);

      launch->is_replayed
          = entry != NULL && wf_capture_entry_is_saved (entry) && launch->space.arch != NULL;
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
  g_autoptr (GPtrArray) definitions = NULL;
  g_autoptr (GHashTable) captured = g_hash_table_new (NULL, NULL);
  GPtrArray *queue = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);

  WF_FOREACH (WfCaptureEntry, entry, self->set->entries)
    {
      WfLaunch *launch = wf_launch_list_get (self->launches, entry->launch);

      g_hash_table_insert (self->entries, launch, entry);
      g_hash_table_add (captured, (gpointer)launch->build.name);
    }
  for (guint i = chosen->len; i-- > 0;)
    {
      const char *name
          = wf_launch_list_get (self->launches, g_array_index (chosen, guint, i))->build.name;

      g_hash_table_insert (self->holders, (gpointer)name, NULL);
      if (!g_hash_table_contains (captured, name))
        g_array_remove_index (chosen, i);
    }
  definitions = wf_launch_list_dup_definitions (self->launches, chosen);
  for (guint i = 0; i < definitions->len; i++)
    {
      g_autoptr (WfScope) scope = wf_scope_new (definitions->pdata[i], self->tuner->catalog);

      if (mark_captured (self, scope))
        {
          give_reasons (self, scope, WF_STAGE_WAITING, WF_REASON (WF_REASON_STOPPED_BEFORE_TURN));
          g_ptr_array_add (queue, g_steal_pointer (&scope));
        }
      else
        give_reasons (self, scope, WF_STAGE_ENDED, WF_REASON (WF_REASON_UNKNOWN_ARCH));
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
      give_reasons (self, scope, WF_STAGE_ENDED,
                    WF_REASON (WF_REASON_CANNOT_REPLAY, .text = error->message));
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
  g_autoptr (GHashTable) entries = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) holders = g_hash_table_new (NULL, NULL);
  const Run self = { tuner, set, launches, entries, holders };
  g_autoptr (GPtrArray) queue = dup_queue (&self);

  for (guint i = 0; i < queue->len && wf_progress_check (tuner->progress, NULL); i++)
    {
      const gint64 left_us = end_us - g_get_monotonic_time ();
      const gint64 share_us = MAX (left_us / (queue->len - i), MIN (left_us, LEAST_SHARE_US));
      g_autofree char *turn = g_strdup_printf ("%u of %u", i + 1, queue->len);

      if (tuner->options->budget_s > 0 && left_us <= 0)
        give_reasons (&self, queue->pdata[i], WF_STAGE_ENDED,
                      WF_REASON (WF_REASON_BUDGET_BEFORE_TURN));
      else
        take_turn (&self, queue->pdata[i], turn, tuner->options->budget_s > 0 ? share_us : 0);
    }
}
