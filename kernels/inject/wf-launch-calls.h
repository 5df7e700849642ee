#pragma once

#include "inject/wf-cupti.h"

/* The calls that launch a kernel, by the layout of their arguments. */
typedef enum
{
  WF_CALL_DRIVER,
  WF_CALL_DRIVER_COOPERATIVE,
  WF_CALL_DRIVER_CONFIG,
  WF_CALL_RUNTIME,
  WF_CALL_RUNTIME_COOPERATIVE,
  WF_CALL_RUNTIME_CONFIG,
} WfLaunchCall;

/* Puts a @call that has just failed with @error in the outbox, unless the launch is not to blame.
 */
void wf_launch_call_report (WfLaunchCall kind, const CUpti_CallbackData *call, int error);
