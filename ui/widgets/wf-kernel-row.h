#pragma once

#include "document/wf-item.h"

#include <adwaita.h>

/* A kernel in the list: its name and occupancy, and under them its limiter and findings. */
#define WF_TYPE_KERNEL_ROW (wf_kernel_row_get_type ())
G_DECLARE_FINAL_TYPE (WfKernelRow, wf_kernel_row, WF, KERNEL_ROW, GtkGrid)

/* @item may be NULL. */
void wf_kernel_row_set_item (WfKernelRow *self, WfItem *item);
