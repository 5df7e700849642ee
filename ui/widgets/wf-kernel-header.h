#pragma once

#include "widgets/wf-pane.h"

/* The summary above every page: the current kernel, its target and its result in words. */
#define WF_TYPE_KERNEL_HEADER (wf_kernel_header_get_type ())
G_DECLARE_FINAL_TYPE (WfKernelHeader, wf_kernel_header, WF, KERNEL_HEADER, WfPane)
