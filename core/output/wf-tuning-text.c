#include "output/wf-row-text.h"

#include "base/wf-numbers.h"
#include "output/wf-views.h"

#include "advice/wf-tuning-findings.h"
#include "advice/wf-variant-text.h"

#include <string.h>

/* A row with a tuning, and the time of all its kernel's launches. */
typedef struct
{
  const WfRow *row;
  WfTiming timing;
} Tuned;

static int
compare_times (gconstpointer first, gconstpointer second)
{
  const gint64 a = ((const Tuned *)first)->timing.time_ns,
               b = ((const Tuned *)second)->timing.time_ns;

  return WF_COMPARE (b, a);
}

static GArray *
dup_tuned (const WfReport *report)
{
  GArray *all = g_array_new (FALSE, FALSE, sizeof (Tuned));

  WF_FOREACH (const WfKernel, kernel, report->kernels)
    for (guint j = 0; j < kernel->n_rows; j++)
      if (kernel->rows[j]->launch->tuning != NULL)
        g_array_append_vals (all, (&(Tuned){ kernel->rows[j], kernel->timing }), 1);
  g_array_sort (all, compare_times);
  return all;
}

static void
add_duration (WfTable *table, gint64 ns)
{
  wf_table_add (table, ns > 0 ? wf_word_duration (ns).text : NULL);
}

static void
add_line (WfTable *table, const Tuned *tuned)
{
  const WfRow *row = tuned->row;
  const WfTuning *tuning = row->launch->tuning;
  const gboolean is_faster = tuning->outcome == WF_TUNING_FASTER;
  g_autofree char *label = wf_row_dup_short_label (row);
  g_autofree char *clause = wf_tuning_dup_no_gain_clause (tuning);
  g_autofree char *change = is_faster ? wf_variant_dup_change (&tuning->best, &tuning->original)
                                      : g_strconcat (clause != NULL ? "none" : "", clause, NULL);

  wf_table_add (table, label);
  wf_table_add_share (table, tuned->timing.time_percent);
  add_duration (table, tuning->program_ns);
  add_duration (table, tuning->original.median_ns);
  add_duration (table, is_faster ? tuning->best.median_ns : WF_UNKNOWN);
  wf_table_add (table, wf_tuning_format_gain (tuning).text);
  wf_table_add (table, is_faster ? wf_evidence_get_key (tuning->evidence) : "");
  wf_table_add (table, change);
}

static void
append_sentence (GString *out, const char *text, WfFormat format)
{
  g_string_append_c (out, '\n');
  wf_export_paragraph (out, "", text, format);
}

static void
append_total (GString *out, const WfReport *report, WfFormat format)
{
  g_autofree char *gain = wf_program_gain_dup_text (wf_program_gain_find (report->launches));
  g_autofree char *text = NULL;

  if (gain == NULL)
    return;
  text = g_strconcat (gain,
                      " To confirm that, make the edits, trace it again and compare the two "
                      "with “warpfit diff”.",
                      NULL);
  append_sentence (out, text, format);
}

/* It is indented rather than fenced, because a kernel's name could close a Markdown fence early. */
void
wf_code_append_indented (GString *out, const char *code)
{
  g_autofree char *text = g_strchomp (g_strdup (code));
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      const gsize indent = strspn (lines[i], " ");
      g_autofree char *line = wf_text_dup_line (lines[i] + indent, G_MAXINT);

      g_string_append_printf (out, "%s    %*s%s\n", i == 0 ? "\n" : "", (int)indent, "", line);
    }
}

/* The instances of a template share their edit, which is printed for the first. @edits holds those
 * so far, and the row of each. */
static void
append_answer (GString *out, const WfReport *report, const WfRow *row, GHashTable *edits,
               WfFormat format)
{
  const WfTuning *tuning = row->launch->tuning;
  g_autofree char *edit = wf_patch_dup_text (tuning->patch);
  const WfRow *first = edit != NULL ? g_hash_table_lookup (edits, edit) : NULL;
  g_autofree char *label = wf_row_dup_short_label (row);
  g_autofree char *first_label = first != NULL ? wf_row_dup_short_label (first) : NULL;
  g_autofree char *reason = wf_tuning_dup_answer (tuning, report->remedies);
  g_autoptr (GArray) findings = wf_tuning_dup_findings (tuning, report->remedies, TRUE);
  g_autoptr (GString) text = g_string_new (label);

  g_string_append_printf (text, "%s: %s",
                          tuning->outcome == WF_TUNING_NOT_TUNED ? " was not tuned" : "", reason);
  if (first != NULL)
    g_string_append_printf (text, " Its edit is that of %s.", first_label);
  append_sentence (out, text->str, format);
  WF_FOREACH (const WfFinding, finding, findings)
    wf_finding_append (out, finding, format);
  if (edit == NULL || first != NULL)
    return;
  wf_code_append_indented (out, edit);
  g_hash_table_insert (edits, g_steal_pointer (&edit), (gpointer)row);
}

void
wf_tunings_append_text (GString *out, const WfReport *report, WfFormat format)
{
  g_autoptr (GArray) rows = dup_tuned (report);
  g_autoptr (GHashTable) edits = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (WfTable) table = wf_table_new ("Kernel", ">Share", ">In program", ">Replayed",
                                            ">Tuned", ">Gain", "Evidence", "Change", NULL);

  if (rows->len == 0)
    return;
  WF_FOREACH (const Tuned, tuned, rows)
    add_line (table, tuned);
  g_string_append (out, out->len > 0 ? "\n" : "");
  wf_export_table (out, table, format);
  append_total (out, report, format);
  WF_FOREACH (const Tuned, tuned, rows)
    append_answer (out, report, tuned->row, edits, format);
}
