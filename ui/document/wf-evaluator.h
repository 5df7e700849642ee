#pragma once

#include "document/wf-evaluation.h"

#include <gio/gio.h>

/* Turns each WfEvaluationInput into a WfEvaluation: a short one at once, and a long one on another
 * thread. It emits "evaluated" whenever it has a new evaluation. If several inputs arrive while it
 * is busy, it evaluates only the last. */
#define WF_TYPE_EVALUATOR (wf_evaluator_get_type ())
G_DECLARE_FINAL_TYPE (WfEvaluator, wf_evaluator, WF, EVALUATOR, GObject)

WfEvaluator *wf_evaluator_new (const WfCatalog *catalog);

/* It copies @asked. */
void wf_evaluator_submit (WfEvaluator *self, const WfEvaluationInput *asked);

/* The case that was passed to wf_evaluator_submit() last. */
const WfEvaluationInput *wf_evaluator_get_input (const WfEvaluator *self);

/* The latest evaluation, or NULL before the first. */
WfEvaluation *wf_evaluator_get_evaluation (const WfEvaluator *self);

/* Whether the latest evaluation is for the latest case. */
gboolean wf_evaluator_is_done (const WfEvaluator *self);
