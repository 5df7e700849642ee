#pragma once

#include "document/wf-judgement.h"

#include <gio/gio.h>

/* Judges one case after another: a short one at once, and a long one on another thread. It emits
 * "judged" whenever its judgement is a new one. Of the cases that come while it is busy, it takes
 * up only the last. */
#define WF_TYPE_JUDGE (wf_judge_get_type ())
G_DECLARE_FINAL_TYPE (WfJudge, wf_judge, WF, JUDGE, GObject)

WfJudge *wf_judge_new (const WfCatalog *catalog);

/* It copies @asked. */
void wf_judge_ask (WfJudge *self, const WfCase *asked);

/* The last that it was asked. */
const WfCase *wf_judge_get_case (const WfJudge *self);

/* NULL before the first. */
WfJudgement *wf_judge_get_judgement (const WfJudge *self);

/* Whether that is of the last case. */
gboolean wf_judge_is_done (const WfJudge *self);
