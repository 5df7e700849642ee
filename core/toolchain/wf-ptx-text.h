#pragma once

#include "hardware/wf-arch.h"

/* Reading and rewriting the text of a PTX module. */

/* What its .target directive names; zero if it has none. */
WfCode wf_ptx_find_target (const char *ptx);

/* The symbols of the kernels that it defines. */
GStrv wf_ptx_dup_entries (const char *ptx);

/* A limit on a kernel's registers. With `max_threads`, it follows from __launch_bounds__ with these
 * two arguments. Without, it is stated outright, as by __maxnreg__. */
typedef struct
{
  int registers;
  int max_threads, min_blocks;
  gboolean spills_to_shared; /* Only with `max_threads`. */
} WfRegisterCap;

/* @ptx with new caps on the kernels in @caps, which maps symbols to WfRegisterCaps. They replace
 * any bounds or cap that such a kernel had. */
char *wf_ptx_dup_with_caps (const char *ptx, GHashTable *caps);
