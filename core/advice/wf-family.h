#pragma once

#include "model/wf-abridge.h"
#include "model/wf-use-list.h"

/* The families of a list's kernels. It is reference counted, and any thread may read it. */
typedef struct WfFamilies WfFamilies;

/* All that comes from one function in the source, and so all that an edit to it reaches: each
 * instance of a template, on each architecture, in each launch. */
typedef struct
{
  WfFamilies *all;
  guint n_instances;

  int largest_threads; /* Of its launches; 0 unless the size of every one is stated. */
  gboolean has_register_cap;
  gboolean have_one_bound; /* All have the same __launch_bounds__, or none has any. */
} WfFamily;

WfFamilies *wf_families_new (WfUseList *uses);
WfFamilies *wf_families_ref (WfFamilies *self);
void wf_families_unref (WfFamilies *self);

/* NULL for a use without a name. */
const WfFamily *wf_families_find (const WfFamilies *self, const WfUse *use);

/* The name of @use for people, as wf-labels.h makes it. */
WfLabel wf_families_find_label (WfFamilies *self, const WfUse *use);
