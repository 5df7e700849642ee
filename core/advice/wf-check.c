#include "advice/wf-check.h"

#include "advice/wf-advice.h"
#include "model/wf-launch-error.h"

/* Occupancy is printed with two decimals, and a threshold may be copied from there. */
#define ROUNDING_PERCENT 0.005

char *
wf_check_dup_failure (const WfCheck *self, const WfRow *row)
{
  const double percent = wf_row_get_percent (row);

  if (!row->judged)
    return wf_row_dup_summary (row);
  if (row->occupancy.blocks == 0)
    return wf_launch_error_dup_text (row->target.arch, &row->demand);
  if (wf_row_get_problems (row) & 1U << WF_RULE_CANNOT_LOAD)
    return wf_row_dup_estimate (row);
  if (self->no_spills && wf_use_spills (row->use))
    return g_strdup_printf ("It spills: %s bytes of stores and %s of loads.",
                            WF_COUNT (MAX (row->use->build.spill_stores, 0)),
                            WF_COUNT (MAX (row->use->build.spill_loads, 0)));
  if (percent + ROUNDING_PERCENT < self->min_occupancy_percent)
    return g_strdup_printf ("Its occupancy of %s%% is below %s%%.", WF_NUMBER (percent, 2),
                            WF_NUMBER (self->min_occupancy_percent, 2));
  return NULL;
}
