#pragma once

#include "model/wf-kernel-list.h"

/* A table's row without registers. It gives its fields to the kernels that its name matches. */
typedef struct
{
  WfKernel fields;
  guint input;
  gboolean matched, overruled;
} WfLaunchRow;

typedef struct WfLaunchRows WfLaunchRows;

/* Indexes @rows, an array of WfLaunchRow that must outlive the result. */
WfLaunchRows *wf_launch_rows_new (GArray *rows);
void wf_launch_rows_free (WfLaunchRows *self);

/* Changes @kernel, which came from input number @input. Where rows disagree, one that names the
 * kernel wins over a glob, and then the earlier wins. */
void wf_launch_rows_apply (WfLaunchRows *self, WfKernel *kernel, guint input);

/* Warns of the rows that matched nothing, or lost to another for the same name. */
void wf_launch_rows_warn (const WfLaunchRows *self, WfKernelList *list);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfLaunchRows, wf_launch_rows_free)
