#include "input/wf-stale-tunings.h"

#include "input/wf-old-tunings.h"
#include "model/wf-definitions.h"
#include "model/wf-freedom.h"

#define REASON "Its code has changed since it was tuned. Tune it again."

static gboolean
differ (guint32 checksum, guint32 other)
{
  return wf_checksum_is_known (checksum) && wf_checksum_is_known (other) && checksum != other;
}

static guint32
get_checksum (const WfUse *traced)
{
  return traced->tuning != NULL && traced->tuning->checksum != 0 ? traced->tuning->checksum
                                                                 : traced->build.checksum;
}

/* Without both checksums, as in a log, only the figures and the proof can show a change. */
static gboolean
may_be_same_code (const WfUse *traced, const WfUse *other)
{
  const WfBuild *a = &traced->build, *b = &other->build;

  if (wf_sighting_contradict_build (traced, other) != 0)
    return FALSE;
  if (wf_checksum_is_known (get_checksum (traced)) && wf_checksum_is_known (b->checksum))
    return get_checksum (traced) == b->checksum;
  return !(a->facts & b->facts & WF_FACT_READ)
         || wf_build_get_freedom (a) == wf_build_get_freedom (b);
}

/* "sm_90" and "sm_90a" are both code for the GPU that was timed. */
static gboolean
has_same_target (const WfUse *traced, const WfUse *other)
{
  WfCode a, b;

  return traced->build.arch != NULL && other->build.arch != NULL
         && wf_code_parse (traced->build.arch, &a) && wf_code_parse (other->build.arch, &b)
         && a.cc == b.cc;
}

/* Nothing shows which of two inputs is the newer, so any other code counts as a rebuild. */
static gboolean
was_rebuilt (const WfSighting *own, const GPtrArray *namesakes)
{
  gboolean is_elsewhere = FALSE;

  for (guint i = 0; i < namesakes->len; i++)
    {
      const WfSighting *other = namesakes->pdata[i];

      if (other->input == own->input || other->origin == WF_ORIGIN_UNLINKED
          || other->use.build.registers == WF_UNKNOWN || !has_same_target (&own->use, &other->use))
        continue;
      if (may_be_same_code (&own->use, &other->use))
        return FALSE;
      is_elsewhere = TRUE;
    }
  return is_elsewhere;
}

/* A sighting starts with its use. */
static gboolean
is_stale (const GPtrArray *launches, GHashTable *by_name)
{
  for (guint i = 0; i < launches->len; i++)
    {
      const WfSighting *own = launches->pdata[i];

      if (differ (get_checksum (&own->use), own->use.build.checksum)
          || was_rebuilt (own, g_hash_table_lookup (by_name, own->use.build.name)))
        return TRUE;
    }
  return FALSE;
}

static void
review_input (guint input, const GArray *sightings, GHashTable *by_name, WfUseList *list)
{
  g_autoptr (GPtrArray) traced = g_ptr_array_new ();
  g_autoptr (GPtrArray) definitions = NULL;

  for (guint i = 0; i < sightings->len; i++)
    {
      WfSighting *sighting = &g_array_index (sightings, WfSighting, i);
      WfBuild *build = &sighting->use.build;

      if (sighting->input != input || sighting->is_dropped || build->name == NULL)
        continue;
      build->demangled = wf_use_list_get_demangled (list, build->name);
      g_ptr_array_add (traced, &sighting->use);
    }
  definitions = wf_definitions_dup_tuned (traced);
  for (guint i = 0; i < definitions->len; i++)
    if (is_stale (definitions->pdata[i], by_name))
      wf_definition_withdraw (definitions->pdata[i], list, REASON);
    else
      wf_old_tunings_migrate (definitions->pdata[i], list);
}

static GHashTable *
index_by_name (const GArray *sightings)
{
  GHashTable *by_name = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

  for (guint i = 0; i < sightings->len; i++)
    {
      WfSighting *sighting = &g_array_index (sightings, WfSighting, i);
      gpointer name = (gpointer)sighting->use.build.name;

      if (!g_hash_table_contains (by_name, name))
        g_hash_table_insert (by_name, name, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_name, name), sighting);
    }
  return by_name;
}

void
wf_stale_tunings_withdraw (const GArray *sightings, WfUseList *list)
{
  g_autoptr (GHashTable) by_name = NULL;
  guint reviewed = 0;

  for (guint i = 0; i < sightings->len; i++)
    {
      const WfSighting *sighting = &g_array_index (sightings, WfSighting, i);

      if (sighting->use.tuning == NULL || sighting->input == reviewed)
        continue;
      if (by_name == NULL)
        by_name = index_by_name (sightings);
      reviewed = sighting->input;
      review_input (reviewed, sightings, by_name, list);
    }
}
