#pragma once

#include "project/source/wf-user-code.h"

/* The indices (int) of the name in each definition of a kernel called @name. */
GArray *wf_kernel_syntax_find (const WfUserCode *code, const char *name);

/* For the function whose name is at @index: the first of @words in its head, or -1. */
int wf_kernel_syntax_find_in_head (const WfUserCode *code, int index, const char *words);

/* Its body, without the braces. */
WfTokenRange wf_kernel_syntax_get_body (const WfUserCode *code, int index);

#define WF_REGISTER_LIMITS " __launch_bounds__ __maxnreg__ "
