#include "trace/wf-launch-stats.h"

#include "base/wf-limits.h"
#include "base/wf-unknown.h"

#include <string.h>

/* Once a kernel has this many configurations, new ones that differ only in their grids are merged.
 * At twice as many, the block and the dynamic shared memory are ignored too. */
#define MAX_CONFIGURATIONS 1024

#define MAX_SAMPLES 512

/* A delay of less than a launch's time divided by this does not count as a disturbance. */
#define NEGLIGIBLE_DIVISOR 50

/* After a delay, the program takes a while to launch what a kernel is waiting for. */
#define RESUMING_NS 1000000

/* The cache that a capture has emptied may change a launch's time by up to this factor. */
#define ALIKE_FACTOR 4

gint64
wf_configuration_find_stand_in_ns (const WfConfiguration *self, const WfDisturbedLaunch *launch)
{
  const gint64 own_ns = launch->sample.duration_ns;
  const gint64 least_ns = launch->delay_ns > 0
                              ? own_ns - launch->delay_ns - launch->delay_ns / 8 - RESUMING_NS
                              : own_ns;
  gint64 nearest_ns = wf_distribution_get_median (&self->times_ns);

  if (nearest_ns == WF_UNKNOWN)
    return own_ns;
  for (guint i = 0; self->samples != NULL && i < self->samples->len; i++)
    {
      const gint64 ns = g_array_index (self->samples, WfLaunchSample, i).duration_ns;

      nearest_ns = ABS (ns - own_ns) < ABS (nearest_ns - own_ns) ? ns : nearest_ns;
    }
  return nearest_ns / ALIKE_FACTOR <= own_ns && least_ns / ALIKE_FACTOR <= nearest_ns ? nearest_ns
                                                                                      : own_ns;
}

gint64
wf_configuration_get_total_ns (const WfConfiguration *self)
{
  gint64 total_ns = self->times_ns.total;

  for (guint i = 0; self->disturbed != NULL && i < self->disturbed->len; i++)
    {
      const gint64 ns = wf_configuration_find_stand_in_ns (
          self, &g_array_index (self->disturbed, WfDisturbedLaunch, i));

      total_ns += MIN (ns, G_MAXINT64 - total_ns);
    }
  return total_ns;
}

static guint
hash_setup (gconstpointer key)
{
  const guint32 *words = key;
  guint hash = 0;

  for (gsize i = 0; i < sizeof (WfSpoolSetup) / sizeof *words; i++)
    hash = hash * 1000003 + words[i];
  return hash;
}

static gboolean
equal_setups (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (WfSpoolSetup)) == 0;
}

static void
free_configuration (gpointer data)
{
  WfConfiguration *configuration = data;

  wf_distribution_clear (&configuration->times_ns);
  g_clear_pointer (&configuration->samples, g_array_unref);
  g_clear_pointer (&configuration->disturbed, g_array_unref);
  g_free (configuration);
}

WfLaunchStats *
wf_launch_stats_new (gboolean keeps_samples)
{
  WfLaunchStats *self = g_new0 (WfLaunchStats, 1);

  self->keeps_samples = keeps_samples;
  self->names = g_ptr_array_new_with_free_func (g_free);
  self->devices = g_array_new (FALSE, FALSE, sizeof (WfSpoolDevice));
  self->configurations = g_ptr_array_new_with_free_func (free_configuration);
  self->library_kernels = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->name_numbers = g_hash_table_new (g_str_hash, g_str_equal);
  self->known = g_hash_table_new (hash_setup, equal_setups);
  self->n_configurations = g_array_new (FALSE, TRUE, sizeof (guint));
  self->n_launches = g_array_new (FALSE, TRUE, sizeof (gint64));
  return self;
}

void
wf_launch_stats_free (WfLaunchStats *self)
{
  g_hash_table_unref (self->name_numbers);
  g_hash_table_unref (self->known);
  g_hash_table_unref (self->library_kernels);
  g_ptr_array_unref (self->names);
  g_array_unref (self->devices);
  g_ptr_array_unref (self->configurations);
  g_array_unref (self->n_configurations);
  g_array_unref (self->n_launches);
  g_free (self);
}

gboolean
wf_launch_stats_is_in_library (const WfLaunchStats *self, const char *name)
{
  return g_hash_table_contains (self->library_kernels, &(guint64){ wf_hash_name (name) });
}

guint
wf_launch_stats_add_name (WfLaunchStats *self, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  const guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->name_numbers, valid));

  if (number > 0)
    return number - 1;
  g_ptr_array_add (self->names, valid);
  g_hash_table_insert (self->name_numbers, g_steal_pointer (&valid),
                       GUINT_TO_POINTER (self->names->len));
  g_array_set_size (self->n_configurations, self->names->len);
  g_array_set_size (self->n_launches, self->names->len);
  return self->names->len - 1;
}

guint
wf_launch_stats_add_device (WfLaunchStats *self, const WfSpoolDevice *device)
{
  for (guint i = 0; i < self->devices->len; i++)
    {
      const WfSpoolDevice *known = &g_array_index (self->devices, WfSpoolDevice, i);

      if (strncmp (known->name, device->name, sizeof known->name) == 0
          && known->sm_count == device->sm_count && known->major == device->major
          && known->minor == device->minor)
        return i;
    }
  g_array_append_vals (self->devices, device, 1);
  return self->devices->len - 1;
}

/* If the kernel has too many configurations, clears the parts of @setup that are no longer told
 * apart. Returns whether it did. */
static gboolean
lump (const WfLaunchStats *self, WfSpoolSetup *setup)
{
  const guint n_known = g_array_index (self->n_configurations, guint, setup->name);

  if (n_known < MAX_CONFIGURATIONS)
    return FALSE;
  memset (setup->grid, 0, sizeof setup->grid);
  if (n_known >= 2 * MAX_CONFIGURATIONS && !g_hash_table_contains (self->known, setup))
    {
      memset (setup->block, 0, sizeof setup->block);
      setup->dynamic_smem = -1;
    }
  return TRUE;
}

static WfConfiguration *
find_configuration (WfLaunchStats *self, WfSpoolSetup setup)
{
  WfConfiguration *found = g_hash_table_lookup (self->known, &setup);
  const gboolean is_lumped = found == NULL && lump (self, &setup);

  if (is_lumped)
    found = g_hash_table_lookup (self->known, &setup);
  self->n_lumped += is_lumped;
  if (found != NULL || self->configurations->len >= WF_MAX_KERNELS)
    return found;

  found = g_memdup2 (&(WfConfiguration){ setup, is_lumped }, sizeof *found);
  g_ptr_array_add (self->configurations, found);
  g_hash_table_add (self->known, found);
  g_array_index (self->n_configurations, guint, setup.name)++;
  return found;
}

/* When the samples are full, only every third is kept. The stride thus stays odd, so that a program
 * that alternates between two buffers is still sampled on both. */
static void
add_sample (WfConfiguration *self, WfLaunchSample sample)
{
  guint n_kept = 0;

  if (self->samples == NULL)
    {
      self->samples = g_array_new (FALSE, FALSE, sizeof sample);
      self->stride = 1;
    }
  if (sample.number % self->stride == 0)
    g_array_append_val (self->samples, sample);
  if (self->samples->len < MAX_SAMPLES)
    return;
  self->stride *= 3;
  for (guint i = 0; i < self->samples->len; i += 3)
    g_array_index (self->samples, WfLaunchSample, n_kept++)
        = g_array_index (self->samples, WfLaunchSample, i);
  g_array_set_size (self->samples, n_kept);
}

static void
add_time (const WfLaunchStats *self, WfConfiguration *configuration, const WfSpoolLaunch *launch)
{
  const WfLaunchSample sample
      = { configuration->count, (gint64)MIN (launch->duration_ns, G_MAXINT64),
          g_array_index (self->n_launches, gint64, launch->setup.name) };
  const WfDisturbedLaunch disturbed
      = { sample, (gint64)MIN (launch->delay_ns, (guint64)sample.duration_ns), launch->capture };

  if (launch->capture != 0 || disturbed.delay_ns > sample.duration_ns / NEGLIGIBLE_DIVISOR)
    {
      if (configuration->disturbed == NULL)
        configuration->disturbed = g_array_new (FALSE, FALSE, sizeof disturbed);
      g_array_append_val (configuration->disturbed, disturbed);
      return;
    }
  wf_distribution_add (&configuration->times_ns, sample.duration_ns);
  if (self->keeps_samples)
    add_sample (configuration, sample);
}

gboolean
wf_launch_stats_add_launch (WfLaunchStats *self, const WfSpoolLaunch *launch)
{
  WfConfiguration *configuration = find_configuration (self, launch->setup);

  if (configuration == NULL)
    return FALSE;
  configuration->shared_per_sm
      = MAX (configuration->shared_per_sm, (gint64)MIN (launch->shared_per_sm, G_MAXINT));
  if (launch->setup.has_time)
    add_time (self, configuration, launch);
  configuration->count++;
  configuration->n_in_graphs += launch->is_in_graph != 0;
  g_array_index (self->n_launches, gint64, launch->setup.name)++;
  return TRUE;
}
