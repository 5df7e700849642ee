#pragma once

#include "model/wf-kernel-list.h"

/* A table's row without registers. It gives its fields to the kernels that its name matches. */
typedef struct
{
  WfKernel fields;
  guint input;
  gboolean matched, overruled;
} WfOverride;

typedef struct WfOverrides WfOverrides;

/* Indexes @rows, an array of WfOverride that must outlive the result. */
WfOverrides *wf_overrides_new (GArray *rows);
void wf_overrides_free (WfOverrides *self);

/* Changes @kernel, which came from input number @input. Where rows disagree, one that names the
 * kernel wins over a glob, and then the earlier wins. */
void wf_overrides_apply (WfOverrides *self, WfKernel *kernel, guint input);

/* Warns of the rows that matched nothing, or lost to another for the same name. */
void wf_overrides_warn (const WfOverrides *self, WfKernelList *list);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfOverrides, wf_overrides_free)
