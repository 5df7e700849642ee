#include "tune/search/wf-conclusion.h"

#include "tune/search/wf-confirmation.h"
#include "tune/search/wf-tuned-edit.h"

#include <math.h>

static guint
count_baselines (const WfReplays *replays)
{
  guint n = 0;

  for (guint i = 0; i < replays->all->len; i++)
    n += wf_replay_has_baseline (replays->all->pdata[i]);
  return n;
}

/* The time that the edit saves in all the replayed launches of the kernel called @name. */
static double
find_saved_ns (const WfReplays *replays, const char *name)
{
  double ns = 0;

  for (guint i = 0; i < replays->all->len; i++)
    {
      const WfReplay *replay = replays->all->pdata[i];

      if (wf_replay_has_baseline (replay) && replay->trials.space.launch->build.name == name)
        ns += wf_replay_get_weight (replay) * (1 - 1 / replay->trials.tuning->speedup);
    }
  return ns;
}

/* The edit is one text, so its grid is rounded up for every launch if it must be for one. */
static void
share_grid_rule (const WfReplays *replays)
{
  gboolean rounds_up = FALSE;

  for (guint i = 0; i < replays->all->len; i++)
    {
      const WfReplay *replay = replays->all->pdata[i];

      rounds_up |= wf_replay_has_baseline (replay)
                   && replay->trials.tuning->best.dimensions.rule == WF_GRID_ROUNDED_UP;
    }
  for (guint i = 0; i < replays->all->len && rounds_up; i++)
    ((const WfReplay *)replays->all->pdata[i])->trials.tuning->best.dimensions.rule
        = WF_GRID_ROUNDED_UP;
}

static void
note_scope (const WfReplays *replays, const WfCommonEdit *edit, WfTuning *tuning)
{
  const guint n_replayed = count_baselines (replays), n_others = replays->scope->len - n_replayed;

  if (n_replayed > 1)
    wf_tuning_note (
        tuning, "The edit was checked on %s, which together are %s× as fast (%s to %s).",
        WF_PLURAL (n_replayed, "launch configuration"), wf_word_fixed (edit->speedup.ratio, 2).text,
        wf_word_fixed (edit->speedup.low, 2).text, wf_word_fixed (edit->speedup.high, 2).text);
  if (n_others > 0)
    wf_tuning_note (tuning, "The edit is proved for %s, but was not timed there.",
                    WF_PLURAL (n_others, "other launch configuration"));
}

static void
conclude_faster (const WfReplays *replays, const WfCommonEdit *edit, const WfTrials *trials)
{
  WfTuning *tuning = trials->tuning;
  const WfTrials *source = &edit->source->trials;
  g_autofree char *output = tuning->best.result == WF_VARIANT_IDENTICAL
                                ? g_strdup ("identical output")
                                : g_strdup_printf ("output within %.0e", tuning->tolerance);

  tuning->evidence = edit->evidence;
  tuning->saved_ns = find_saved_ns (replays, trials->space.launch->build.name);
  tuning->edit = wf_tuned_edit_dup (source->space.launch, source->tuning, replays->scope);
  wf_tuning_conclude (
      tuning, WF_TUNING_FASTER, "%s to %s in replay, %s× as fast (%s to %s), with %s. %s",
      wf_word_duration (tuning->original.median_ns).text,
      wf_word_duration (tuning->best.median_ns).text, wf_word_fixed (tuning->speedup, 2).text,
      wf_word_fixed (tuning->speedup_low, 2).text, wf_word_fixed (tuning->speedup_high, 2).text,
      output, wf_evidence_get_sentence (tuning->evidence));
  note_scope (replays, edit, tuning);
  if (trials->is_unsteady)
    wf_tuning_note (tuning, "The memory that it touches changes from run to run, so that could not "
                            "be compared.");
  if (wf_variant_is_rebuilt (&tuning->best))
    wf_tuning_note (
        tuning,
        "It was timed with %d registers. nvcc may end with another number, so confirm the gain.",
        tuning->best.registers);
}

static void
conclude_no_gain (const WfReplays *replays, const WfCommonEdit *edit, const WfTrials *trials)
{
  WfTuning *tuning = trials->tuning;
  const guint n_replayed = count_baselines (replays);
  g_autofree char *failures = NULL;
  g_autofree char *scope
      = g_strdup_printf (" for its %s together", WF_PLURAL (n_replayed, "launch configuration"));
  g_autofree char *obstacle = edit->obstacle != NULL && edit->obstacle != trials->space.launch
                                  ? wf_launch_dup_phrase (edit->obstacle, trials->space.launch)
                                  : NULL;
  guint n_failed = 0;

  for (guint i = 0; i < tuning->variants->len; i++)
    n_failed += !wf_variant_result_passes (g_array_index (tuning->variants, WfVariant, i).result);
  failures = g_strdup_printf (" (%u failed a check)", n_failed);
  tuning->speedup = tuning->speedup_low = tuning->speedup_high = 1;
  if (tuning->variants->len == 0)
    wf_tuning_conclude (tuning, WF_TUNING_NO_GAIN, "There was nothing to change.");
  else
    wf_tuning_conclude (tuning, WF_TUNING_NO_GAIN, "Of %s%s, none was surely %s faster%s.",
                        WF_PLURAL (tuning->variants->len, "variant"), n_failed > 0 ? failures : "",
                        WF_PERCENT (100 * (WF_LEAST_SPEEDUP - 1)), n_replayed > 1 ? scope : "");
  if (obstacle != NULL)
    wf_tuning_note (tuning,
                    "A variant that was faster here would also reach %s, and could not be shown to "
                    "be right for that.",
                    obstacle);
}

static void
conclude (const WfReplays *replays, const WfCommonEdit *edit, const WfReplay *replay,
          const char *stop)
{
  WfTuning *tuning = replay->trials.tuning;

  if (wf_replay_has_baseline (replay) && edit->source != NULL)
    {
      conclude_faster (replays, edit, &replay->trials);
      return;
    }
  if (!wf_replay_has_baseline (replay))
    tuning->original = (WfVariant){ 0 };
  tuning->best = tuning->original;
  tuning->speedup = tuning->speedup_low = tuning->speedup_high = NAN;
  tuning->rounds = WF_UNKNOWN;
  if (stop != NULL
      && (!replay->is_prepared || replay->launch->is_replayed
          || wf_replay_client_has_stopped (replay->trials.client)))
    wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, "%s", stop);
  else if (wf_replay_has_baseline (replay))
    conclude_no_gain (replays, edit, &replay->trials);
  else if (!replay->is_prepared)
    wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED,
                        "One edit must serve all the instances of its template, and those that "
                        "take more time gain from none.");
}

void
wf_replays_conclude (const WfReplays *replays, const WfCommonEdit *edit, const char *stop)
{
  if (edit->source != NULL)
    share_grid_rule (replays);
  for (guint i = 0; i < replays->all->len; i++)
    conclude (replays, edit, replays->all->pdata[i], stop);
}
