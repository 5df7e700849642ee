#pragma once

#include "jobs/wf-device-job.h"
#include "widgets/wf-pane.h"

/* Chooses a GPU, here or through ssh, validates on it, and shows the results. */
#define WF_TYPE_DEVICE_PAGE (wf_device_page_get_type ())
G_DECLARE_FINAL_TYPE (WfDevicePage, wf_device_page, WF, DEVICE_PAGE, WfPane)

/* The page borrows @settings, and stores there the host that the user enters. */
GtkWidget *wf_device_page_new (WfRunner *runner, WfSettings *settings);

void wf_device_page_validate (WfDevicePage *self);

/* Chooses what Validate measures, and whose results are shown. */
void wf_device_page_set_mode (WfDevicePage *self, WfMode mode);
