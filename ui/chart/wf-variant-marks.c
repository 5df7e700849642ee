#include "chart/wf-variant-marks.h"

#include "advice/wf-variant-text.h"

/* A saved file may hold any number of variants, so only this many are shown. A real search tries
 * far fewer. */
#define MAX_VARIANTS 300

GPtrArray *
wf_tuning_dup_launches (const WfTuning *tuning)
{
  GPtrArray *launches = g_ptr_array_new ();

  g_ptr_array_add (launches, (gpointer)&tuning->original);
  for (guint i = 0; i < MIN (tuning->variants->len, MAX_VARIANTS); i++)
    g_ptr_array_add (launches, &g_array_index (tuning->variants, WfVariant, i));
  return launches;
}

const WfVariant *
wf_variants_find_fastest (const GPtrArray *variants, const WfVariant *like,
                          gboolean (*is_alike) (const WfVariant *a, const WfVariant *b))
{
  const WfVariant *fastest = NULL;

  WF_FOREACH_PTR (const WfVariant, variant, variants)
    if (wf_variant_was_timed (variant) && is_alike (variant, like)
        && (fastest == NULL || variant->median_ns < fastest->median_ns))
      fastest = variant;
  return fastest;
}

void
wf_chart_set_tuned (WfChart *chart, const WfRow *row)
{
  const char *gpu = row->launch->config.gpu;

  chart->subject = "Tuning";
  chart->caption = g_strdup_printf ("%s, timed in replay%s%s", wf_row_get_label (row),
                                    gpu != NULL ? " on " : "", gpu != NULL ? gpu : "");
  g_string_assign (chart->description, "Measured in replay.");
}

WfSymbol
wf_variant_get_sign (const WfVariant *self)
{
  static const WfSymbol signs[WF_N_VARIANT_RESULTS] = {
    [WF_VARIANT_IDENTICAL] = WF_SYMBOL_NONE,    [WF_VARIANT_CLOSE] = WF_SYMBOL_NONE,
    [WF_VARIANT_DIFFERS] = WF_SYMBOL_MISMATCH,  [WF_VARIANT_REFUSED] = WF_SYMBOL_REFUSAL,
    [WF_VARIANT_FAULTED] = WF_SYMBOL_FAULT,     [WF_VARIANT_TIMED_OUT] = WF_SYMBOL_FAULT,
    [WF_VARIANT_NOT_BUILT] = WF_SYMBOL_REFUSAL,
  };

  return signs[self->result];
}

WfMark *
wf_chart_mark_variant (WfChart *chart, const WfTuning *tuning, const WfVariant *variant,
                       WfSymbol symbol, WfPoint at)
{
  const WfSymbol sign = wf_variant_get_sign (variant);
  g_autofree char *change = wf_variant_dup_change (variant, &tuning->original);
  g_autofree char *outcome = wf_variant_dup_outcome (variant);
  WfMark *mark = wf_chart_add_mark (chart, sign != WF_SYMBOL_NONE ? sign : symbol, at.x, at.y);

  mark->readout = g_strconcat (change, "\n", outcome, NULL);
  if (sign != WF_SYMBOL_NONE)
    wf_chart_add_key (chart, sign, 0,
                      sign == WF_SYMBOL_MISMATCH ? "Output differs"
                      : sign == WF_SYMBOL_FAULT  ? "Faulted or hung"
                                                 : "Refused or not built");
  return mark;
}
