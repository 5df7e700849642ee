#include "advice/wf-row.h"

#include "hardware/wf-launch-error.h"
#include "hardware/wf-ptx-targets.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/wf-launch-target.h"
#include "kernel/wf-refusal.h"

#include <string.h>

WfRow
wf_row_evaluate (const WfLaunch *launch, const WfCatalog *catalog, WfTarget target, gboolean opt_in)
{
  WfRow row = { launch, wf_launch_choose_target (launch, catalog, target), .opt_in = opt_in };
  const WfArch *arch = row.target.arch;

  if (arch == NULL)
    return row;

  row.fit = wf_launch_get_fit (launch, catalog, arch);
  if (wf_launch_get_demand (launch).cluster > arch->max_cluster_portable
      && arch->max_cluster_nonportable == WF_UNKNOWN)
    return row;

  row.evaluated = TRUE;
  row.demand = wf_launch_get_demand (launch);
  row.recommendation = wf_recommend (&row.target, launch, opt_in);
  row.safe_threads = wf_recommendation_get_threads (&row.recommendation);

  /* If no size launches, the row is evaluated at one thread, which shows the error that no block
   * size can fix. */
  return wf_row_at (&row, row.demand.threads > 0 ? row.demand.threads
                                                 : MAX (row.recommendation.default_threads, 1));
}

WfRow
wf_row_evaluate_altered (const WfRow *self, const WfLaunch *launch, const WfCatalog *catalog,
                         WfTarget target)
{
  WfRow row = wf_row_evaluate (launch, catalog, target, self->opt_in);

  row.kernel = self->kernel;
  row.family = self->family;
  row.rank_spread = self->rank_spread;
  return row;
}

static void
apply_refusal (WfRow *self)
{
  WfOccupancy *result = &self->occupancy;
  const WfLaunchError cause = wf_refusal_find (self->launch, &self->target, &self->demand);

  if (cause == WF_LAUNCH_OK)
    return;
  result->error = cause;
  result->blocks = result->warps = result->api_blocks = 0;
  result->limiters = 0;
}

WfRow
wf_row_at (const WfRow *self, int threads)
{
  WfRow row = *self;

  if (!row.evaluated)
    return row;
  if (threads != row.demand.threads)
    {
      row.demand = wf_demand_with (&row.demand, WF_AXIS_THREADS, threads);
      row.capped = NULL;
    }
  wf_occupancy_compute (row.target.arch, &row.demand, &row.occupancy);
  if (row.occupancy.blocks > 0
      && (row.launch->config.threads == WF_UNKNOWN || row.launch->config.threads == threads))
    apply_refusal (&row);
  return row;
}

WfShape
wf_row_find_block (const WfRow *self, int threads)
{
  const WfRecommendation *recommendation = &self->recommendation;
  const WfSizeRule rule = wf_recommendation_get_threads_if_any_size (recommendation) > 0
                              ? wf_size_rule_for_any_size (self->launch)
                              : wf_size_rule_for (self->launch);

  return threads == wf_recommendation_get_threads (recommendation)
             ? recommendation->block
             : wf_size_rule_find_block (&rule, threads);
}

int
wf_row_find_peak_threads (const WfRow *self)
{
  int best = self->recommendation.default_threads;
  int most_warps = wf_row_at (self, MAX (best, 1)).occupancy.warps;

  for (int threads = WF_WARP_SIZE; threads <= self->target.arch->max_threads_per_block;
       threads += WF_WARP_SIZE)
    {
      const int warps = wf_row_at (self, threads).occupancy.warps;

      if (warps > most_warps
          || (warps == most_warps && warps > 0 && wf_size_is_ordinary (threads)
              && !wf_size_is_ordinary (best)))
        {
          best = threads;
          most_warps = warps;
        }
    }
  return best;
}

int
wf_row_find_marked_threads (const WfRow *self)
{
  if (self->recommendation.basis == WF_SIZE_UNKNOWN)
    return wf_row_find_peak_threads (self);
  return wf_recommendation_get_named_threads (&self->recommendation);
}

char *
wf_row_dup_launch_error (const WfRow *self)
{
  const WfLaunchError error = self->occupancy.error;

  if (error == WF_LAUNCH_OK)
    return NULL;
  if (error <= WF_LAUNCH_SHARED)
    return wf_launch_error_dup_text (self->target.arch, &self->demand);
  return wf_refusal_dup_text (error, self->launch, &self->target, &self->demand);
}

char *
wf_row_dup_limiters (const WfRow *self)
{
  GString *text = g_string_new (NULL);
  guint rest = self->occupancy.limiters;

  if (!self->evaluated || self->occupancy.warps == self->target.arch->max_warps_per_sm)
    rest = 0;
  for (WfResource resource = 0; resource < WF_N_RESOURCES; resource++)
    if (rest & (1U << resource))
      {
        rest &= ~(1U << resource);
        if (text->len > 0)
          g_string_append (text, rest != 0 ? ", " : " and ");
        g_string_append (text, wf_resource_get_label (resource));
      }
  return g_string_free (text, FALSE);
}

char *
wf_row_dup_summary (const WfRow *self)
{
  const WfArch *arch = self->target.arch;
  g_autofree char *limiters = wf_row_dup_limiters (self);

  if (arch == NULL)
    return g_strdup ("No result: the architecture is not known");
  if (!self->evaluated)
    return g_strdup_printf ("No result: the largest cluster of %s is not known", arch->name);
  if (self->occupancy.blocks == 0)
    return g_strdup_printf ("Cannot launch on %s", arch->name);
  if (self->fit > WF_FIT_NEEDS_PTX)
    return g_strdup_printf ("Cannot load on %s · about %s occupancy once built for it", arch->name,
                            WF_PERCENT (wf_row_get_percent (self)));
  return g_strdup_printf (
      "%s occupancy · %s · %d of %d warps%s%s", WF_PERCENT (wf_row_get_percent (self)),
      WF_PLURAL (self->occupancy.blocks, "block"), self->occupancy.warps, arch->max_warps_per_sm,
      *limiters != '\0' ? " · limited by " : "", limiters);
}

char *
wf_row_dup_estimate (const WfRow *self)
{
  const char *code
      = self->launch->build.arch != NULL ? self->launch->build.arch : self->launch->config.gpu;
  const char *device = self->fit != WF_FIT_RUNS ? self->target.arch->name : NULL;
  const char *embedded = self->launch->build.embedded_ptx;
  g_autofree char *cause = NULL;

  if (self->fit == WF_FIT_RUNS)
    return NULL;
  if (self->fit == WF_FIT_NEEDS_PTX)
    cause = g_strdup_printf ("runs on %s only through embedded PTX, which the driver compiles anew",
                             device);
  else if (self->fit == WF_FIT_TOO_NEW)
    cause = g_strdup_printf ("cannot load on %s at all, as it is built for a newer device", device);
  else if (self->fit == WF_FIT_EXCLUSIVE)
    cause = g_strdup_printf ("cannot load on %s, as it is built for other devices only. Only the "
                             "binary shows whether there is PTX to run in its place",
                             device);
  else if (g_str_equal (embedded, WF_NO_PTX))
    cause = g_strdup_printf ("cannot load on %s at all, as its binary holds no PTX", device);
  else
    cause = g_strdup_printf ("cannot load on %s at all, and neither can its PTX (%s)", device,
                             embedded);
  return g_strdup_printf ("Code for %s %s, so these results are an estimate.", code, cause);
}

static char *
dup_allocation (gint64 allocated, gint64 used)
{
  return allocated == 0
             ? NULL
             : g_strdup_printf ("%s allocated, %s used", WF_COUNT (allocated), WF_COUNT (used));
}

char *
wf_row_dup_usage (const WfRow *self, WfResource resource)
{
  const WfDemand *demand = &self->demand;

  if (!self->evaluated)
    return NULL;
  switch (resource)
    {
    case WF_RESOURCE_WARPS:
      return g_strdup (WF_PLURAL (self->occupancy.warps_per_block, "warp"));
    case WF_RESOURCE_BLOCKS:
      return g_strdup ("1 slot");
    case WF_RESOURCE_REGISTERS:
      return dup_allocation (self->occupancy.registers_allocated,
                             (gint64)demand->registers * demand->threads);
    case WF_RESOURCE_SHARED_MEMORY:
      return dup_allocation (self->occupancy.shared_allocated, wf_demand_get_shared (demand));
    case WF_RESOURCE_BARRIERS:
      return demand->barriers > 0 ? g_strdup (WF_PLURAL (demand->barriers, "barrier")) : NULL;
    case WF_RESOURCE_TENSOR_MEMORY:
      if (demand->tensor_memory > 0)
        return g_strdup (WF_PLURAL (wf_demand_get_tensor_memory (demand), "column"));
      return demand->virtual_resources > 0
                 ? g_strdup (WF_PLURAL (demand->virtual_resources, "virtual resource"))
                 : NULL;
    default:
      return demand->cluster > 0 ? g_strdup_printf ("1 of a cluster of %d", demand->cluster) : NULL;
    }
}

WfGrid
wf_row_get_grid (const WfRow *self)
{
  WfGrid grid = { WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN };

  if (!wf_row_launches (self))
    return grid;
  grid.blocks = wf_launch_config_count_blocks (&self->launch->config, &self->demand);
  grid.resident_blocks
      = wf_target_count_resident (&self->target, &self->demand, self->occupancy.blocks);
  grid.cooperative_blocks = wf_target_count_resident (
      &self->target, &self->demand, wf_occupancy_get_cooperative (&self->occupancy));
  if (grid.blocks > 0 && grid.resident_blocks > 0)
    {
      grid.waves = (grid.blocks - 1) / grid.resident_blocks + 1;
      grid.last_wave_blocks = (grid.blocks - 1) % grid.resident_blocks + 1;
    }
  return grid;
}

char *
wf_row_dup_longer_label (const WfRow *self, gsize max_chars)
{
  const char *label = wf_row_get_label (self);
  const gboolean has_scope = memchr (label, ':', strcspn (label, "<")) != NULL;
  g_autofree char *name
      = strstr (label, "…") != NULL
            ? wf_name_dup_parts (wf_launch_get_title (self->launch),
                                 WF_NAME_TEMPLATES | (has_scope ? WF_NAME_SCOPES : 0))
            : NULL;

  return name != NULL && strlen (name) <= max_chars ? g_steal_pointer (&name) : NULL;
}
