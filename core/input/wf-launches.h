#pragma once

#include "input/wf-reader.h"

/* Counts a profile's launches: those of one configuration become one kernel. */
typedef struct WfLaunches WfLaunches;

WfLaunches *wf_launches_new (WfReader *reader);
void wf_launches_free (WfLaunches *self);

/* @device is the profiler's name for it, such as "NVIDIA A10 (0)", or NULL. */
void wf_launches_add (WfLaunches *self, const WfKernel *launch, const char *device);

/* Gives the reader the kernels, in the order of their first launches. */
void wf_launches_finish (WfLaunches *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfLaunches, wf_launches_free)
