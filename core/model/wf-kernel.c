#include "model/wf-kernel.h"

#include "model/wf-demangle.h"
#include "model/wf-field.h"

#include <string.h>

void
wf_kernel_init (WfKernel *kernel)
{
  *kernel = (WfKernel){ .launches = WF_UNKNOWN, .time_ns = WF_UNKNOWN };
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    wf_field_clear (field, kernel);
}

static int
or_zero (gint64 value)
{
  return (int)CLAMP (value, 0, G_MAXINT);
}

WfDemand
wf_kernel_get_demand (const WfKernel *kernel)
{
  return (WfDemand){
    .threads = or_zero (kernel->threads),
    .registers = or_zero (kernel->registers),
    .barriers = or_zero (kernel->barriers),
    .static_smem = or_zero (kernel->static_smem),
    .dynamic_smem = or_zero (kernel->dynamic_smem),
    .smem_per_thread = or_zero (kernel->smem_per_thread),
    .carveout_percent = (int)MIN (kernel->carveout_percent, 100),
    .carveout_bytes = (int)MIN (kernel->carveout_bytes, G_MAXINT),
    .cache = (WfCache)or_zero (kernel->cache),
    .cluster = or_zero (kernel->cluster),
    .max_threads = or_zero (kernel->max_threads),
    .required_threads = or_zero (kernel->required_threads),
    .shape = kernel->block_shape,
    .required_shape = kernel->required_shape,
    .large_static_smem
    = kernel->launches > 0 || (kernel->arch != NULL && g_str_has_suffix (kernel->arch, "a")),
  };
}

static void
update (gint64 *field, int value)
{
  if (value != or_zero (*field))
    *field = value;
}

void
wf_kernel_move (WfKernel *kernel, int threads, WfAxis axis, int value)
{
  WfDemand demand = wf_kernel_get_demand (kernel);

  demand.threads = threads;
  demand = wf_demand_with (&demand, axis, value);
  if (axis == WF_AXIS_THREADS && kernel->threads != value)
    {
      kernel->threads = value;
      kernel->block_shape = demand.shape;
    }
  update (&kernel->registers, demand.registers);
  update (&kernel->barriers, demand.barriers);
  update (&kernel->static_smem, demand.static_smem);
  update (&kernel->dynamic_smem, demand.dynamic_smem);
  update (&kernel->smem_per_thread, demand.smem_per_thread);
}

const char *
wf_kernel_get_title (const WfKernel *kernel)
{
  if (kernel->demangled != NULL)
    return kernel->demangled;
  return kernel->name != NULL ? kernel->name : "(unnamed)";
}

static gboolean
fits (const char *pattern, const char *name)
{
  return g_str_equal (pattern, name)
         || (strpbrk (pattern, "*?") != NULL && g_pattern_match_simple (pattern, name));
}

gboolean
wf_kernel_matches (const WfKernel *kernel, const char *pattern)
{
  const char *title = wf_kernel_get_title (kernel);

  if (fits (pattern, title) || (kernel->name != NULL && fits (pattern, kernel->name)))
    return TRUE;
  for (WfNameParts parts = 0; parts <= (WF_NAME_SCOPES | WF_NAME_TEMPLATES); parts++)
    {
      g_autofree char *name = wf_name_dup_parts (title, parts);

      if (fits (pattern, name))
        return TRUE;
    }
  return FALSE;
}
