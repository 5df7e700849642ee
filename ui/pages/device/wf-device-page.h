#pragma once

#include "document/wf-settings.h"
#include "jobs/wf-validator.h"
#include "widgets/wf-pane.h"

/* Chooses a GPU, here or through ssh, validates on it, and shows the results. */
#define WF_TYPE_DEVICE_PAGE (wf_device_page_get_type ())
G_DECLARE_FINAL_TYPE (WfDevicePage, wf_device_page, WF, DEVICE_PAGE, WfPane)

/* The page borrows @settings and @arch_files, and stores the host that the user enters in
 * @settings. */
GtkWidget *wf_device_page_new (WfValidator *validator, WfSettings *settings,
                               const char *const *arch_files);

void wf_device_page_validate (WfDevicePage *self);

/* Chooses what Validate measures, and whose results are shown. */
void wf_device_page_set_mode (WfDevicePage *self, WfMode mode);
