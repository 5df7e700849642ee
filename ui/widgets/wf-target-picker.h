#pragma once

#include "widgets/wf-pane.h"

/* Names the GPU or architecture that kernels are evaluated on, and offers the others in a list. */
#define WF_TYPE_TARGET_PICKER (wf_target_picker_get_type ())
G_DECLARE_FINAL_TYPE (WfTargetPicker, wf_target_picker, WF, TARGET_PICKER, WfPane)
