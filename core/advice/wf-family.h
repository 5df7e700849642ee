#pragma once

#include "kernel/names/wf-abridge.h"
#include "kernel/wf-launch-list.h"

/* The families of a list's kernels. It is reference counted, and any thread may read it. */
typedef struct WfFamilies WfFamilies;

/* A family is everything that is compiled from one function in the source: each instance of a
 * template, on each architecture, in each launch. An edit to the function affects all of it. */
typedef struct
{
  WfFamilies *all;
  guint n_instances;

  int largest_threads; /* The largest block launched; 0 if any launch's size is not stated. */
  gboolean has_register_cap;
  gboolean have_one_bound; /* All have the same __launch_bounds__, or none has any. */
} WfFamily;

WfFamilies *wf_families_new (WfLaunchList *launches);
WfFamilies *wf_families_ref (WfFamilies *self);
void wf_families_unref (WfFamilies *self);

/* NULL for a launch without a name. */
const WfFamily *wf_families_find (const WfFamilies *self, const WfLaunch *launch);

/* The most registers that another instance of @launch's template takes; 0 if it has no other. */
gint64 wf_family_find_most_other_registers (const WfFamily *self, const WfLaunch *launch);

/* The display name of @launch, as wf-labels.h makes it. */
WfLabel wf_families_find_label (WfFamilies *self, const WfLaunch *launch);
