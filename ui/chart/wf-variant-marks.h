#pragma once

#include "chart/wf-chart.h"

/* What the charts of a tuning share. */

/* Its original and then its variants, as an array of const WfVariant *. */
GPtrArray *wf_tuning_dup_launches (const WfTuning *tuning);

static inline gboolean
wf_variant_was_timed (const WfVariant *self)
{
  return wf_variant_result_passes (self->result) && self->median_ns > 0;
}

/* The fastest of @variants that @is_alike to @like, or NULL if none of those was timed. */
const WfVariant *wf_variants_find_fastest (const GPtrArray *variants, const WfVariant *like,
                                           gboolean (*is_alike) (const WfVariant *a,
                                                                 const WfVariant *b));

/* Says that @chart shows the tuning of @row's use. */
void wf_chart_set_tuned (WfChart *chart, const WfRow *row);

/* Marks @variant, with a read-out. If it failed, its sign stands in place of @symbol. */
WfMark *wf_chart_mark_variant (WfChart *chart, const WfTuning *tuning, const WfVariant *variant,
                               WfSymbol symbol, WfPoint at);

/* The sign of a variant that failed, or else WF_SYMBOL_NONE. */
WfSymbol wf_variant_get_sign (const WfVariant *self);
