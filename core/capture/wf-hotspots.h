#pragma once

#include "capture/wf-tune-options.h"
#include "trace/wf-launch-stats.h"

/* Which kernels look worth tuning while the program still runs, by the times that have arrived. */
typedef struct WfHotspots WfHotspots;

/* A kernel's definition, with all its instances. */
typedef struct
{
  gboolean is_wanted; /* The options leave it in. */
  gboolean is_hot;    /* It would be tuned if the run ended now, or nearly. */
  double time_ns;
  /* Its configurations (WfTimedConfiguration). If it is hot, those with most time are first. */
  GArray *configurations;
  guint n_captures; /* For the caller. */
} WfTimedDefinition;

typedef struct
{
  const WfConfiguration *configuration;
  const char *name;
  guint64 hash; /* By wf_configuration_hash(). */
  gint64 time_ns;
} WfTimedConfiguration;

/* It borrows @options. */
WfHotspots *wf_hotspots_new (const WfTuneOptions *options);
void wf_hotspots_free (WfHotspots *self);

/* Returns all the WfTimedDefinitions, brought up to date with @stats, hottest first. */
const GPtrArray *wf_hotspots_update (WfHotspots *self, const WfLaunchStats *stats);

/* The definition of the kernel called @name, which need not have run yet. */
WfTimedDefinition *wf_hotspots_get_definition (WfHotspots *self, const WfLaunchStats *stats,
                                               const char *name);
