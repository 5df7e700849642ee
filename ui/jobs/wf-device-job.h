#pragma once

#include "document/wf-settings.h"
#include "jobs/wf-runner.h"

/* A search for GPUs or a validation, on the machine that the settings name. The document gets
 * whatever was measured, however a validation ends. */
typedef struct
{
  WfChildJob child;
  WfValidation *live; /* The results so far while a validation runs; otherwise NULL. */
  GArray *devices;    /* The WfDevices once a search has found them; otherwise NULL. */
  char *failure;      /* Why it failed, or NULL. */
} WfDeviceJob;

void wf_device_job_start_search (WfRunner *runner, const WfSettings *settings);

/* WF_MODE_CURVE is for the current kernel, and WF_MODE_LAUNCHES for all. */
void wf_device_job_start_validation (WfRunner *runner, const WfSettings *settings, int device,
                                     WfMode mode);

/* The job of a @runner that runs no other kind. Without one, all the members are zero. */
const WfDeviceJob *wf_device_job_get (const WfRunner *runner);
