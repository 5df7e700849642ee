#pragma once

#include "input/wf-reader.h"

/* Counts a profile's launches: those of one configuration become one use. */
typedef struct WfProfileTally WfProfileTally;

WfProfileTally *wf_profile_tally_new (WfReader *reader);
void wf_profile_tally_free (WfProfileTally *self);

/* @device is the profiler's name for it, such as "NVIDIA A10 (0)", or NULL. */
void wf_profile_tally_add (WfProfileTally *self, const WfUse *launch, const char *device);

/* Gives the reader the uses, in the order of their first launches. */
void wf_profile_tally_finish (WfProfileTally *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfProfileTally, wf_profile_tally_free)
