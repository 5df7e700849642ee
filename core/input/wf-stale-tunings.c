#include "input/wf-stale-tunings.h"

#include "input/wf-old-tunings.h"
#include "kernel/tuning/wf-definition.h"
#include "kernel/wf-freedom.h"

static gboolean
differ (guint32 checksum, guint32 other)
{
  return wf_checksum_is_known (checksum) && wf_checksum_is_known (other) && checksum != other;
}

static guint32
get_checksum (const WfLaunch *traced)
{
  return traced->tuning != NULL && traced->tuning->checksum != 0 ? traced->tuning->checksum
                                                                 : traced->build.checksum;
}

/* Without both checksums, as in a log, only the figures and the proof can show a change. */
static gboolean
may_be_same_code (const WfLaunch *traced, const WfLaunch *other)
{
  const WfBuild *a = &traced->build, *b = &other->build;

  if (wf_kernel_record_contradict_build (traced, other) != 0)
    return FALSE;
  if (wf_checksum_is_known (get_checksum (traced)) && wf_checksum_is_known (b->checksum))
    return get_checksum (traced) == b->checksum;
  return !(a->facts & b->facts & WF_FACT_READ)
         || wf_build_get_freedom (a) == wf_build_get_freedom (b);
}

/* "sm_90" and "sm_90a" are both code for the GPU that was timed. */
static gboolean
has_same_target (const WfLaunch *traced, const WfLaunch *other)
{
  WfCode a, b;

  return traced->build.arch != NULL && other->build.arch != NULL
         && wf_code_parse (traced->build.arch, &a) && wf_code_parse (other->build.arch, &b)
         && a.cc == b.cc;
}

/* Nothing shows which of two inputs is the newer, so any other code counts as a rebuild. */
static gboolean
was_rebuilt (const WfKernelRecord *own, const GPtrArray *namesakes)
{
  gboolean is_elsewhere = FALSE;

  WF_FOREACH_PTR (const WfKernelRecord, other, namesakes)
    {
      if (other->input == own->input || other->origin == WF_ORIGIN_UNLINKED
          || other->launch.build.registers == WF_UNKNOWN
          || !has_same_target (&own->launch, &other->launch))
        continue;
      if (may_be_same_code (&own->launch, &other->launch))
        return FALSE;
      is_elsewhere = TRUE;
    }
  return is_elsewhere;
}

/* A record starts with its launch. */
static gboolean
is_stale (const WfDefinition *launches, GHashTable *by_name)
{
  WF_FOREACH_PTR (const WfKernelRecord, own, launches)
    if (differ (get_checksum (&own->launch), own->launch.build.checksum)
        || was_rebuilt (own, g_hash_table_lookup (by_name, own->launch.build.name)))
      return TRUE;
  return FALSE;
}

static void
review_input (guint input, const GArray *records, GHashTable *by_name, WfLaunchList *list)
{
  g_autoptr (GPtrArray) traced = g_ptr_array_new ();
  g_autoptr (GPtrArray) definitions = NULL;

  WF_FOREACH (WfKernelRecord, record, records)
    {
      WfBuild *build = &record->launch.build;

      if (record->input != input || record->is_dropped || build->name == NULL)
        continue;
      build->demangled = wf_launch_list_get_demangled (list, build->name);
      g_ptr_array_add (traced, &record->launch);
    }
  definitions = wf_definitions_dup_tuned (traced);
  for (guint i = 0; i < definitions->len; i++)
    if (is_stale (definitions->pdata[i], by_name))
      wf_definition_withdraw (definitions->pdata[i], list, WF_REASON_CODE_CHANGED);
    else
      wf_old_tunings_migrate (definitions->pdata[i], list);
}

static GHashTable *
index_by_name (const GArray *records)
{
  GHashTable *by_name = wf_multimap_new (NULL, NULL);

  WF_FOREACH (const WfKernelRecord, record, records)
    wf_multimap_add (by_name, record->launch.build.name, record);
  return by_name;
}

void
wf_stale_tunings_withdraw (const GArray *records, WfLaunchList *list)
{
  g_autoptr (GHashTable) by_name = NULL;
  guint reviewed = 0;

  WF_FOREACH (const WfKernelRecord, record, records)
    {
      if (record->launch.tuning == NULL || record->input == reviewed)
        continue;
      if (by_name == NULL)
        by_name = index_by_name (records);
      reviewed = record->input;
      review_input (reviewed, records, by_name, list);
    }
}
