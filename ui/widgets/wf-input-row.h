#pragma once

#include "widgets/wf-pane.h"

/* One input of the current kernel: its value to type, a slider for the main ones, and a way back
 * from a what-if. */
#define WF_TYPE_INPUT_ROW (wf_input_row_get_type ())
G_DECLARE_FINAL_TYPE (WfInputRow, wf_input_row, WF, INPUT_ROW, WfPane)

GtkWidget *wf_input_row_new_for_axis (WfAxis axis);
GtkWidget *wf_input_row_new_for_field (WfField field);
