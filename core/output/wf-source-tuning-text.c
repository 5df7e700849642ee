#include "output/wf-row-text.h"

#include "output/wf-views.h"
#include "tune/source/wf-variant-trials.h"

#define MAX_KERNELS 12
#define MAX_ITEMS 5
#define MAX_NAME_CHARS 60
#define LEAST_PERCENT 1

static WfWord
format_ratio (double ratio)
{
  return wf_word_fixed (ratio, 2);
}

static void
append_kernels (GString *out, const WfSourceTuning *tuning, WfFormat format)
{
  g_autoptr (WfTable) table
      = wf_table_new ("Kernel", ">Share", ">Original", ">Patched", ">Gain", "Interval", NULL);
  guint n_shown = 0;

  WF_FOREACH (const WfMeasuredGain, gain, tuning->kernels)
    {
      const double percent
          = 100.0 * (double)gain->original_ns / (double)MAX (tuning->program.original_ns, 1);
      g_autofree char *name
          = wf_text_dup_line (gain->name != NULL ? gain->name : "", MAX_NAME_CHARS);

      if (!gain->is_changed && (percent < LEAST_PERCENT || n_shown >= MAX_KERNELS))
        continue;
      n_shown++;
      wf_table_add (table, name);
      wf_table_add_share (table, percent);
      wf_table_add (table, wf_word_duration (gain->original_ns).text);
      wf_table_add (table, gain->patched_ns >= 0 ? wf_word_duration (gain->patched_ns).text : "");
      if (gain->is_changed)
        {
          wf_table_add_printf (table, "%s×", format_ratio (gain->speedup.ratio).text);
          wf_table_add_printf (table, "%s to %s", format_ratio (gain->speedup.low).text,
                               format_ratio (gain->speedup.high).text);
          continue;
        }
      wf_table_add (table, gain->patched_ns >= 0 ? "unchanged" : "");
      wf_table_add (table, "");
    }
  g_string_append_c (out, '\n');
  wf_export_table (out, table, format);
}

/* Takes @text. The heading is written once, before the first item. */
static void
append_item (GString *out, const char **heading, char *text, WfFormat format)
{
  if (*heading != NULL)
    {
      g_string_append_c (out, '\n');
      wf_export_paragraph (out, "", g_steal_pointer (heading), format);
    }
  wf_finding_append (out, &(WfFinding){ WF_RULE_NOTE, WF_FINDING_NOTE, .text = text }, format);
  g_free (text);
}

static void
append_changes (GString *out, const WfSourcePatch *patch, gboolean are_left_out, WfFormat format)
{
  const char *heading = are_left_out ? "Not in the patch:" : "The patch:";

  WF_FOREACH (const WfPatchItem, item, patch->items)
    if ((item->reason != NULL) == are_left_out)
      append_item (out, &heading, wf_patch_item_dup_text (item), format);
}

/* These are the ones that a tuning by hand might have taken. */
static void
append_refusals (GString *out, const WfSourceTuning *tuning, WfFormat format)
{
  const char *heading = "Faster, but refused:";
  guint n_shown = 0;

  WF_FOREACH (const WfBuiltVariant, variant, tuning->variants)
    if (variant->detail != NULL && variant->speedup >= WF_LEAST_STEP && n_shown++ < MAX_ITEMS)
      append_item (out, &heading,
                   g_strdup_printf ("%s, %s×: %s.", variant->change,
                                    format_ratio (variant->speedup).text, variant->detail),
                   format);
}

static void
append_notes (GString *out, const WfSourceTuning *tuning, WfFormat format)
{
  const char *heading = "In replay:";
  guint n_shown = 0;

  WF_FOREACH (const WfMeasuredGain, gain, tuning->kernels)
    if (gain->note != NULL && !gain->is_changed && n_shown++ < MAX_ITEMS)
      append_item (out, &heading, g_strdup_printf ("%s: %s", gain->name, gain->note), format);
}

void
wf_source_tuning_append_text (GString *out, const WfSourceTuning *tuning, WfFormat format)
{
  g_autofree char *effort = g_strdup_printf (
      "It took %s and %s, in %s.%s", WF_PLURAL (tuning->n_builds, "build"),
      WF_PLURAL (tuning->n_runs, "run"),
      wf_word_duration ((gint64)(CLAMP (tuning->seconds, 0, 1e9) * 1e9)).text,
      tuning->was_cut_short ? " The search ran out of time: a larger budget lets it go on." : "");

  wf_export_paragraph (out, "", tuning->patch->summary, format);
  append_kernels (out, tuning, format);
  append_changes (out, tuning->patch, FALSE, format);
  append_changes (out, tuning->patch, TRUE, format);
  append_refusals (out, tuning, format);
  append_notes (out, tuning, format);
  g_string_append_c (out, '\n');
  wf_export_paragraph (out, "", effort, format);
}
