#pragma once

#include "input/wf-reader.h"

/* Counts a profile's launches. Launches of one kernel with the same configuration are merged into
 * one WfLaunch. */
typedef struct WfProfileStats WfProfileStats;

/* What a profile says of a GPU apart from its launches. */
typedef struct
{
  const char *name; /* May be NULL. */
  int cc;           /* 0 if it is not stated. */
  gint64 sm_count;
} WfProfiledGpu;

WfProfileStats *wf_profile_stats_new (WfReader *reader);
void wf_profile_stats_free (WfProfileStats *self);

/* The `gpu` of @launch is the profiler's own label for the device, such as "NVIDIA A10 (0)" or "0".
 * Its strings must be interned in the reader's list. Fails beyond the limit of kernels. */
gboolean wf_profile_stats_add (WfProfileStats *self, const WfLaunch *launch, GError **error);

/* Records which GPU the profiler's label @device refers to. It may be called before or after adding
 * the launches on that device. */
void wf_profile_stats_describe (WfProfileStats *self, const char *device, WfProfiledGpu gpu);

/* Gives the reader each configuration, in the order in which they first ran. */
void wf_profile_stats_finish (WfProfileStats *self);

/* The length of @text without a final " (0)" or " [112]", whichever @brackets are given: the number
 * that a profiler adds to the name of a device or a launch. */
gsize wf_name_measure_unnumbered (const char *text, const char *brackets);
