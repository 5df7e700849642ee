#include "input/profile/wf-profile-stats.h"

#include "base/wf-limits.h"
#include "kernel/wf-fields.h"

#include <string.h>

#define DIGITS "0123456789"
#define MAKER "NVIDIA "

struct WfProfileStats
{
  WfReader *reader;
  /* One for each distinct configuration. Their `gpu` is still the profiler's label for the device.
   */
  GPtrArray *launches;
  GHashTable *set;
  GHashTable *described; /* Maps some of those labels to a WfProfiledGpu. */
  GHashTable *targets;   /* A WfTarget for each device's name that was looked up. */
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
  self->launches = g_ptr_array_new_with_free_func (g_free);
  self->set = g_hash_table_new (hash_configuration, equal_configurations);
  self->described = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->targets = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
wf_profile_stats_free (WfProfileStats *self)
{
  g_ptr_array_unref (self->launches);
  g_hash_table_unref (self->set);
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

/* Adds @launch to the count of its configuration. */
static void
count (const WfProfileStats *self, const WfLaunch *launch)
{
  WfLaunch *known = g_hash_table_lookup (self->set, launch);

  if (known == NULL)
    {
      g_ptr_array_add (self->launches, known = g_memdup2 (launch, sizeof *launch));
      g_hash_table_add (self->set, known);
      return;
    }
  add_up (&known->timing.launches, launch->timing.launches);
  add_up (&known->timing.time_ns, launch->timing.time_ns);
  known->smem_is_approximate = known->smem_is_approximate || launch->smem_is_approximate;
}

gboolean
wf_profile_stats_add (WfProfileStats *self, const WfLaunch *launch, GError **error)
{
  count (self, launch);
  return wf_limits_check_kernels (self->launches->len, 0, error);
}

void
wf_profile_stats_describe (WfProfileStats *self, const char *device, WfProfiledGpu gpu)
{
  WfLaunchList *list = self->reader->list;

  gpu.name = wf_launch_list_intern (list, gpu.name);
  g_hash_table_insert (self->described, (gpointer)wf_launch_list_intern (list, device),
                       g_memdup2 (&gpu, sizeof gpu));
}

gsize
wf_name_measure_unnumbered (const char *text, const char *brackets)
{
  const char *open = strrchr (text, brackets[0]);
  const gsize n_digits = open != NULL ? strspn (open + 1, DIGITS) : 0;

  return n_digits > 0 && open > text && open[-1] == ' '
                 && g_str_equal (open + 1 + n_digits, brackets + 1)
             ? (gsize)(open - 1 - text)
             : strlen (text);
}

/* Only newer drivers start every name with "NVIDIA ", so names are compared without it. */
static const char *
skip_maker (const char *name)
{
  return g_str_has_prefix (name, MAKER) ? name + strlen (MAKER) : name;
}

/* Returns the architecture and SM count of the products whose names begin with @start, as far as
 * they all agree. The GPU's name is set only if exactly one matches. */
static WfTarget
find_by_start (const char *start, const WfCatalog *catalog)
{
  WfTarget target = WF_NO_TARGET;

  for (guint i = 0; i < wf_catalog_get_n_gpus (catalog); i++)
    {
      const WfGpu *gpu = wf_catalog_get_gpu (catalog, i);

      if (!g_str_has_prefix (skip_maker (gpu->name), skip_maker (start)))
        continue;
      if (target.arch != NULL && target.arch->cc != gpu->cc)
        return WF_NO_TARGET;
      if (target.arch == NULL)
        target = (WfTarget){ wf_catalog_lookup (catalog, gpu->cc), gpu->name, gpu->sm_count };
      else
        target = (WfTarget){ target.arch, NULL,
                             gpu->sm_count == target.sm_count ? gpu->sm_count : WF_UNKNOWN };
    }
  return target;
}

/* @device is "NVIDIA A10 (0)", "Tesla V100-SXM2…" where the profiler has cut the name short, or
 * only a number. */
static WfTarget
find_target (const WfProfileStats *self, const char *device, const WfLaunch *launch)
{
  const WfReadOptions *options = self->reader->options;
  const WfTarget *known = g_hash_table_lookup (self->targets, device);
  g_autofree char *name = g_strndup (device, wf_name_measure_unnumbered (device, "()"));
  const gboolean is_cut = g_str_has_suffix (name, "…");
  g_autofree char *shown = NULL;
  WfTarget target = WF_NO_TARGET;

  if (known != NULL || name[strspn (name, DIGITS)] == '\0')
    return known != NULL ? *known : target;
  shown = wf_text_dup_line (name, WF_SHOWN_NAME_CHARS);
  if (is_cut)
    {
      name[strlen (name) - strlen ("…")] = '\0';
      target = find_by_start (name, options->catalog);
    }
  else
    wf_catalog_find_gpu (options->catalog, name, &target, NULL);
  g_hash_table_insert (self->targets, (gpointer)device, g_memdup2 (&target, sizeof target));
  if (target.arch == NULL && launch->build.arch == NULL && options->target == NULL)
    wf_reader_advise (self->reader, WF_WARNING_PLAIN, launch->location.line,
                      WF_REMEDY_CHOOSE_TARGET, "the device “%s” is %s", shown,
                      is_cut ? "cut too short to tell its architecture"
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

/* Launches on several GPUs of one kind are counted together. */
static void
settle_devices (WfProfileStats *self)
{
  gsize n_launches;
  g_autofree gpointer *launches = g_ptr_array_steal (self->launches, &n_launches);

  g_hash_table_remove_all (self->set);
  for (gsize i = 0; i < n_launches; i++)
    {
      settle_device (self, launches[i]);
      count (self, launches[i]);
      g_free (launches[i]);
    }
}

void
wf_profile_stats_finish (WfProfileStats *self)
{
  const WfFields smem = WF_FIELD_BIT (WF_FIELD_STATIC_SMEM) | WF_FIELD_BIT (WF_FIELD_DYNAMIC_SMEM);
  const WfFields registers = WF_FIELD_BIT (WF_FIELD_REGISTERS);
  const WfLaunch *lacking = NULL;
  const GPtrArray *launches = self->launches;
  WfFields given = 0;

  settle_devices (self);
  for (guint i = 0; i < launches->len; i++)
    given |= wf_fields_find_stated (smem | registers, launches->pdata[i]);
  WF_FOREACH_PTR (const WfLaunch, launch, launches)
    {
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
