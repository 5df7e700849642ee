#include "input/wf-kernel-record.h"

#include "base/wf-arrays.h"

static gboolean
is_rounding (WfField field, const WfLaunch *a, const WfLaunch *b)
{
  return (a->smem_is_approximate || b->smem_is_approximate)
         && ABS (wf_field_get_number (field, a) - wf_field_get_number (field, b))
                <= WF_ROUNDING_BYTES;
}

/* A linked kernel's callees may make the system calls. */
static gboolean
is_allocation (const WfBuild *measured, const WfBuild *known)
{
  const gboolean may_call = (known->facts & (WF_FACT_SYSTEM_CALL | WF_FACT_SEPARATE_CALL)) != 0;

  return known->registers < measured->registers
         && (measured->registers == WF_LEAST_PROFILED_REGISTERS
             || (may_call && measured->registers == WF_SYSTEM_CALL_REGISTERS));
}

/* Returns the launch bound of @known that the block size of @incoming violates, if any. A launch
 * that ran successfully cannot have come from a build with such a bound. */
static WfFields
find_broken_bounds (const WfLaunch *incoming, const WfBuild *known)
{
  const gint64 threads = wf_launch_was_measured (incoming) && !wf_launch_was_refused (incoming)
                             ? incoming->config.threads
                             : WF_UNKNOWN;

  if (threads == WF_UNKNOWN)
    return 0;
  if (known->required_threads > 0 && threads != known->required_threads)
    return WF_FIELD_BIT (WF_FIELD_REQUIRED_THREADS);
  return known->max_threads > 0 && threads > known->max_threads
             ? WF_FIELD_BIT (WF_FIELD_MAX_THREADS)
             : 0;
}

WfFields
wf_kernel_record_contradict_build (const WfLaunch *incoming, const WfLaunch *known)
{
  const WfFields bounds = wf_fields_with_role (WF_ROLE_BOUND);
  const WfFields incoming_bounds = wf_fields_find_stated (bounds, incoming);
  const WfFields known_bounds = wf_fields_find_stated (bounds, known);
  WfFields fields
      = wf_fields_find_conflicts (wf_fields_with_role (WF_ROLES_BUILD), incoming, known);

  if (known->build.bounds_known)
    fields |= incoming_bounds & ~known_bounds;
  if (incoming->build.bounds_known)
    fields |= known_bounds & ~incoming_bounds;

  /* A binary gives the stack of the kernel with its callees, and ptxas that of the kernel alone. */
  if (wf_field_is_stated (WF_FIELD_SPILL_STORES, incoming)
          != wf_field_is_stated (WF_FIELD_SPILL_STORES, known)
      || incoming->build.bounds_known != known->build.bounds_known)
    fields &= ~WF_FIELD_BIT (WF_FIELD_STACK);
  if (wf_launch_was_measured (incoming) && is_allocation (&incoming->build, &known->build))
    fields &= ~WF_FIELD_BIT (WF_FIELD_REGISTERS);
  if (is_rounding (WF_FIELD_STATIC_SMEM, incoming, known))
    fields &= ~WF_FIELD_BIT (WF_FIELD_STATIC_SMEM);
  if (incoming->smem_is_total && known->build.static_smem > incoming->config.dynamic_smem)
    fields |= WF_FIELD_BIT (WF_FIELD_STATIC_SMEM);
  return fields | find_broken_bounds (incoming, &known->build);
}

WfFields
wf_kernel_record_contradict (const WfKernelRecord *incoming, const WfKernelRecord *known)
{
  const WfBuild *build = &incoming->launch.build;
  const gboolean is_logged = !wf_kernel_record_is_row (incoming) && !build->bounds_known;
  const WfFields fields = wf_kernel_record_contradict_build (&incoming->launch, &known->launch);

  return is_logged && known->origin == WF_ORIGIN_UNLINKED
                 && build->static_smem < known->launch.build.static_smem
             ? fields & ~WF_FIELD_BIT (WF_FIELD_STATIC_SMEM)
             : fields;
}

WfFields
wf_kernel_record_contradict_launch (const WfLaunch *incoming, const WfLaunch *known)
{
  const WfFields fields = wf_fields_find_conflicts (
      wf_fields_with_role (WF_ROLES_LAUNCH) | WF_FIELD_BIT (WF_FIELD_GPU), incoming, known);

  return is_rounding (WF_FIELD_DYNAMIC_SMEM, incoming, known)
             ? fields & ~WF_FIELD_BIT (WF_FIELD_DYNAMIC_SMEM)
             : fields;
}

static guint
hash_kernel_record (gconstpointer key)
{
  const WfLaunch *launch = &((const WfKernelRecord *)key)->launch;

  return wf_fields_hash (wf_fields_with_role (WF_ROLES_BUILD | WF_ROLE_BLOCK), launch) * 31
         + g_direct_hash (launch->build.arch) + launch->build.checksum;
}

static gboolean
equal_kernel_records (gconstpointer first, gconstpointer second)
{
  const WfLaunch *a = &((const WfKernelRecord *)first)->launch,
                 *b = &((const WfKernelRecord *)second)->launch;

  return a->build.bounds_known == b->build.bounds_known && a->build.facts == b->build.facts
         && a->build.checksum == b->build.checksum && a->build.constants == b->build.constants
         && wf_launch_was_measured (a) == wf_launch_was_measured (b)
         && wf_fields_compare (
                wf_fields_with_role (WF_ROLE_IDENTITY | WF_ROLES_BUILD | WF_ROLE_BLOCK), a, b)
                == 0;
}

GHashTable *
wf_kernel_record_new_set (void)
{
  return g_hash_table_new (hash_kernel_record, equal_kernel_records);
}

static guint
hash_exported (gconstpointer key)
{
  const WfLaunch *launch = &((const WfKernelRecord *)key)->launch;

  return wf_fields_hash (wf_fields_with_role (WF_ROLES_ALL), launch) * 31
         + g_direct_hash (launch->build.arch) + g_direct_hash (launch->location.file)
         + (guint)launch->location.line;
}

static gboolean
equal_exported (gconstpointer first, gconstpointer second)
{
  const WfKernelRecord *a = first, *b = second;

  return a->input == b->input && a->launch.location.file == b->launch.location.file
         && a->launch.location.line == b->launch.location.line
         && wf_location_equal (a->launch.site, b->launch.site)
         && a->launch.build.constants == b->launch.build.constants
         && wf_fields_compare (wf_fields_with_role (WF_ROLES_ALL), &a->launch, &b->launch) == 0;
}

void
wf_kernel_records_drop_matrix (GArray *records)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (hash_exported, equal_exported);

  WF_FOREACH (WfKernelRecord, record, records)
    {
      const WfKernelRecord *first;

      if (record->evaluated_on == NULL)
        continue;
      first = g_hash_table_lookup (firsts, record);
      if (first == NULL)
        g_hash_table_add (firsts, record);
      else
        record->is_dropped = first->evaluated_on != record->evaluated_on;
    }
}
