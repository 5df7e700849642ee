#pragma once

#include <cupti.h>
#include <stdbool.h>

/* The functions of the driver and of CUPTI that the library calls. It links with neither. */

#define WF_DRIVER_FUNCTIONS(EACH)                                                                  \
  EACH (cuDriverGetVersion)                                                                        \
  EACH (cuDeviceGetAttribute)                                                                      \
  EACH (cuDeviceGetName)                                                                           \
  EACH (cuDeviceTotalMem_v2)                                                                       \
  EACH (cuFuncGetAttribute)                                                                        \
  EACH (cuKernelGetFunction)

#define WF_CUPTI_FUNCTIONS(EACH)                                                                   \
  EACH (cuptiGetVersion)                                                                           \
  EACH (cuptiGetResultString)                                                                      \
  EACH (cuptiGetDeviceId)                                                                          \
  EACH (cuptiGetCallbackName)                                                                      \
  EACH (cuptiSubscribe)                                                                            \
  EACH (cuptiEnableCallback)                                                                       \
  EACH (cuptiActivityRegisterCallbacks)                                                            \
  EACH (cuptiActivityEnable)                                                                       \
  EACH (cuptiActivityGetNextRecord)                                                                \
  EACH (cuptiActivityGetNumDroppedRecords)                                                         \
  EACH (cuptiActivityFlushAll)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member. */
#define WF_POINTER_TO(function) typeof (function) *function;

typedef struct
{
  WF_DRIVER_FUNCTIONS (WF_POINTER_TO) /* A driver before CUDA 12 lacks cuKernelGetFunction. */
  WF_CUPTI_FUNCTIONS (WF_POINTER_TO)
  int driver_version; /* 13000 for CUDA 13.0. */
} WfCupti;

extern WfCupti wf_cupti;

/* Fills that in from the first CUPTI that suits the driver. If there is none, tells the spool. */
bool wf_cupti_load (void);

/* Whether @result is success. If not, tells the spool. */
bool wf_cupti_check (CUptiResult result);
