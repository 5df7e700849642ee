#include "advice/wf-tuning-findings.h"

#include "advice/wf-variant-text.h"

#include <math.h>

/* Takes a @sentence about the original launch, and says so if there is another. */
static char *
qualify (const WfTuning *self, char *sentence)
{
  g_autofree char *text = sentence;

  if (text == NULL || self->outcome != WF_TUNING_FASTER)
    return g_steal_pointer (&text);
  if (g_ascii_islower (text[*text != '\0']))
    *text = g_ascii_tolower (*text);
  return g_strconcat ("Without the edit, ", text, NULL);
}

char *
wf_tuning_dup_answer (const WfTuning *self, const WfRemedies *remedies)
{
  g_autofree char *reason = wf_reason_dup_text (&self->reason);
  g_autofree char *outcome
      = wf_remedies_dup_text (remedies, self->remedy, reason != NULL ? reason : "");
  g_autofree char *diagnosis = qualify (self, wf_reason_dup_text (&self->diagnosis));

  return g_strjoin (" ", outcome, diagnosis, NULL);
}

char *
wf_tuning_dup_no_gain_clause (const WfTuning *self)
{
  if (self->outcome != WF_TUNING_NO_GAIN)
    return NULL;
  if (self->near_miss.tolerance > 0)
    return g_strdup_printf (", but %s× with a tolerance of %.0e",
                            wf_word_fixed (self->near_miss.speedup, 2).text,
                            self->near_miss.tolerance);
  return self->bottleneck > WF_BOTTLENECK_UNKNOWN
             ? g_strconcat (": held back by ", wf_bottleneck_get_label (self->bottleneck), NULL)
             : NULL;
}

static char *
dup_trend (const WfTuning *self)
{
  const WfMetrics *metrics = &self->metrics;
  const WfCurvePoint *first = metrics->curve, *knee = &metrics->curve[metrics->knee];
  GString *text;

  if (metrics->trend == WF_TREND_UNKNOWN)
    return NULL;
  if (metrics->trend != WF_TREND_FLAT)
    return g_strdup_printf ("Its speed is %s at %s per SM, %s occupancy.",
                            metrics->trend == WF_TREND_RISING ? "still rising" : "levelling off",
                            WF_PLURAL (first->blocks, "block"),
                            WF_PERCENT (first->occupancy_percent));
  text = g_string_new (NULL);
  g_string_printf (text, "It is %sas fast at %s occupancy as at %s",
                   wf_metrics_find_faster_point (metrics) != NULL ? "at least " : "",
                   WF_PERCENT (knee->occupancy_percent), WF_PERCENT (first->occupancy_percent));
  if (wf_tuning_get_affordable_registers (self) > 0)
    g_string_append_printf (text, ", so it can afford %d registers", metrics->affordable_registers);
  return g_string_free (g_string_append_c (text, '.'), FALSE);
}

/* Whether the diagnosis already says that the speed is rising. */
static gboolean
has_told_trend (const WfTuning *self)
{
  return self->metrics.trend == WF_TREND_RISING
         && (self->bottleneck == WF_BOTTLENECK_OCCUPANCY
             || self->bottleneck == WF_BOTTLENECK_LATENCY
             || self->bottleneck == WF_BOTTLENECK_LAST_WAVE);
}

/* Adds a sentence with the time at each point. Without one before it, it has to say what the
 * percentages are. */
static void
append_points (GString *text, const WfMetrics *metrics)
{
  const gboolean is_alone = text->len == 0;

  g_string_append (text, is_alone ? "It takes " : " It takes ");
  for (guint i = 0; i < metrics->n_points; i++)
    g_string_append_printf (
        text, "%s at %s%s%s", wf_word_duration (metrics->curve[i].median_ns).text,
        WF_PERCENT (metrics->curve[i].occupancy_percent), is_alone && i == 0 ? " occupancy" : "",
        i + 1 < metrics->n_points ? ", " : ".");
}

static char *
dup_curve (const WfTuning *self, gboolean lists_points)
{
  g_autofree char *trend = has_told_trend (self) ? NULL : dup_trend (self);
  GString *text = g_string_new (trend);

  if (lists_points && self->metrics.n_points > 0)
    append_points (text, &self->metrics);
  return qualify (self, g_string_free (text, text->len == 0));
}

/* The diagnosis has said this already if it is the bottleneck, but not what the edit leaves. */
static char *
dup_bandwidth (const WfTuning *self)
{
  const gboolean is_faster = self->outcome == WF_TUNING_FASTER;
  const gint64 ns = self->best.median_ns;
  const double percent = wf_metrics_get_bandwidth_percent (&self->metrics, ns);
  GString *text;

  if (isnan (percent)
      || (!is_faster
          && (self->bottleneck == WF_BOTTLENECK_MEMORY || self->bottleneck == WF_BOTTLENECK_L2)))
    return NULL;
  text = g_string_new (is_faster ? "With the edit, it" : "It");
  g_string_append_printf (text, " moves at least %s, %s of what a copy %sdoes",
                          wf_word_bandwidth ((double)self->metrics.moved_bytes / (double)ns).text,
                          wf_word_rough_percent (percent).text,
                          self->metrics.fits_l2 ? "within L2 " : "");
  if (is_faster && percent >= 50)
    g_string_append_printf (text, ", so %s is left", wf_word_headroom (100 / percent).text);
  return g_string_free (g_string_append_c (text, '.'), FALSE);
}

static char *
dup_near_miss (const WfTuning *self, const WfRemedies *remedies)
{
  const WfNearMiss *miss = &self->near_miss;
  g_autofree char *change = NULL, *text = NULL;

  if (miss->tolerance <= 0)
    return NULL;
  change = wf_variant_dup_change (&miss->variant, &self->original);
  text = g_strdup_printf (
      "With %s it is %s× as fast as the original, but its floats differ by up to %.0e, as when "
      "sums are added in another order. A tolerance of %.0e would accept that.",
      change, wf_word_fixed (miss->speedup, 2).text, miss->difference, miss->tolerance);
  return wf_remedies_dup_text (remedies, WF_REMEDY_TOLERATE, text);
}

/* Takes @text, and adds nothing for NULL. */
static void
add (GArray *list, WfFindingSeverity severity, char *text)
{
  if (text != NULL)
    g_array_append_vals (list, &(WfFinding){ WF_RULE_NOTE, severity, .text = text }, 1);
}

GArray *
wf_tuning_dup_findings (const WfTuning *self, const WfRemedies *remedies, gboolean lists_curve)
{
  GArray *list = wf_findings_new ();

  WF_FOREACH (const WfReason, reason, self->warnings)
    add (list, WF_FINDING_WARNING, wf_reason_dup_text (reason));
  add (list, WF_FINDING_ADVICE, dup_near_miss (self, remedies));
  add (list, WF_FINDING_NOTE, dup_curve (self, lists_curve));
  add (list, WF_FINDING_NOTE, dup_bandwidth (self));
  WF_FOREACH (const WfReason, reason, self->notes)
    add (list, WF_FINDING_NOTE, wf_reason_dup_text (reason));
  return list;
}
