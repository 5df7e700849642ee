#pragma once

#include "hardware/wf-catalog.h"

/* The GPU that a profiler calls @device: "NVIDIA A10 (0)", or "Tesla V100-SXM2…" where it has cut
 * the name short. WF_NO_TARGET if that is unknown. @out_shown gets the name for a message, or NULL
 * if @device is only a number. */
WfTarget wf_device_name_find (const char *device, const WfCatalog *catalog, char **out_shown);

/* The length of @text without a final " (0)" or " [112]", whichever @brackets are given: the number
 * that a profiler adds to the name of a device or a launch. */
gsize wf_name_measure_unnumbered (const char *text, const char *brackets);
