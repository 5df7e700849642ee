#pragma once

#include "document/wf-evaluation.h"

#include <gio/gio.h>

/* Turns each WfEvaluationInput into a WfEvaluation: a short one at once, and a long one on another
 * thread. If several inputs arrive while it is busy, it evaluates only the last. Its owner embeds
 * it, and sets the first three members. */
typedef struct
{
  GObject *owner; /* It is kept alive while the thread works. */
  void (*on_evaluated) (GObject *owner);
  const WfCatalog *catalog;

  WfEvaluationInput input;  /* The one that was submitted last. */
  WfEvaluation *evaluation; /* The latest, or NULL before the first. */

  /* The remaining members are private. `running` has no launches while the thread is idle. */
  WfEvaluationInput running;
  guint input_serial, running_serial, evaluated_serial;
} WfEvaluator;

/* It copies @input. */
void wf_evaluator_submit (WfEvaluator *self, const WfEvaluationInput *input);

/* Whether the latest evaluation is of the latest input. */
gboolean wf_evaluator_is_done (const WfEvaluator *self);

void wf_evaluator_clear (WfEvaluator *self);
