#pragma once

#include "kernel/wf-fields.h"
#include "kernel/wf-launch-list.h"

/* A table row without registers. It is not a kernel itself, but supplies its fields, such as a
 * block size, to the kernels that its name matches. */
typedef struct
{
  WfLaunch fields;
  guint input;

  /* Private. */
  gboolean matched, overruled;
  WfFields stated;
} WfOverride;

typedef struct WfOverrides WfOverrides;

/* Indexes @rows, an array of WfOverride with interned names, which must outlive the result. */
WfOverrides *wf_overrides_new (GArray *rows);
void wf_overrides_free (WfOverrides *self);

/* Changes @launch, which came from input number @input. Where rows disagree, one that names the
 * kernel wins over a glob, and then the earlier wins. */
void wf_overrides_apply (WfOverrides *self, WfLaunch *launch, guint input);

/* Warns of the rows that matched nothing, or lost to another for the same name. */
void wf_overrides_warn (const WfOverrides *self, WfLaunchList *list);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfOverrides, wf_overrides_free)
