#include "tune/source/wf-run-check.h"

#include "base/wf-limits.h"
#include "replay/wf-closeness.h"
#include "toolchain/wf-scratch.h"

#include <math.h>
#include <string.h>

#define N_REPEATS 2

/* A number, with its unit if it is a time, since a program may choose that by the number. */
#define NUMBER "(?i)[-+]?(0x[0-9a-f]+|\\.?\\d[\\d.,]*(e[-+]?\\d+)?)( ?[num]?s\\b)?"

/* Times and block sizes differ between builds, but a PASS must not become a FAIL. */
static char *
dup_words (const GString *output)
{
  g_autoptr (GRegex) number = g_regex_new (NUMBER "|[ \\t]", G_REGEX_RAW, 0, NULL);

  return g_regex_replace_literal (number, output->str, -1, 0, "", 0, NULL);
}

/* The first line of @output whose words differ from the original's, or NULL. */
static char *
dup_other_line (const char *original, const GString *output)
{
  g_autofree char *words = dup_words (output);
  const char *line = output->str;
  gsize i = 0;

  for (; words[i] == original[i] && words[i] != '\0'; i++)
    if (words[i] == '\n')
      line = strchr (line, '\n') + 1;
  return words[i] != original[i] ? g_strndup (line, strcspn (line, "\n")) : NULL;
}

static gboolean
check_words (const WfRunCheck *self, const WfProgramRun *run, WfSourceVariant *variant)
{
  g_autofree char *line = self->words != NULL ? dup_other_line (self->words, run->output) : NULL;
  g_autofree char *shown = line != NULL ? wf_text_dup_line (line, WF_SHOWN_NAME_CHARS) : NULL;

  if (shown == NULL)
    return TRUE;
  return *shown != '\0'
             ? wf_source_variant_fail (variant, WF_VARIANT_DIFFERS, "it prints “%s”", shown)
             : wf_source_variant_fail (variant, WF_VARIANT_DIFFERS, "it prints other lines");
}

static gboolean
check_ending (const WfRunCheck *self, const WfProgramRun *run, WfSourceVariant *variant)
{
  if (run->ending == NULL)
    return wf_source_variant_fail (variant, WF_VARIANT_TIMED_OUT, "it did not finish");
  if (run->has_refusals)
    return wf_source_variant_fail (variant, WF_VARIANT_REFUSED, "the driver refused a launch");
  if (!g_str_equal (run->ending, self->original->ending))
    return wf_source_variant_fail (variant, WF_VARIANT_FAULTED, "it %s", run->ending);
  return run->is_whole
         || wf_source_variant_fail (variant, WF_VARIANT_FAULTED,
                                    "a kernel faulted, or was not traced to its end");
}

static gboolean
check_copies (const WfCopiesComparison *copies, WfSourceVariant *variant)
{
  variant->sets_problem = copies->match == WF_COPIES_RESIZED;
  if (copies->match == WF_COPIES_MATCH)
    {
      variant->result
          = MAX (variant->result, copies->difference > 0 ? WF_VARIANT_CLOSE : WF_VARIANT_IDENTICAL);
      return TRUE;
    }
  if (copies->match == WF_COPIES_DIFFER && isfinite (copies->difference))
    return wf_source_variant_fail (
        variant, WF_VARIANT_DIFFERS,
        "the floats that it copies back differ by %.0e" WF_TOLERANCE_HINT, copies->difference);
  return wf_source_variant_fail (variant, WF_VARIANT_DIFFERS, "%s",
                                 copies->match == WF_COPIES_DIFFER ? "it copies back other results"
                                 : copies->match == WF_COPIES_RESIZED
                                     ? "it copies back another amount of data"
                                     : "the disk has no room for what it copies back");
}

static gboolean
compare (const WfRunCheck *self, WfProgramRun *run, WfSourceVariant *variant,
         gboolean *out_is_aligned, WfCopiesComparison *out_copies)
{
  g_autofree char *other_launches = NULL;

  if (!check_ending (self, run, variant))
    return FALSE;
  other_launches = wf_program_run_align (run, self->original);
  variant->sets_problem = other_launches != NULL;
  if (other_launches != NULL)
    return wf_source_variant_fail (variant, WF_VARIANT_DIFFERS, "%s", other_launches);
  *out_is_aligned = TRUE;
  *out_copies = wf_host_copies_compare (run->folder, self->original->folder, &self->tolerance);
  return check_copies (out_copies, variant) && check_words (self, run, variant);
}

gboolean
wf_run_check_compare (const WfRunCheck *self, WfProgramRun *run, WfSourceVariant *variant,
                      gboolean *out_is_aligned)
{
  WfCopiesComparison copies = { 0 };
  gboolean passes;

  *out_is_aligned = FALSE;
  variant->is_tried = TRUE;
  passes = compare (self, run, variant, out_is_aligned, &copies);
  /* Nothing needs its copies any more, and they may be large. */
  if (run->board == NULL)
    wf_folder_remove (run->folder);
  return passes;
}

static char *
dup_obstacle (const WfProgramRun *original)
{
  if (original->has_refusals)
    return g_strdup (
        "The driver refused a launch of the original, so its results cannot be trusted.");
  if (!original->is_whole)
    return g_strdup (
        "The original was not traced to its end, so there is nothing whole to compare.");
  return NULL;
}

char *
wf_run_check_init (WfRunCheck *self, WfProgramRunner *runner, const WfWorktree *worktree,
                   const WfProgramRun *original, GError **error)
{
  g_autoptr (WfSourceVariant) repeat = wf_source_variant_new (NULL);
  g_autofree char *words = NULL;
  char *obstacle = dup_obstacle (original);
  double difference = 0;

  *self = (WfRunCheck){ original,
                        { original->floats, runner->job->tuner.options->tolerance,
                          WF_MAX_OWN_DIFFERENCE, g_hash_table_new (NULL, NULL), TRUE } };
  for (int i = 0; i < N_REPEATS && obstacle == NULL; i++)
    {
      g_autoptr (WfProgramRun) run = wf_program_runner_run (runner, worktree, NULL, error);
      g_autofree char *own = run != NULL ? dup_words (run->output) : NULL;
      WfCopiesComparison copies = { 0 };
      gboolean is_aligned;

      if (run == NULL)
        return NULL;
      if (!compare (self, run, repeat, &is_aligned, &copies))
        return g_strdup_printf (
            "The original differs from itself: in another run, %s. So no variant can be "
            "judged by it.",
            repeat->detail);
      wf_program_run_merge_times (original, run);
      difference = fmax (difference, copies.difference);
      self->copied_bytes = copies.n_bytes;
      if (i == 0)
        words = g_steal_pointer (&own);
      else if (g_strcmp0 (own, words) != 0)
        g_clear_pointer (&words, g_free);
    }
  self->words = g_steal_pointer (&words);
  self->tolerance.where_varied = wf_closeness_allow_for (difference);
  self->tolerance.learns = FALSE;
  return obstacle;
}

void
wf_run_check_clear (WfRunCheck *self)
{
  g_clear_pointer (&self->tolerance.varied_sizes, g_hash_table_unref);
  g_clear_pointer (&self->words, g_free);
}
