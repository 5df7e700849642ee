#pragma once

#include "input/wf-sighting.h"
#include "model/wf-use-list.h"

/* Merging sightings that are known to be of one build. */

/* Adds to @known what @told says about that build. Those that say most must come first. */
void wf_merge_build (WfUse *known, const WfUse *told);

/* Gives the @members (WfSighting) the build that is @known from them all, and drops those whose
 * launch another member has. The rest name the inputs of those as their sources. */
void wf_merge_uses (GPtrArray *members, const WfUse *known, WfUseList *list);
