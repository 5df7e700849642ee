#pragma once

#include <glib.h>

/* A limit on a kernel's registers. With `max_threads`, it follows from __launch_bounds__ with these
 * two arguments. Without, `registers` states it outright, as __maxnreg__ does. All zeros leave the
 * kernel as it is written. */
typedef struct
{
  int registers;
  int max_threads, min_blocks;
  gboolean spills_to_shared; /* Only with `max_threads`. */
} WfRegisterCap;

#define WF_SMEM_SPILLING_STATEMENT "asm volatile(\".pragma \\\"enable_smem_spilling\\\";\");"

static inline gboolean
wf_register_cap_is_set (WfRegisterCap self)
{
  return self.max_threads > 0 || self.registers > 0;
}

gboolean wf_register_cap_equal (WfRegisterCap a, WfRegisterCap b);

/* "__launch_bounds__(128, 8)" or "__maxnreg__(64)"; NULL if it is not set. @max_cluster is the
 * third argument of the kernel's existing __launch_bounds__, or 0. */
char *wf_register_cap_dup_attribute (WfRegisterCap self, int max_cluster);
