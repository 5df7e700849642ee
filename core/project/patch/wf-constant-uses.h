#pragma once

#include "project/source/wf-launch-syntax.h"

/* The @launches (WfLaunchSyntax) whose block or grid @constant goes into, directly or through
 * macros and variables. NULL if it may go anywhere else as well, such as into the size of a buffer.
 */
GPtrArray *wf_constant_dup_launches (const WfUserCode *code, const GArray *launches,
                                     const WfConstant *constant);
