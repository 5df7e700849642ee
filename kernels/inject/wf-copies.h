#pragma once

#include "inject/wf-cupti.h"

/* Records what the program copies from the GPU to the host, as wf-copies-format.h describes. */

/* The calls that may make such a copy, by the layout of their arguments. */
typedef enum
{
  WF_COPY_LINEAR,
  WF_COPY_FROM_ARRAY,
  WF_COPY_2D,
  WF_COPY_3D,
} WfCopyCall;

/* Returns whether Warpfit wants the copies. */
bool wf_copies_open (void);

/* Call this once such a @call has succeeded. It waits for a copy that is asynchronous. */
void wf_copies_add (WfCopyCall kind, const CUpti_CallbackData *call);

/* Call this before memory is freed. The host reads managed memory without a copy, so what that
 * holds at its end counts as one. */
void wf_copies_add_freed (const CUpti_CallbackData *call);
