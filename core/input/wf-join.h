#pragma once

#include "input/wf-sighting.h"
#include "model/wf-use-list.h"

/* Makes one kernel of what several inputs say about it. Those of the @sightings (WfSighting) that
 * have one name and architecture, and whose figures agree, are given one build with the figures of
 * them all. A sighting is then dropped if another has the same launch, or says more of it.
 *
 * Where kinds of input disagree about a kernel, it stays as it is, with a warning in @list. A
 * WF_ORIGIN_TIMING becomes a WF_ORIGIN_ROW if its build is found. */
void wf_join (GArray *sightings, WfUseList *list, const WfCatalog *catalog);
