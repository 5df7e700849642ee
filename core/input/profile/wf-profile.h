#pragma once

#include "input/profile/wf-profile-stats.h"
#include "input/profile/wf-quantity.h"

/* Every profiler's output is reduced to a list of launches, each with some of these metrics. The
 * reader for a layout only has to find them in its text and call wf_profile_set(). */
typedef enum
{
  WF_METRIC_BLOCK_X,
  WF_METRIC_BLOCK_Y,
  WF_METRIC_BLOCK_Z,
  WF_METRIC_GRID_X,
  WF_METRIC_GRID_Y,
  WF_METRIC_GRID_Z,
  WF_METRIC_BLOCK, /* This and the grid are a count, or a shape in brackets. */
  WF_METRIC_GRID,
  WF_METRIC_REGISTERS,
  WF_METRIC_STATIC_SMEM,
  WF_METRIC_DYNAMIC_SMEM,
  WF_METRIC_TOTAL_SMEM,
  WF_METRIC_SM_SMEM,
  WF_METRIC_CLUSTER,
  WF_METRIC_SM_COUNT,
  WF_METRIC_CC_MAJOR,
  WF_METRIC_CC_MINOR,
  WF_METRIC_INVOCATIONS,
  WF_METRIC_DURATION, /* Of one invocation. */
  /* The rest are text. */
  WF_METRIC_CC,
  WF_METRIC_CACHE,
  WF_METRIC_DEVICE,
  WF_METRIC_NAME,
  WF_N_METRICS,
} WfMetric;

#define WF_N_NUMBER_METRICS WF_METRIC_CC
#define WF_NO_METRIC WF_N_METRICS

/* What the profilers call @metric, up to a NULL. */
const char *const *wf_metric_get_titles (WfMetric metric);

/* The metric that a row of Nsight Compute is about, in any letter case; or WF_NO_METRIC. */
WfMetric wf_metric_find (const char *title);

typedef struct
{
  WfReader *reader;
  WfProfileStats *stats;
  WfDialect dialect;
  /* Accept launches without a kernel name, since people often paste the metrics without their
   * heading. */
  gboolean may_lack_names;
  guint64 n_launches; /* The number of launches kept so far. */

  /* Private: the launch being read. */
  WfLaunch launch;
  gint64 numbers[WF_N_NUMBER_METRICS];
  gboolean has_preference;
} WfProfile;

void wf_profile_init (WfProfile *self, WfReader *reader, WfDialect dialect);
void wf_profile_clear (WfProfile *self);

/* Ends the current launch, and starts a new one at @line. An entry with neither a block size nor
 * registers, such as a memory copy, is left out. Fails if the work is cancelled or beyond a
 * limit. */
gboolean wf_profile_start_launch (WfProfile *self, int line, GError **error);

/* Reads @text as the profiler printed it. @unit may be empty. The error names no place. */
gboolean wf_profile_set (WfProfile *self, WfMetric metric, const char *text, const char *unit,
                         GError **error);

/* Picks the value to use from a summary of several launches: the mean of a duration, and the
 * maximum of anything else. Warns if the launches differ in their configuration. */
const char *wf_profile_choose (const WfProfile *self, WfMetric metric, const char *least,
                               const char *most, const char *mean);

/* Ends the last launch, and adds all the launches to the reader. */
gboolean wf_profile_finish (WfProfile *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfProfile, wf_profile_clear)
