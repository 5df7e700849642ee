#pragma once

#include "inject/wf-cupti.h"
#include "trace/wf-spool-format.h"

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

typedef struct
{
  WfSpoolSetup setup; /* A figure that the call does not give is left as it was. */
  int32_t cluster[3];

  /* Only a call to the driver has these. The function is in the terms of the current context. */
  CUfunction function;
  void **parameters, **extra;
} WfLaunchArguments;

void wf_launch_call_read (WfLaunchCall kind, const CUpti_CallbackData *call,
                          WfLaunchArguments *out);

/* Puts a @call that has just failed with @error in the outbox, unless the launch is not to blame.
 */
void wf_launch_call_report (WfLaunchCall kind, const CUpti_CallbackData *call, int error);
