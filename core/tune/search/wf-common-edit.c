#include "tune/search/wf-common-edit.h"

#include "tune/search/wf-confirmation.h"
#include "tune/search/wf-search.h"

#include <math.h>

/* A launch is searched if it has this share of the replayed time. The hottest always is. */
#define SEARCHED_SHARE 0.05
#define MAX_SEARCHED 6

/* How many of a search's fastest variants are tried on the other launches, besides simpler ones. */
#define N_FASTEST 12

/* A smaller gain is within the error of timing with events. */
#define LEAST_GAIN_NS 300

/* The time to allow for starting a replayer again, and trying candidates in it. */
#define SWITCH_US 2000000

typedef struct
{
  WfReplay *source;
  WfVariant variant;
  gboolean is_pick; /* It won the confirmation of its source, and has passed the checks there. */
  double rating, time_ns;
  gboolean is_out;
} Candidate;

typedef struct
{
  WfReplays *replays;
  GArray *candidates;
  guint n_searched;
  WfCommonEdit result;
} Choice;

static WfReplay *
get_replay (const Choice *self, guint index)
{
  return self->replays->all->pdata[index];
}

static Candidate *
get_candidate (const Choice *self, guint index)
{
  return &g_array_index (self->candidates, Candidate, index);
}

static void
add_candidate (const Choice *self, WfReplay *source, const WfVariant *variant, gboolean is_pick)
{
  const Candidate candidate
      = { source, *variant, is_pick, wf_confirmation_rate_edit (&source->trials, variant) };

  g_array_append_val (self->candidates, candidate);
}

static void
add_candidates (const Choice *self, WfReplay *source)
{
  const WfVariant *pick = wf_confirmation_pick (&source->trials);
  g_autoptr (GPtrArray) finalists = wf_confirmation_dup_faster (&source->trials);
  double simplest = INFINITY;

  if (pick != NULL)
    add_candidate (self, source, pick, TRUE);
  for (guint i = 0; i < finalists->len && self->replays->all->len > 1; i++)
    {
      const double rating = wf_confirmation_rate_edit (&source->trials, finalists->pdata[i]);

      if (finalists->pdata[i] != pick && (i < N_FASTEST || rating < simplest))
        add_candidate (self, source, finalists->pdata[i], FALSE);
      simplest = fmin (simplest, rating);
    }
}

static gboolean
is_gpu_shared (const WfTrials *trials)
{
  return wf_trials_ask_original (trials, WF_REPLAY_WATCH, "").is_shared;
}

static void
search (Choice *self, WfReplay *replay)
{
  gboolean is_shared = is_gpu_shared (&replay->trials);

  replay->is_searched = TRUE;
  self->n_searched++;
  wf_search_run (&replay->trials);
  if (is_shared || is_gpu_shared (&replay->trials))
    wf_tuning_warn (replay->trials.tuning,
                    "Another process was using the GPU, so the times may mislead.");
  add_candidates (self, replay);
}

/* The searches share the time that is not needed for confirming. */
static void
search_hottest (Choice *self)
{
  const guint n_all = self->replays->all->len;
  const gint64 all_us = self->replays->deadline_us - g_get_monotonic_time ();
  gint64 reserve_us = (gint64)(n_all - 1) * 2 * SWITCH_US, end_us;
  double all_ns = 0;
  guint n_hot = 0;

  for (guint i = 0; i < n_all; i++)
    {
      all_ns += wf_replay_get_weight (get_replay (self, i));
      reserve_us += wf_confirmation_estimate_us (get_replay (self, i)->trials.tuning->program_ns);
    }
  while (n_hot < MIN (n_all, MAX_SEARCHED)
         && wf_replay_get_weight (get_replay (self, n_hot)) >= SEARCHED_SHARE * all_ns)
    n_hot++;
  end_us = self->replays->deadline_us - CLAMP (reserve_us, all_us / 8, all_us / 2);
  for (guint i = 0; i < n_all && (i < n_hot || self->n_searched == 0); i++)
    {
      WfReplay *replay = get_replay (self, i);
      const gint64 now_us = g_get_monotonic_time ();

      replay->trials.search_end_us = now_us + (end_us - now_us) / (i < n_hot ? n_hot - i : 1);
      if (wf_replays_switch (self->replays, replay))
        search (self, replay);
    }
  for (guint i = 0; i < n_all && self->candidates->len > 0; i++)
    get_replay (self, i)->trials.search_end_us = self->replays->deadline_us;
}

static void
rule_out (Choice *self, Candidate *candidate, const WfLaunch *obstacle)
{
  candidate->is_out = TRUE;
  if (self->result.obstacle == NULL && obstacle != candidate->source->trials.space.launch)
    self->result.obstacle = obstacle;
}

/* The variant that a @candidate makes of the active @replay, if it passes there. */
static WfVariant *
try_candidate (Choice *self, Candidate *candidate, WfReplay *replay)
{
  WfTrials *trials = &replay->trials;
  WfVariant carried, *variant = NULL;

  wf_trials_report (trials);
  if (wf_variant_carry (&candidate->variant, &candidate->source->trials.space, &trials->space,
                        &trials->constraints, &carried))
    variant = wf_search_measure (trials, carried);
  if (variant != NULL && variant->median_ns != WF_UNKNOWN)
    return variant;
  rule_out (self, candidate, trials->space.launch);
  return NULL;
}

static void
try_all (Choice *self, WfReplay *replay, gboolean counts_time)
{
  const WfVariant *original = &replay->trials.tuning->original;

  for (guint i = 0; i < self->candidates->len; i++)
    {
      Candidate *candidate = get_candidate (self, i);
      const WfVariant *variant = candidate->is_out ? NULL : try_candidate (self, candidate, replay);

      if (variant != NULL && counts_time)
        candidate->time_ns += wf_replay_get_weight (replay) * (double)variant->median_ns
                              / (double)MAX (original->median_ns, 1);
    }
}

/* Rules out what is not proved for the launches that have turned out not to replay. */
static void
check_scope (Choice *self)
{
  for (guint i = 0; i < self->candidates->len; i++)
    {
      Candidate *candidate = get_candidate (self, i);
      const WfTrials *source = &candidate->source->trials;
      const WfLaunch *obstacle = wf_scope_find_obstacle (self->replays->scope, &candidate->variant,
                                                         &source->space, &source->constraints);

      if (obstacle != NULL)
        rule_out (self, candidate, obstacle);
    }
}

/* With one search, its confirmation has already chosen. Otherwise the times are rough, so this
 * takes the smallest edit among those near the fastest. */
static Candidate *
choose (const Choice *self)
{
  Candidate *chosen = NULL;
  double least_ns = INFINITY;

  for (guint i = 0; i < self->candidates->len; i++)
    if (!get_candidate (self, i)->is_out)
      least_ns = fmin (least_ns, get_candidate (self, i)->time_ns);
  for (guint i = 0; i < self->candidates->len; i++)
    {
      Candidate *candidate = get_candidate (self, i);

      if (!candidate->is_out && candidate->is_pick && self->n_searched == 1)
        return candidate;
      if (!candidate->is_out && candidate->time_ns <= WF_LEAST_SPEEDUP * least_ns
          && (chosen == NULL || candidate->rating < chosen->rating))
        chosen = candidate;
    }
  return chosen;
}

/* Checks and times the @candidate in the replays that were searched, or in the others. A replay
 * that rules it out gets to see the rest, which spares them the same end one by one. */
static void
confirm (Choice *self, Candidate *candidate, gboolean in_searched)
{
  for (guint i = 0; i < self->replays->all->len && !candidate->is_out; i++)
    {
      WfReplay *replay = get_replay (self, i);
      WfVariant *variant;

      if (replay->is_searched != in_searched || !wf_replays_switch (self->replays, replay))
        continue;
      variant = try_candidate (self, candidate, replay);
      if (variant != NULL
          && ((candidate->is_pick && candidate->source == replay)
              || wf_confirmation_check (&replay->trials, variant))
          && wf_confirmation_time (&replay->trials, variant))
        replay->trials.tuning->best = *variant;
      else
        {
          rule_out (self, candidate, replay->trials.space.launch);
          try_all (self, replay, FALSE);
        }
    }
  check_scope (self);
}

/* Adds up the confirmed times, and returns whether they show a sure gain. */
static gboolean
add_up (Choice *self, gboolean only_searched)
{
  WfRatio after_ns = { 0 };
  double before_ns = 0;
  gboolean is_measurable = FALSE;

  self->result.evidence = WF_EVIDENCE_PROVED;
  for (guint i = 0; i < self->replays->all->len; i++)
    {
      const WfReplay *replay = get_replay (self, i);
      const WfTuning *tuning = replay->trials.tuning;
      const double weight = wf_replay_get_weight (replay);

      if (!wf_replay_has_baseline (replay) || (only_searched && !replay->is_searched))
        continue;
      before_ns += weight;
      after_ns.ratio += weight / tuning->speedup;
      after_ns.low += weight / tuning->speedup_low;
      after_ns.high += weight / tuning->speedup_high;
      is_measurable |= tuning->original.median_ns - tuning->best.median_ns >= LEAST_GAIN_NS;
      if (wf_constraints_get_evidence (&replay->trials.constraints, &tuning->original.dimensions,
                                       &tuning->best.dimensions)
          == WF_EVIDENCE_TESTED)
        self->result.evidence = WF_EVIDENCE_TESTED;
    }
  self->result.speedup = (WfRatio){ before_ns / after_ns.ratio, before_ns / after_ns.low,
                                    before_ns / after_ns.high };
  return is_measurable && self->result.speedup.low >= WF_LEAST_SPEEDUP;
}

/* A candidate that fails a check makes way for the next. One that is not surely faster does not,
 * because each further try would raise the chance of a win by luck. */
WfCommonEdit
wf_common_edit_find (WfReplays *replays)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  Choice self = { replays, candidates };
  Candidate *candidate;

  search_hottest (&self);
  check_scope (&self);
  for (guint i = replays->all->len; i-- > 0 && candidates->len > 0;)
    if (get_replay (&self, i)->is_searched && wf_replays_switch (replays, get_replay (&self, i)))
      try_all (&self, get_replay (&self, i), TRUE);
  while ((candidate = choose (&self)) != NULL)
    {
      confirm (&self, candidate, TRUE);
      if (!candidate->is_out && !add_up (&self, TRUE))
        break;
      confirm (&self, candidate, FALSE);
      if (candidate->is_out)
        continue;
      self.result.source = add_up (&self, FALSE) ? candidate->source : NULL;
      break;
    }
  return self.result;
}
