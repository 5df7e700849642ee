#pragma once

#include "advice/wf-row.h"
#include "base/wf-remedy.h"
#include "validate/wf-measurement.h"
#include "validate/wf-probe-backend.h"

/* The probe that stands for @row's launch. FALSE if nothing is to be launched for it. */
gboolean wf_trial_plan (const WfRow *row, WfProbe *out_probe);

/* Tries @row, which was evaluated on the backend's device. @out borrows @note, which is
 * overwritten.
 */
gboolean wf_trial_run (WfProbeBackend *backend, const WfRow *row, const WfRemedies *remedies,
                       GString *note, WfMeasurement *out, GError **error);

/* Counts @probe's blocks per SM, holding them for at least @hold_clocks. A count other than
 * @expected is accepted only if it repeats on an otherwise idle GPU; if it does not, the outcome is
 * WF_OUTCOME_DISTURBED. */
gboolean wf_trial_count (WfProbeBackend *backend, const WfProbe *probe, int expected,
                         int hold_clocks, WfCount *out, GError **error);

/* About 30 microseconds: many times what an SM takes to fill. */
#define WF_SHORT_HOLD_CLOCKS 60000
