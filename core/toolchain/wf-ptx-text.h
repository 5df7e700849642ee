#pragma once

#include "model/wf-arch.h"

/* Reading and rewriting the text of a PTX module. */

/* What its .target directive names; zero if it has none. */
WfCode wf_ptx_find_target (const char *ptx);

/* The symbols of the kernels that it defines. */
GStrv wf_ptx_dup_entries (const char *ptx);

/* The arguments of __launch_bounds__. */
typedef struct
{
  int max_threads, min_blocks;
} WfLaunchBounds;

/* @ptx with new bounds on the kernels in @bounds, which maps symbols to WfLaunchBounds. They
 * replace any bounds or register cap that such a kernel had. */
char *wf_ptx_dup_with_bounds (const char *ptx, GHashTable *bounds);
