#include "capture/wf-hotspots.h"

#include "base/wf-numbers.h"
#include "capture/wf-board.h"

/* The order may still change, so a few more kernels than will be tuned count as hot, down to half
 * the share that tuning needs. */
#define RUNNERS_UP 2

struct WfHotspots
{
  const WfTuneOptions *options;
  WfPatterns *patterns, *excluded;
  WfLaunchList *kernels;
  GHashTable *by_kernel, *by_key;
  GPtrArray *definitions;
  guint n_configurations; /* How many of the stats' configurations are known. */
};

static void
free_definition (gpointer data)
{
  WfTimedDefinition *definition = data;

  g_array_unref (definition->configurations);
  g_free (definition);
}

WfHotspots *
wf_hotspots_new (const WfTuneOptions *options)
{
  const WfHotspots hotspots = { options,
                                wf_patterns_new ((const char *const *)options->patterns),
                                wf_patterns_new ((const char *const *)options->excluded),
                                wf_launch_list_new (),
                                g_hash_table_new (g_str_hash, g_str_equal),
                                g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                                g_ptr_array_new_with_free_func (free_definition) };

  return g_memdup2 (&hotspots, sizeof hotspots);
}

void
wf_hotspots_free (WfHotspots *self)
{
  wf_patterns_free (self->patterns);
  wf_patterns_free (self->excluded);
  g_hash_table_unref (self->by_kernel);
  g_hash_table_unref (self->by_key);
  g_ptr_array_unref (self->definitions);
  wf_launch_list_unref (self->kernels);
  g_free (self);
}

WfTimedDefinition *
wf_hotspots_get_definition (WfHotspots *self, const WfLaunchStats *stats, const char *name)
{
  WfTimedDefinition *definition = g_hash_table_lookup (self->by_kernel, name);
  g_autofree char *key = NULL;
  const WfLaunch *launch;
  WfLaunch named;

  if (definition != NULL)
    return definition;
  wf_launch_init (&named);
  named.build.name = name;
  named.build.facts = wf_launch_stats_is_in_library (stats, name) ? WF_FACT_LIBRARY : 0;
  launch = wf_launch_list_add (self->kernels, &named);
  key = wf_launch_dup_definition (launch);
  definition = g_hash_table_lookup (self->by_key, key);
  if (definition == NULL)
    {
      definition = g_new0 (WfTimedDefinition, 1);
      definition->configurations = g_array_new (FALSE, FALSE, sizeof (WfTimedConfiguration));
      g_ptr_array_add (self->definitions, definition);
      g_hash_table_insert (self->by_key, g_steal_pointer (&key), definition);
    }
  definition->is_wanted
      |= wf_tune_options_want (self->options, self->patterns, self->excluded, launch);
  g_hash_table_insert (self->by_kernel, (gpointer)launch->build.name, definition);
  return definition;
}

static void
add_new_configurations (WfHotspots *self, const WfLaunchStats *stats)
{
  for (; self->n_configurations < stats->configurations->len; self->n_configurations++)
    {
      const WfConfiguration *configuration = stats->configurations->pdata[self->n_configurations];
      const char *name = stats->names->pdata[configuration->setup.name];
      const WfTimedConfiguration timed
          = { configuration, name, wf_configuration_hash (name, &configuration->setup) };

      if (configuration->setup.has_time)
        g_array_append_val (wf_hotspots_get_definition (self, stats, name)->configurations, timed);
    }
}

static void
add_up (WfTimedDefinition *definition)
{
  definition->time_ns = 0;
  WF_FOREACH (WfTimedConfiguration, timed, definition->configurations)
    {
      timed->time_ns = wf_configuration_get_total_ns (timed->configuration);
      definition->time_ns += (double)timed->time_ns;
    }
}

static int
compare_definitions (gconstpointer first, gconstpointer second)
{
  const double a = (*(const WfTimedDefinition *const *)first)->time_ns;
  const double b = (*(const WfTimedDefinition *const *)second)->time_ns;

  return WF_COMPARE (b, a);
}

static int
compare_configurations (gconstpointer first, gconstpointer second)
{
  const gint64 a = ((const WfTimedConfiguration *)first)->time_ns;
  const gint64 b = ((const WfTimedConfiguration *)second)->time_ns;

  return WF_COMPARE (b, a);
}

const GPtrArray *
wf_hotspots_update (WfHotspots *self, const WfLaunchStats *stats)
{
  double all_ns = 0;
  guint rank = 0;

  add_new_configurations (self, stats);
  WF_FOREACH_PTR (WfTimedDefinition, definition, self->definitions)
    {
      add_up (definition);
      all_ns += definition->time_ns;
    }
  g_ptr_array_sort (self->definitions, compare_definitions);
  WF_FOREACH_PTR (WfTimedDefinition, definition, self->definitions)
    {
      definition->is_hot = definition->is_wanted && definition->time_ns > 0
                           && wf_tune_options_take (
                               self->options, rank > RUNNERS_UP ? rank - RUNNERS_UP : MIN (rank, 1),
                               200 * definition->time_ns / all_ns);
      rank += definition->is_wanted;
      if (definition->is_hot)
        g_array_sort (definition->configurations, compare_configurations);
    }
  return self->definitions;
}
