#pragma once

#include <glib.h>

/* The 64-bit variable to which the instrumented code adds its count. */
#define WF_OPERATIONS_VARIABLE "warpfit_operations"

/* Returns @ptx instrumented to count the floating-point operations that its threads execute. A
 * fused multiply-add counts as two, so that the count does not depend on what the compiler fuses.
 * Returns NULL if @ptx does not use 64-bit addresses. */
char *wf_ptx_dup_counting_operations (const char *ptx);
