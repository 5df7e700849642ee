#pragma once

#include "capture/wf-tune-options.h"
#include "trace/wf-launch-stats.h"

/* Which kernels look worth tuning while the program still runs, by the times that have arrived. */
typedef struct WfHeat WfHeat;

/* A kernel's definition, with all its instances. */
typedef struct
{
  gboolean is_wanted; /* The options leave it in. */
  gboolean is_hot;    /* It would be tuned if the run ended now, or nearly. */
  double time_ns;
  /* Its configurations (WfHeatedConfiguration). If it is hot, those with most time are first. */
  GArray *configurations;
  guint n_captures; /* For the caller. */
} WfHeatedDefinition;

typedef struct
{
  const WfConfiguration *configuration;
  const char *name;
  guint64 hash; /* By wf_configuration_hash(). */
  gint64 time_ns;
} WfHeatedConfiguration;

/* It borrows @options. */
WfHeat *wf_heat_new (const WfTuneOptions *options);
void wf_heat_free (WfHeat *self);

/* Returns all the WfHeatedDefinitions, brought up to date with @stats, hottest first. */
const GPtrArray *wf_heat_update (WfHeat *self, const WfLaunchStats *stats);

/* The definition of the kernel called @name, which need not have run yet. */
WfHeatedDefinition *wf_heat_get_definition (WfHeat *self, const char *name);
