#include "input/profile/wf-profile-stats.h"

#include "base/wf-limits.h"
#include "input/profile/wf-device-name.h"
#include "kernel/wf-fields.h"

#include <string.h>

/* One launch for each distinct configuration. */
typedef struct
{
  GPtrArray *launches;
  GHashTable *set;
} Configurations;

struct WfProfileStats
{
  WfReader *reader;
  Configurations launches; /* Their `gpu` is still the profiler's label for the device. */
  GHashTable *described;   /* Maps some of those labels to a WfProfiledGpu. */
  GHashTable *targets;     /* A WfTarget for each device's name that was looked up. */
};

static guint
hash_configuration (gconstpointer launch)
{
  return wf_fields_hash (wf_fields_with_role (WF_ROLES_FIGURES), launch) * 31
         + g_direct_hash (((const WfLaunch *)launch)->config.gpu);
}

static gboolean
equal_configurations (gconstpointer a, gconstpointer b)
{
  return wf_fields_compare (wf_fields_with_role (WF_ROLES_TYPED), a, b) == 0;
}

WfProfileStats *
wf_profile_stats_new (WfReader *reader)
{
  WfProfileStats *self = g_new (WfProfileStats, 1);

  self->reader = reader;
  self->launches.launches = g_ptr_array_new_with_free_func (g_free);
  self->launches.set = g_hash_table_new (hash_configuration, equal_configurations);
  self->described = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->targets = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
wf_profile_stats_free (WfProfileStats *self)
{
  g_ptr_array_unref (self->launches.launches);
  g_hash_table_unref (self->launches.set);
  g_hash_table_unref (self->described);
  g_hash_table_unref (self->targets);
  g_free (self);
}

static void
add_up (gint64 *total, gint64 more)
{
  if (*total == WF_UNKNOWN || more == WF_UNKNOWN || __builtin_add_overflow (*total, more, total))
    *total = WF_UNKNOWN;
}

/* Adds the launches of @launch to those of its configuration; FALSE if that is a new one. */
static gboolean
count_again (const Configurations *self, const WfLaunch *launch)
{
  WfLaunch *known = g_hash_table_lookup (self->set, launch);

  if (known == NULL)
    return FALSE;
  add_up (&known->timing.launches, launch->timing.launches);
  add_up (&known->timing.time_ns, launch->timing.time_ns);
  known->smem_is_approximate = known->smem_is_approximate || launch->smem_is_approximate;
  return TRUE;
}

static void
keep (const Configurations *self, WfLaunch *launch)
{
  g_ptr_array_add (self->launches, launch);
  g_hash_table_add (self->set, launch);
}

gboolean
wf_profile_stats_add (WfProfileStats *self, const WfLaunch *launch, GError **error)
{
  if (!count_again (&self->launches, launch))
    keep (&self->launches, g_memdup2 (launch, sizeof *launch));
  return wf_limits_check_kernels (self->launches.launches->len, 0, error);
}

void
wf_profile_stats_describe (WfProfileStats *self, const char *device, WfProfiledGpu gpu)
{
  WfLaunchList *list = self->reader->list;

  gpu.name = wf_launch_list_intern (list, gpu.name);
  g_hash_table_insert (self->described, (gpointer)wf_launch_list_intern (list, device),
                       g_memdup2 (&gpu, sizeof gpu));
}

static WfTarget
find_target (const WfProfileStats *self, const char *name, const WfLaunch *launch)
{
  const WfReadOptions *options = self->reader->options;
  const WfTarget *known = g_hash_table_lookup (self->targets, name);
  g_autofree char *shown = NULL;
  WfTarget target;

  if (known != NULL)
    return *known;
  target = wf_device_name_find (name, options->catalog, &shown);
  g_hash_table_insert (self->targets, (gpointer)name, g_memdup2 (&target, sizeof target));
  if (target.arch == NULL && shown != NULL && launch->build.arch == NULL && options->target == NULL)
    wf_reader_advise (self->reader, WF_WARNING_PLAIN, launch->location.line,
                      WF_REMEDY_CHOOSE_TARGET, "the device “%s” is %s", shown,
                      g_str_has_suffix (shown, "…") ? "cut too short to tell its architecture"
                                                    : "not in the table of GPUs");
  return target;
}

/* Replaces the profiler's device label with a known GPU. A compute capability or SM count that the
 * file states takes precedence over what the device's name suggests. */
static void
settle_device (const WfProfileStats *self, WfLaunch *launch)
{
  WfLaunchList *list = self->reader->list;
  const WfProfiledGpu *described = g_hash_table_lookup (self->described, launch->config.gpu);
  const WfProfiledGpu gpu
      = described != NULL ? *described : (WfProfiledGpu){ launch->config.gpu, 0, WF_UNKNOWN };
  WfTarget target;

  if (gpu.cc != 0)
    launch->build.arch = wf_launch_list_intern (list, wf_code_format ((WfCode){ gpu.cc }).text);
  if (gpu.sm_count > 0)
    launch->config.sm_count = gpu.sm_count;

  target = gpu.name != NULL ? find_target (self, gpu.name, launch) : WF_NO_TARGET;
  launch->config.gpu = NULL;
  if (target.arch != NULL
      && (launch->build.arch == NULL || g_str_equal (launch->build.arch, target.arch->name)))
    {
      launch->build.arch = wf_launch_list_intern (list, target.arch->name);
      launch->config.gpu = wf_launch_list_intern (list, target.gpu);
      if (target.gpu == NULL && launch->config.sm_count == WF_UNKNOWN)
        launch->config.sm_count = target.sm_count;
    }
}

/* Launches on several GPUs of one kind become one launch. */
static void
settle_devices (WfProfileStats *self)
{
  gsize n_uses;
  g_autofree WfLaunch **launches
      = (WfLaunch **)g_ptr_array_steal (self->launches.launches, &n_uses);

  g_hash_table_remove_all (self->launches.set);
  for (gsize i = 0; i < n_uses; i++)
    {
      settle_device (self, launches[i]);
      if (count_again (&self->launches, launches[i]))
        g_free (launches[i]);
      else
        keep (&self->launches, launches[i]);
    }
}

void
wf_profile_stats_finish (WfProfileStats *self)
{
  const WfFields smem = WF_FIELD_BIT (WF_FIELD_STATIC_SMEM) | WF_FIELD_BIT (WF_FIELD_DYNAMIC_SMEM);
  const WfFields registers = WF_FIELD_BIT (WF_FIELD_REGISTERS);
  const WfLaunch *lacking = NULL;
  const GPtrArray *launches = self->launches.launches;
  WfFields given = 0;

  settle_devices (self);
  for (guint i = 0; i < launches->len; i++)
    given |= wf_fields_find_stated (smem | registers, launches->pdata[i]);
  for (guint i = 0; i < launches->len; i++)
    {
      const WfLaunch *launch = launches->pdata[i];

      if (lacking == NULL && wf_fields_find_stated (given, launch) != given)
        lacking = launch;
      wf_reader_add (self->reader, launch,
                     launch->build.registers != WF_UNKNOWN ? WF_ORIGIN_ROW : WF_ORIGIN_TIMING);
    }
  if (launches->len == 0)
    wf_reader_explain (self->reader, WF_WARNING_GAP, WF_REMEDY_NONE,
                       "no kernel found: this profile has no kernel launch");
  else if (!(given & registers))
    wf_reader_explain (
        self->reader, WF_WARNING_PLAIN, WF_REMEDY_NONE,
        "this profile has no register counts; with Nsight Compute, add --section LaunchStats");
  else if (!(given & smem))
    wf_reader_miss (self->reader, 0, "this profile does not give shared memory, which counts as 0");
  else if (lacking != NULL)
    wf_reader_miss (self->reader, lacking->location.line,
                    "this launch lacks its registers or a shared size, which others have; the "
                    "profile may be cut short");
}
