#pragma once

#include "project/wf-host-code.h"

/* Reads the comments that wf-host-probe.c has the host compiler leave in its assembly. @places has
 * a WfLaunchSite with the file and line for each number in them. */
WfHostCode *wf_assembly_read (const char *text, const GArray *places);
