#include "input/wf-unlinked.h"

#include "base/wf-arrays.h"
#include "input/wf-kernel-record.h"

static guint
hash_identity (gconstpointer key)
{
  const WfKernelRecord *record = key;

  return g_direct_hash (record->launch.build.name) * 31 + g_direct_hash (record->launch.build.arch);
}

static gboolean
is_same_kernel (gconstpointer a, gconstpointer b)
{
  const WfKernelRecord *first = a, *second = b;

  return first->launch.build.name == second->launch.build.name
         && first->launch.build.arch == second->launch.build.arch;
}

/* A build directory holds -rdc objects beside the program that was linked from them. An object
 * shows its own shared variables, so only the functions that it calls can add to its figures.
 * Returns whether the record stays unlinked. */
static gboolean
settle_object (WfKernelRecord *record, const WfKernelRecord *linked)
{
  WfBuild *build = &record->launch.build;

  if (linked == NULL || linked->input == record->input || build->constants != NULL)
    {
      if (build->facts & WF_FACT_SEPARATE_CALL)
        build->facts |= WF_FACT_UNLINKED;
      return TRUE;
    }
  /* A launch site holds for the linked code too. */
  if (record->launch.site.file != NULL)
    *build = linked->launch.build;
  else
    record->is_dropped = TRUE;
  return FALSE;
}

/* ptxas and cuobjdump leave out the shared variables of templates, inline functions, callees and
 * file scope, and neither shows what a kernel calls. Returns whether the record stays unlinked. */
static gboolean
settle_log (WfKernelRecord *record, const WfKernelRecord *linked)
{
  WfBuild *build = &record->launch.build;

  if (linked != NULL)
    {
      build->registers = linked->launch.build.registers;
      build->static_smem = linked->launch.build.static_smem;
      build->barriers = linked->launch.build.barriers;
      return FALSE;
    }
  build->facts |= WF_FACT_UNLINKED;
  if (build->static_smem == 0)
    build->static_smem = WF_UNKNOWN;
  return TRUE;
}

void
wf_unlinked_settle (GArray *records, WfLaunchList *list, gboolean has_linker_log)
{
  g_autoptr (GHashTable) finished = g_hash_table_new (hash_identity, is_same_kernel);
  g_autoptr (GHashTable) objects = g_hash_table_new (hash_identity, is_same_kernel);
  guint warned_input = 0;

  WF_FOREACH (WfKernelRecord, record, records)
    {
      /* A log does not say which of its files had -rdc. If a linker has reported, it has replaced
       * the figures of those. */
      if (has_linker_log && record->origin == WF_ORIGIN_PTXAS)
        record->is_relocatable = FALSE;
      if (record->origin == WF_ORIGIN_UNLINKED)
        g_hash_table_add (objects, record);
      else if (record->origin == WF_ORIGIN_CODE && !record->is_relocatable)
        g_hash_table_add (finished, record);
    }

  WF_FOREACH (WfKernelRecord, record, records)
    {
      const WfKernelRecord *linked = g_hash_table_lookup (finished, record);
      gboolean is_unlinked = FALSE;

      if (record->origin == WF_ORIGIN_UNLINKED)
        is_unlinked = settle_object (record, linked);
      /* A log that is given with its object is joined to that, which shows more. */
      else if (record->is_relocatable
               && (linked != NULL || !g_hash_table_contains (objects, record)))
        is_unlinked = settle_log (record, linked);
      if (is_unlinked && warned_input != record->input)
        {
          wf_launch_list_warn (list, record->launch.location.file, 0, WF_UNLINKED_WARNING);
          warned_input = record->input;
        }
    }
}
