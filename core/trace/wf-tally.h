#pragma once

#include "base/wf-distribution.h"
#include "trace/wf-spool-format.h"

/* One of a configuration's launches outside graphs, which are numbered from 0. */
typedef struct
{
  gint64 number, duration_ns;
} WfLaunchSample;

/* The launches of one configuration. */
typedef struct
{
  WfSpoolSetup setup; /* Its `name` and `device` are indices into the tally's. */
  gboolean is_lumped; /* Of several grids, or even blocks, which its setup then gives as 0. */
  gint64 count;
  WfDistribution times_ns;
  gint64 shared_per_sm; /* The most that the driver chose, or 0. */

  /* Only if the tally keeps samples, and there is such a launch. */
  GArray *samples; /* Of WfLaunchSample: every `stride`th, which is a few hundred at most. */
  gint64 n_direct, stride;
} WfConfiguration;

/* Counts launches by configuration, so that its memory does not grow with their number. The members
 * are read-only. */
typedef struct
{
  GPtrArray *names;          /* Valid UTF-8. */
  GArray *devices;           /* Of WfSpoolDevice. GPUs of one kind count as one. */
  GPtrArray *configurations; /* In the order of their first launches. */
  gint64 n_lumped;
  gboolean keeps_samples;

  /* Private. */
  GHashTable *name_numbers, *known;
  GArray *n_configurations; /* Of each name. */
} WfTally;

WfTally *wf_tally_new (gboolean keeps_samples);
void wf_tally_free (WfTally *self);

/* Each returns the index that a launch is to have. */
guint wf_tally_add_name (WfTally *self, const char *name);
guint wf_tally_add_device (WfTally *self, const WfSpoolDevice *device);

/* FALSE if it is beyond the limit on kernels, and so left out. */
gboolean wf_tally_add_launch (WfTally *self, const WfSpoolLaunch *launch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfTally, wf_tally_free)
