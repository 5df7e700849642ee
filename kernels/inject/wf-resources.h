#pragma once

#include "inject/wf-cupti.h"

/* What launches are judged by, which each of these puts in the outbox: the device, and the code. */

void wf_resources_add_device (CUcontext context);

/* What a program gave the driver to load, if that has PTX. The cubins come by another way. */
void wf_resources_add_image (const char *image);
void wf_resources_add_file (const char *path);
