#pragma once

#include <adwaita.h>

/* A named figure with a bar, and a caption under it. */
#define WF_TYPE_METER (wf_meter_get_type ())
G_DECLARE_FINAL_TYPE (WfMeter, wf_meter, WF, METER, AdwBin)

void wf_meter_set (WfMeter *self, const char *title, const char *value, double fraction,
                   const char *caption, gboolean stands_out);
