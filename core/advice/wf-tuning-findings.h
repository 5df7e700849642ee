#pragma once

#include "advice/wf-finding.h"

/* What a tuning has to say, in the same words for both front ends. */

/* Its outcome, with a front end's words for its remedy, and what holds the launch back. @remedies
 * may be NULL. */
char *wf_tuning_dup_answer (const WfTuning *self, const WfRemedies *remedies);

/* What follows "No gain" in a line of its own, such as ": held back by latency"; or NULL. */
char *wf_tuning_dup_no_gain_clause (const WfTuning *self);

/* The WfFindings: its warnings, its near miss, its metrics and its notes. With @lists_curve they
 * give the curve's points, for a front end that does not draw them. */
GArray *wf_tuning_dup_findings (const WfTuning *self, const WfRemedies *remedies,
                                gboolean lists_curve);
