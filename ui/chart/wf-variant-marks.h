#pragma once

#include "chart/wf-chart.h"

/* What the charts of a tuning share. */

/* The tuning's original launch followed by its variants, as an array of const WfVariant *. */
GPtrArray *wf_tuning_dup_launches (const WfTuning *tuning);

static inline gboolean
wf_variant_was_timed (const WfVariant *self)
{
  return wf_variant_result_passes (self->result) && self->median_ns > 0;
}

/* The fastest of the @variants for which @is_alike holds with @like, or NULL if none of them was
 * timed. */
const WfVariant *wf_variants_find_fastest (const GPtrArray *variants, const WfVariant *like,
                                           gboolean (*is_alike) (const WfVariant *a,
                                                                 const WfVariant *b));

/* Sets the caption and description of @chart to say that it shows the tuning of @row's launch. */
void wf_chart_set_tuned (WfChart *chart, const WfRow *row);

/* Adds a mark with a read-out for @variant. A variant that failed gets its failure symbol in place
 * of @symbol. */
WfMark *wf_chart_mark_variant (WfChart *chart, const WfTuning *tuning, const WfVariant *variant,
                               WfSymbol symbol, WfPoint at);

/* The symbol for the way in which a variant failed, or WF_SYMBOL_NONE if it passed. */
WfSymbol wf_variant_get_sign (const WfVariant *self);
