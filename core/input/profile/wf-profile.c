#include "input/profile/wf-profile.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "kernel/wf-field.h"

#include <string.h>

#define MAX_TITLES 4

static const char *const titles[WF_N_METRICS][MAX_TITLES + 1] = {
  [WF_METRIC_BLOCK_X] = { "Block X", "BlkX", "launch__block_dim_x" },
  [WF_METRIC_BLOCK_Y] = { "Block Y", "BlkY", "launch__block_dim_y" },
  [WF_METRIC_BLOCK_Z] = { "Block Z", "BlkZ", "launch__block_dim_z" },
  [WF_METRIC_GRID_X] = { "Grid X", "GrdX", "launch__grid_dim_x" },
  [WF_METRIC_GRID_Y] = { "Grid Y", "GrdY", "launch__grid_dim_y" },
  [WF_METRIC_GRID_Z] = { "Grid Z", "GrdZ", "launch__grid_dim_z" },
  [WF_METRIC_BLOCK] = { "Block Size", "launch__block_size" },
  [WF_METRIC_GRID] = { "Grid Size", "launch__grid_size" },
  [WF_METRIC_REGISTERS] = { "Registers Per Thread", "Reg/Trd", "launch__registers_per_thread" },
  [WF_METRIC_STATIC_SMEM] = { "Static Shared Memory Per Block", "Static SMem", "StcSMem",
                              "launch__shared_mem_per_block_static" },
  [WF_METRIC_DYNAMIC_SMEM] = { "Dynamic Shared Memory Per Block", "Dynamic SMem", "DymSMem",
                               "launch__shared_mem_per_block_dynamic" },
  [WF_METRIC_SM_SMEM] = { "Shared Memory Configuration Size", "launch__shared_mem_config_size" },
  [WF_METRIC_CLUSTER] = { "Cluster Size", "launch__cluster_size" },
  [WF_METRIC_SM_COUNT] = { "# SMs", "launch__sm_count", "device__attribute_multiprocessor_count" },
  [WF_METRIC_CC_MAJOR] = { "device__attribute_compute_capability_major" },
  [WF_METRIC_CC_MINOR] = { "device__attribute_compute_capability_minor" },
  [WF_METRIC_INVOCATIONS] = { "Invocations" },
  [WF_METRIC_DURATION] = { "Duration", "gpu__time_duration.sum" },
  [WF_METRIC_CC] = { "CC" },
  [WF_METRIC_CACHE] = { "Function Cache Configuration", "launch__func_cache_config" },
  [WF_METRIC_DEVICE] = { "device__attribute_display_name", "Device" },
  [WF_METRIC_NAME] = { "Kernel Name", "Name", "Function Name", "Demangled Name" },
};

const char *const *
wf_metric_get_titles (WfMetric metric)
{
  return titles[metric];
}

WfMetric
wf_metric_find (const char *title)
{
  for (WfMetric metric = 0; metric < WF_METRIC_NAME; metric++)
    for (const char *const *own = titles[metric]; *own != NULL; own++)
      if (g_ascii_strcasecmp (title, *own) == 0)
        return metric;
  return WF_NO_METRIC;
}

static void
reset_launch (WfProfile *self)
{
  self->launch = wf_reader_start_launch (self->reader, self->launch.location.line);
  self->has_preference = FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (self->numbers); i++)
    self->numbers[i] = WF_UNKNOWN;
}

void
wf_profile_init (WfProfile *self, WfReader *reader, WfDialect dialect)
{
  *self = (WfProfile){ reader, wf_profile_stats_new (reader), dialect };
  reset_launch (self);
}

void
wf_profile_clear (WfProfile *self)
{
  g_clear_pointer (&self->stats, wf_profile_stats_free);
}

/* The product of three @sides, or @total if they are not stated. Returns WF_UNKNOWN unless the
 * result is from 1 to @max. */
static gint64
multiply (const gint64 *sides, gint64 total, gint64 max)
{
  gint64 product = sides[0] > 0 ? sides[0] : total;

  for (int i = 1; i < 3 && sides[0] > 0; i++)
    if (__builtin_mul_overflow (product, MAX (sides[i], 1), &product))
      return WF_UNKNOWN;
  return product > 0 && product <= max ? product : WF_UNKNOWN;
}

static WfShape
make_shape (const gint64 *sides)
{
  return (WfShape){ (int)sides[0], (int)MAX (sides[1], 1), (int)MAX (sides[2], 1) };
}

static gint64
or_unknown (gint64 count)
{
  return count > 0 ? count : WF_UNKNOWN;
}

static void
fill_config (WfLaunchConfig *config, const gint64 *numbers)
{
  const gint64 *block = &numbers[WF_METRIC_BLOCK_X], *grid = &numbers[WF_METRIC_GRID_X];
  const gint64 n_blocks = multiply (grid, numbers[WF_METRIC_GRID], G_MAXINT64);

  config->threads = multiply (block, numbers[WF_METRIC_BLOCK], G_MAXINT);
  if (config->threads > block[0] && block[0] > 0)
    config->block_shape = make_shape (block);
  if (config->threads <= 0 || n_blocks <= 0
      || __builtin_mul_overflow (config->threads, n_blocks, &config->total_threads))
    config->total_threads = WF_UNKNOWN;
  if (n_blocks > 0 && grid[0] > 0)
    config->grid_shape = make_shape (grid);
  config->dynamic_smem = MAX (numbers[WF_METRIC_DYNAMIC_SMEM], numbers[WF_METRIC_TOTAL_SMEM]);
  config->carveout_bytes = numbers[WF_METRIC_SM_SMEM];
  config->cluster = or_unknown (numbers[WF_METRIC_CLUSTER]);
  config->sm_count = or_unknown (numbers[WF_METRIC_SM_COUNT]);
}

static void
fill_launch (WfProfile *self)
{
  const gint64 *numbers = self->numbers;
  const WfCode code = wf_code_of_version (numbers[WF_METRIC_CC_MAJOR], numbers[WF_METRIC_CC_MINOR]);
  WfLaunch *launch = &self->launch;

  fill_config (&launch->config, numbers);
  launch->build.registers = numbers[WF_METRIC_REGISTERS];
  launch->build.static_smem = numbers[WF_METRIC_STATIC_SMEM];
  launch->build.arch = wf_launch_list_intern (
      self->reader->list,
      launch->build.arch == NULL && code.cc != 0 ? wf_code_format (code).text : launch->build.arch);
  launch->smem_is_total = numbers[WF_METRIC_TOTAL_SMEM] != WF_UNKNOWN;
  launch->timing.chose_carveout = !self->has_preference;
  launch->timing.launches = MAX (numbers[WF_METRIC_INVOCATIONS], 1);
  if (numbers[WF_METRIC_DURATION] == WF_UNKNOWN
      || __builtin_mul_overflow (numbers[WF_METRIC_DURATION], launch->timing.launches,
                                 &launch->timing.time_ns))
    launch->timing.time_ns = WF_UNKNOWN;
}

static gboolean
finish_launch (WfProfile *self, GError **error)
{
  const WfLaunch *launch = &self->launch;

  fill_launch (self);
  if (launch->build.registers == WF_UNKNOWN
      && (launch->config.threads == WF_UNKNOWN
          || (launch->build.name == NULL && self->may_lack_names)))
    return TRUE;
  if (launch->build.name == NULL && !self->may_lack_names)
    {
      wf_reader_miss (self->reader, launch->location.line,
                      "this launch has no name, and is left out");
      return TRUE;
    }
  self->n_launches++;
  return wf_profile_stats_add (self->stats, launch, error);
}

gboolean
wf_profile_start_launch (WfProfile *self, int line, GError **error)
{
  if (!finish_launch (self, error))
    return FALSE;
  self->launch.location.line = line;
  reset_launch (self);
  return wf_reader_check (self->reader, error);
}

static gboolean
read_number (WfProfile *self, WfMetric metric, const char *text, const char *unit, GError **error)
{
  const gboolean is_wide
      = metric == WF_METRIC_GRID || metric == WF_METRIC_DURATION || metric == WF_METRIC_INVOCATIONS;
  gboolean is_rounded;
  gint64 number;

  if (!wf_quantity_parse (text, unit, &self->dialect, &number, &is_rounded, error))
    return FALSE;
  if (!is_wide && number > G_MAXINT)
    return wf_refuse (error, "expected at most %s", WF_COUNT (G_MAXINT));
  if (is_rounded && (metric == WF_METRIC_STATIC_SMEM || metric == WF_METRIC_DYNAMIC_SMEM))
    self->launch.smem_is_approximate = TRUE;
  self->numbers[metric] = number;
  return TRUE;
}

/* "(32, 8, 1)", or "(32 8 1)". */
static gboolean
read_shape (WfProfile *self, WfMetric first, const char *text, GError **error)
{
  g_auto (GStrv) sides = g_strsplit_set (text + 1, strchr (text, ',') != NULL ? ",)" : " )", 4);

  if (g_strv_length (sides) != 4 || *sides[3] != '\0')
    return wf_refuse (error, "expected three dimensions, such as (32, 8, 1)");
  for (int i = 0; i < 3; i++)
    if (!read_number (self, first + i, g_strstrip (sides[i]), "", error))
      return FALSE;
  return TRUE;
}

static gboolean
read_name (WfProfile *self, const char *text, GError **error)
{
  g_autofree char *name = g_strndup (text, wf_name_measure_unnumbered (text, "[]"));

  if (strlen (text) > WF_MAX_NAME_BYTES)
    return wf_refuse (error, "longer than the limit of %s bytes", WF_COUNT (WF_MAX_NAME_BYTES));
  self->launch.build.name = wf_launch_list_intern (self->reader->list, name);
  return TRUE;
}

/* A spreadsheet saves 12.0 as 12. No supported profiler runs on sm_12, so a bare number is read as
 * a major version. */
static gboolean
read_capability (WfProfile *self, const char *text, GError **error)
{
  g_autofree char *version = g_strconcat (text, strpbrk (text, ".,_") ? "" : ".0", NULL);

  return wf_field_parse (WF_FIELD_ARCH, &self->launch, version, NULL, error);
}

gboolean
wf_profile_set (WfProfile *self, WfMetric metric, const char *text, const char *unit,
                GError **error)
{
  if (*text == '\0' || g_str_equal (text, "-") || g_str_equal (text, "None")
      || g_ascii_strcasecmp (text, "n/a") == 0 || g_ascii_strcasecmp (text, "nan") == 0)
    return TRUE;

  switch (metric)
    {
    case WF_METRIC_NAME:
      return read_name (self, text, error);
    case WF_METRIC_CC:
      return read_capability (self, text, error);
    case WF_METRIC_CACHE:
      self->has_preference
          = strcasestr (text, "prefer") != NULL && strcasestr (text, "none") == NULL;
      return TRUE;
    case WF_METRIC_DEVICE:
      /* Nsight Compute may give both the device's number and its name. Prefer the name. */
      if (self->launch.config.gpu == NULL || !g_ascii_isdigit (*text))
        self->launch.config.gpu = wf_launch_list_intern (self->reader->list, text);
      return TRUE;
    default:
      if (*text == '(' && (metric == WF_METRIC_BLOCK || metric == WF_METRIC_GRID))
        return read_shape (self, metric == WF_METRIC_BLOCK ? WF_METRIC_BLOCK_X : WF_METRIC_GRID_X,
                           text, error);
      return read_number (self, metric, text, unit, error);
    }
}

const char *
wf_profile_choose (const WfProfile *self, WfMetric metric, const char *least, const char *most,
                   const char *mean)
{
  if (metric == WF_METRIC_DURATION)
    return mean;
  if (!g_str_equal (least, most) && metric != WF_METRIC_SM_SMEM)
    wf_reader_warn (self->reader, self->launch.location.line,
                    "the launches of this summary differ in %s, and all count as the largest",
                    titles[metric][0]);
  return most;
}

gboolean
wf_profile_finish (WfProfile *self, GError **error)
{
  if (!wf_profile_start_launch (self, 0, error))
    return FALSE;
  wf_profile_stats_finish (self->stats);
  return TRUE;
}
