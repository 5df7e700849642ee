#include "kernel/wf-register-cap.h"

gboolean
wf_register_cap_equal (WfRegisterCap a, WfRegisterCap b)
{
  return a.registers == b.registers && a.max_threads == b.max_threads
         && a.min_blocks == b.min_blocks && a.spills_to_shared == b.spills_to_shared;
}

char *
wf_register_cap_dup_attribute (WfRegisterCap self, int max_cluster)
{
  if (self.max_threads > 0 && max_cluster > 0)
    return g_strdup_printf ("__launch_bounds__(%d, %d, %d)", self.max_threads, self.min_blocks,
                            max_cluster);
  if (self.max_threads > 0)
    return g_strdup_printf ("__launch_bounds__(%d, %d)", self.max_threads, self.min_blocks);
  return self.registers > 0 ? g_strdup_printf ("__maxnreg__(%d)", self.registers) : NULL;
}
