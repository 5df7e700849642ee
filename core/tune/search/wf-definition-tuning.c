#include "tune/search/wf-definition-tuning.h"

#include "tune/metrics/wf-measuring.h"
#include "tune/search/wf-baseline.h"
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
  WfTrials *source;
  WfVariant variant;
  gboolean is_pick; /* It won the confirmation of its source, and has passed the checks there. */
  double rating, time_ns;
  gboolean is_out;
} Candidate;

typedef struct
{
  WfDefinitionTuning *tuning;
  WfTrials *active; /* Only one launch has the GPU at a time. */
  GArray *candidates;
  guint n_searched;
} Choice;

static WfTrials *
get_trials (const Choice *self, guint index)
{
  return self->tuning->all->pdata[index];
}

/* Gives the GPU to @trials, and prepares them the first time. Returns whether they can replay. */
static gboolean
activate (Choice *self, WfTrials *trials)
{
  if (!trials->launch->is_replayed)
    return FALSE;
  if (self->active != NULL && self->active != trials)
    wf_replay_client_disconnect (self->active->client);
  self->active = trials;
  if (!trials->is_prepared)
    trials->launch->is_replayed = wf_baseline_establish (trials);
  trials->is_prepared = TRUE;
  return trials->launch->is_replayed;
}

static void
add_candidate (const Choice *self, WfTrials *source, const WfVariant *variant, gboolean is_pick)
{
  const Candidate candidate
      = { source, *variant, is_pick, wf_confirmation_rate_edit (source, variant) };

  g_array_append_val (self->candidates, candidate);
}

static void
add_candidates (const Choice *self, WfTrials *source)
{
  const WfVariant *pick = wf_confirmation_pick (source);
  g_autoptr (GPtrArray) faster = wf_confirmation_dup_faster (source);
  double simplest = INFINITY;

  if (pick != NULL)
    add_candidate (self, source, pick, TRUE);
  for (guint i = 0; i < faster->len && self->tuning->all->len > 1; i++)
    {
      const double rating = wf_confirmation_rate_edit (source, faster->pdata[i]);

      if (faster->pdata[i] != pick && (i < N_FASTEST || rating < simplest))
        add_candidate (self, source, faster->pdata[i], FALSE);
      simplest = fmin (simplest, rating);
    }
}

static gboolean
is_gpu_shared (const WfTrials *trials)
{
  return wf_trials_ask_original (trials, WF_REPLAY_WATCH, "").is_shared;
}

static void
search (Choice *self, WfTrials *trials)
{
  gboolean is_shared = is_gpu_shared (trials);

  trials->is_searched = TRUE;
  self->n_searched++;
  wf_measuring_run (trials);
  wf_search_run (trials);
  if (is_shared || is_gpu_shared (trials))
    wf_tuning_warn (trials->tuning, WF_REASON (WF_REASON_SHARED_GPU));
  add_candidates (self, trials);
}

/* The searches share the time that is not needed for confirming. */
static void
search_hottest (Choice *self)
{
  const guint n_all = self->tuning->all->len;
  const gint64 all_us = self->tuning->deadline_us - g_get_monotonic_time ();
  gint64 reserve_us = (gint64)(n_all - 1) * 2 * SWITCH_US, end_us;
  double all_ns = 0;
  guint n_hot = 0;

  for (guint i = 0; i < n_all; i++)
    {
      all_ns += wf_trials_get_weight (get_trials (self, i));
      reserve_us += wf_confirmation_estimate_us (get_trials (self, i)->tuning->program_ns);
    }
  while (n_hot < MIN (n_all, MAX_SEARCHED)
         && wf_trials_get_weight (get_trials (self, n_hot)) >= SEARCHED_SHARE * all_ns)
    n_hot++;
  end_us = self->tuning->deadline_us - CLAMP (reserve_us, all_us / 8, all_us / 2);
  for (guint i = 0; i < n_all && (i < n_hot || self->n_searched == 0); i++)
    {
      WfTrials *trials = get_trials (self, i);
      const gint64 now_us = g_get_monotonic_time ();

      trials->search_end_us = now_us + (end_us - now_us) / (i < n_hot ? n_hot - i : 1);
      if (activate (self, trials))
        search (self, trials);
    }
  for (guint i = 0; i < n_all && self->candidates->len > 0; i++)
    get_trials (self, i)->search_end_us = self->tuning->deadline_us;
}

static void
rule_out (Choice *self, Candidate *candidate, const WfLaunch *obstacle)
{
  candidate->is_out = TRUE;
  if (self->tuning->obstacle == NULL && obstacle != candidate->source->space.launch)
    self->tuning->obstacle = obstacle;
}

/* The variant that a @candidate makes of the active @trials, if it passes there. */
static WfVariant *
try_candidate (Choice *self, Candidate *candidate, WfTrials *trials)
{
  WfVariant carried, *variant = NULL;

  wf_trials_report (trials);
  if (wf_variant_carry (&candidate->variant, &candidate->source->space, &trials->space,
                        &trials->constraints, &carried))
    variant = wf_search_measure (trials, carried);
  if (variant != NULL && variant->median_ns != WF_UNKNOWN)
    return variant;
  rule_out (self, candidate, trials->space.launch);
  return NULL;
}

static void
try_all (Choice *self, WfTrials *trials, gboolean counts_time)
{
  const WfVariant *original = &trials->tuning->original;

  WF_FOREACH (Candidate, candidate, self->candidates)
    {
      const WfVariant *variant = candidate->is_out ? NULL : try_candidate (self, candidate, trials);

      if (variant != NULL && counts_time)
        candidate->time_ns += wf_trials_get_weight (trials) * (double)variant->median_ns
                              / (double)MAX (original->median_ns, 1);
    }
}

/* Rules out what is not proved for the launches that have turned out not to replay. */
static void
check_scope (Choice *self)
{
  WF_FOREACH (Candidate, candidate, self->candidates)
    {
      const WfTrials *source = candidate->source;
      const WfLaunch *obstacle = wf_scope_find_obstacle (self->tuning->scope, &candidate->variant,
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

  WF_FOREACH (const Candidate, candidate, self->candidates)
    if (!candidate->is_out)
      least_ns = fmin (least_ns, candidate->time_ns);
  WF_FOREACH (Candidate, candidate, self->candidates)
    {
      if (!candidate->is_out && candidate->is_pick && self->n_searched == 1)
        return candidate;
      if (!candidate->is_out && candidate->time_ns <= WF_LEAST_SPEEDUP * least_ns
          && (chosen == NULL || candidate->rating < chosen->rating))
        chosen = candidate;
    }
  return chosen;
}

/* That launch's tuning is the one to be shown for its instance. */
static gboolean
is_hottest_of_its_kernel (const Choice *self, guint index)
{
  const char *name = get_trials (self, index)->space.launch->build.name;

  for (guint i = 0; i < index; i++)
    if (get_trials (self, i)->space.launch->build.name == name
        && wf_trials_have_baseline (get_trials (self, i)))
      return FALSE;
  return TRUE;
}

/* Checks and times the @candidate in the replays that were searched, or in the others. A replay
 * that rules it out gets to see the rest, which spares them the same end one by one. */
static void
confirm (Choice *self, Candidate *candidate, gboolean in_searched)
{
  for (guint i = 0; i < self->tuning->all->len && !candidate->is_out; i++)
    {
      WfTrials *trials = get_trials (self, i);
      WfVariant *variant;

      if (trials->is_searched != in_searched || !activate (self, trials))
        continue;
      if (is_hottest_of_its_kernel (self, i))
        wf_measuring_run (trials);
      variant = try_candidate (self, candidate, trials);
      if (variant != NULL
          && ((candidate->is_pick && candidate->source == trials)
              || wf_confirmation_check (trials, variant))
          && wf_confirmation_time (trials, variant))
        trials->tuning->best = *variant;
      else
        {
          rule_out (self, candidate, trials->space.launch);
          try_all (self, trials, FALSE);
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

  self->tuning->evidence = WF_EVIDENCE_PROVED;
  WF_FOREACH_PTR (const WfTrials, trials, self->tuning->all)
    {
      const WfTuning *tuning = trials->tuning;
      const double weight = wf_trials_get_weight (trials);

      if (!wf_trials_have_baseline (trials) || (only_searched && !trials->is_searched))
        continue;
      before_ns += weight;
      after_ns.ratio += weight / tuning->speedup;
      after_ns.low += weight / tuning->speedup_low;
      after_ns.high += weight / tuning->speedup_high;
      is_measurable |= tuning->original.median_ns - tuning->best.median_ns >= LEAST_GAIN_NS;
      if (wf_constraints_get_evidence (&trials->constraints, &tuning->original.dimensions,
                                       &tuning->best.dimensions)
          == WF_EVIDENCE_TESTED)
        self->tuning->evidence = WF_EVIDENCE_TESTED;
    }
  self->tuning->speedup = (WfRatio){ before_ns / after_ns.ratio, before_ns / after_ns.low,
                                     before_ns / after_ns.high };
  return is_measurable && self->tuning->speedup.low >= WF_LEAST_SPEEDUP;
}

/* A candidate that fails a check makes way for the next. One that is not surely faster does not,
 * because each further try would raise the chance of a win by luck. */
void
wf_definition_tuning_run (WfDefinitionTuning *tuning)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  Choice self = { tuning, NULL, candidates };
  Candidate *candidate;

  search_hottest (&self);
  check_scope (&self);
  for (guint i = tuning->all->len; i-- > 0 && candidates->len > 0;)
    if (get_trials (&self, i)->is_searched && activate (&self, get_trials (&self, i)))
      try_all (&self, get_trials (&self, i), TRUE);
  while ((candidate = choose (&self)) != NULL)
    {
      confirm (&self, candidate, TRUE);
      if (!candidate->is_out && !add_up (&self, TRUE))
        break;
      confirm (&self, candidate, FALSE);
      if (candidate->is_out)
        continue;
      tuning->source = add_up (&self, FALSE) ? candidate->source : NULL;
      break;
    }
}
