#pragma once

#include "base/wf-distribution.h"
#include "trace/wf-spool-format.h"

/* The time of one launch. A configuration's launches are numbered from 0. */
typedef struct
{
  gint64 number, duration_ns;
  gint64 number_in_kernel; /* The same, over all the configurations of its kernel. */
} WfLaunchSample;

/* A launch whose time a capture may have changed: its own, or one that it had to wait for. */
typedef struct
{
  WfLaunchSample sample;
  gint64 delay_ns;
  guint capture; /* Both are as in a WfSpoolLaunch. */
} WfDisturbedLaunch;

/* The launches of one configuration. */
typedef struct
{
  WfSpoolSetup setup; /* Its `name` and `device` are indices into the stats's. */
  /* Launches with different grids, or even blocks, were merged. The setup gives those as 0. */
  gboolean is_lumped;
  gint64 count;
  WfDistribution times_ns; /* Of all but the disturbed ones. */
  GArray *disturbed;       /* Of WfDisturbedLaunch; NULL if there are none. */
  gint64 shared_per_sm;    /* The largest carve-out that the driver chose, in bytes, or 0. */

  gint64 n_in_graphs;
  /* If the stats keeps samples, a WfLaunchSample for every `stride`th launch that was not
   * disturbed: a few hundred at most. NULL if there are none. */
  GArray *samples;
  gint64 stride;
} WfConfiguration;

/* The time to count for a disturbed @launch: that of the most similar undisturbed one. It keeps its
 * own only if no other can have done the same work. */
gint64 wf_configuration_find_stand_in_ns (const WfConfiguration *self,
                                          const WfDisturbedLaunch *launch);

/* The time of all its launches, with those stand-ins. */
gint64 wf_configuration_get_total_ns (const WfConfiguration *self);

/* Counts launches by configuration, so that its memory does not grow with their number. The members
 * are read-only. */
typedef struct
{
  GPtrArray *names;          /* Valid UTF-8. */
  GArray *devices;           /* Of WfSpoolDevice. GPUs of one kind count as one. */
  GPtrArray *configurations; /* In the order of their first launches. */
  gint64 n_lumped;
  gboolean keeps_samples;
  GHashTable *library_kernels; /* The hashes of their names. Only a tuning finds them. */

  /* Private. */
  GHashTable *name_numbers, *known;
  GArray *n_configurations, *n_launches; /* Of each name. */
} WfLaunchStats;

WfLaunchStats *wf_launch_stats_new (gboolean keeps_samples);
void wf_launch_stats_free (WfLaunchStats *self);

/* Whether a library such as cuBLAS launches the kernel called @name. */
gboolean wf_launch_stats_is_in_library (const WfLaunchStats *self, const char *name);

/* Both return the index to put in the WfSpoolSetup of a launch. */
guint wf_launch_stats_add_name (WfLaunchStats *self, const char *name);
guint wf_launch_stats_add_device (WfLaunchStats *self, const WfSpoolDevice *device);

/* Returns FALSE, and leaves the launch out, if it would need a configuration beyond
 * WF_MAX_KERNELS. */
gboolean wf_launch_stats_add_launch (WfLaunchStats *self, const WfSpoolLaunch *launch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfLaunchStats, wf_launch_stats_free)
