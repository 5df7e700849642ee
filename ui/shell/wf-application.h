#pragma once

#include <adwaita.h>

/* Reads the command line and opens one window. Each run is its own process, because --arch-file
 * changes the tables that everything in it is evaluated by. */
#define WF_TYPE_APPLICATION (wf_application_get_type ())
G_DECLARE_FINAL_TYPE (WfApplication, wf_application, WF, APPLICATION, AdwApplication)

WfApplication *wf_application_new (void);
