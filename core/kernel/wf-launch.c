#include "kernel/wf-launch.h"

#include "base/wf-text.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/names/wf-name-key.h"
#include "kernel/wf-spill-sites.h"

#include <math.h>

const WfBuild wf_unknown_build = {
  .registers = WF_UNKNOWN,
  .barriers = WF_UNKNOWN,
  .static_smem = WF_UNKNOWN,
  .tensor_memory = WF_UNKNOWN,
  .virtual_resources = WF_UNKNOWN,
  .stack = WF_UNKNOWN,
  .spill_stores = WF_UNKNOWN,
  .spill_loads = WF_UNKNOWN,
  .spill_instructions = WF_UNKNOWN,
  .max_threads = WF_UNKNOWN,
  .required_threads = WF_UNKNOWN,
  .required_cluster = WF_UNKNOWN,
};

const WfTiming wf_no_timing = {
  .launches = WF_UNKNOWN,
  .time_ns = WF_UNKNOWN,
  .time_percent = NAN,
  .median_ns = WF_UNKNOWN,
  .stddev_ns = WF_UNKNOWN,
  .rank = { WF_UNKNOWN },
  .allowed_dynamic_smem = WF_UNKNOWN,
  .refused_launches = WF_UNKNOWN,
  .driver_error = WF_UNKNOWN,
};

void
wf_launch_init (WfLaunch *launch)
{
  static const WfLaunchConfig config = {
    .threads = WF_UNKNOWN,
    .dynamic_smem = WF_UNKNOWN,
    .smem_per_thread = WF_UNKNOWN,
    .carveout_percent = WF_UNKNOWN,
    .carveout_bytes = WF_UNKNOWN,
    .cache = WF_UNKNOWN,
    .cluster = WF_UNKNOWN,
    .total_threads = WF_UNKNOWN,
    .sm_count = WF_UNKNOWN,
    .cooperative = WF_UNKNOWN,
    .any_size = WF_UNKNOWN,
  };

  *launch = (WfLaunch){ wf_unknown_build, config, wf_no_timing, .tried_from = WF_UNKNOWN };
}

static int
or_zero (gint64 value)
{
  return (int)CLAMP (value, 0, G_MAXINT);
}

WfDemand
wf_launch_get_demand (const WfLaunch *launch)
{
  return (WfDemand){
    .threads = or_zero (launch->config.threads),
    .registers = or_zero (launch->build.registers),
    .barriers = or_zero (launch->build.barriers),
    .static_smem = or_zero (launch->build.static_smem),
    .dynamic_smem = or_zero (launch->config.dynamic_smem),
    .smem_per_thread = or_zero (launch->config.smem_per_thread),
    .carveout_percent = (int)MIN (launch->config.carveout_percent, 100),
    .carveout_bytes = (int)MIN (launch->config.carveout_bytes, G_MAXINT),
    .cache = (WfCache)or_zero (launch->config.cache),
    .cluster = or_zero (launch->config.cluster != WF_UNKNOWN ? launch->config.cluster
                                                             : launch->build.required_cluster),
    .max_cluster = launch->build.max_cluster,
    .tensor_memory = or_zero (launch->build.tensor_memory),
    .virtual_resources = or_zero (launch->build.virtual_resources),
    .max_threads = or_zero (launch->build.max_threads),
    .required_threads = or_zero (launch->build.required_threads),
    .shape = launch->config.block_shape,
    .required_shape = launch->build.required_shape,
    .large_static_smem
    = launch->timing.launches > 0
      || (launch->build.arch != NULL && g_str_has_suffix (launch->build.arch, "a")),
  };
}

static void
update (gint64 *field, int value)
{
  if (value != or_zero (*field))
    *field = value;
}

void
wf_launch_move (WfLaunch *launch, int threads, WfAxis axis, int value)
{
  WfDemand demand = wf_launch_get_demand (launch);

  demand.threads = threads;
  demand = wf_demand_with (&demand, axis, value);
  if (axis == WF_AXIS_THREADS && launch->config.threads != value)
    {
      launch->config.threads = value;
      launch->config.block_shape = demand.shape;
    }
  update (&launch->build.registers, demand.registers);
  update (&launch->build.barriers, demand.barriers);
  update (&launch->build.static_smem, demand.static_smem);
  update (&launch->config.dynamic_smem, demand.dynamic_smem);
  update (&launch->config.smem_per_thread, demand.smem_per_thread);
}

void
wf_launch_start_trying (WfLaunch *launch)
{
  launch->tried_from_grid = wf_launch_get_stated_grid (launch);
  launch->tried_from = wf_launch_get_stated_threads (launch, &launch->tried_from_shape);
}

void
wf_launch_take_required_cluster (WfLaunch *launch)
{
  if (launch->config.cluster != WF_UNKNOWN)
    return;
  launch->config.cluster = launch->build.required_cluster;
  launch->config.cluster_shape = launch->build.required_cluster_shape;
}

WfShape
wf_build_get_grid_unit (const WfBuild *build)
{
  return (build->facts & WF_FACT_COUNTS_CLUSTERS) && build->required_cluster_shape.x > 0
             ? build->required_cluster_shape
             : (WfShape){ 1, 1, 1 };
}

/* The driver takes a block of one thread to mean the block that the kernel requires. That is what a
 * call of a tile kernel passes, and one of a kernel with __block_size__ that names no block. */
void
wf_build_resolve_call (const WfBuild *build, WfShape *grid, WfShape *block)
{
  const WfShape unit = wf_build_get_grid_unit (build);

  *grid = (WfShape){ or_zero ((gint64)grid->x * unit.x), or_zero ((gint64)grid->y * unit.y),
                     or_zero ((gint64)grid->z * unit.z) };
  if (wf_shape_get_volume (*block) == 1 && build->required_shape.x > 0)
    *block = build->required_shape;
}

int
wf_launch_get_stated_threads (const WfLaunch *launch, WfShape *out_shape)
{
  const gboolean is_trying = launch->tried_from != WF_UNKNOWN;

  if (out_shape != NULL)
    *out_shape = is_trying ? launch->tried_from_shape : launch->config.block_shape;
  return is_trying ? launch->tried_from : or_zero (launch->config.threads);
}

WfShape
wf_launch_get_stated_grid (const WfLaunch *launch)
{
  const WfLaunchConfig *config = &launch->config;
  const gint64 blocks = config->threads > 0 && config->total_threads > 0
                            ? (config->total_threads - 1) / config->threads + 1
                            : 0;

  if (launch->tried_from != WF_UNKNOWN)
    return launch->tried_from_grid;
  if (config->grid_shape.x > 0)
    return config->grid_shape;
  /* A total does not say how the blocks of a 2D launch are spread over the axes. */
  return blocks > 0 && blocks <= G_MAXINT && wf_shape_count_axes (config->block_shape) == 1
             ? (WfShape){ (int)blocks, 1, 1 }
             : (WfShape){ 0 };
}

char *
wf_launch_dup_definition (const WfLaunch *launch)
{
  const char *title = wf_launch_get_title (launch);
  g_autofree char *function = wf_name_dup_parts (title, WF_NAME_SCOPES);
  g_autofree char *instance = wf_name_dup_parts (title, WF_NAME_SCOPES | WF_NAME_TEMPLATES);

  return g_str_equal (function, instance) ? g_strdup (title) : g_strconcat (function, "<>", NULL);
}

char *
wf_launch_dup_function (const WfLaunch *launch)
{
  g_autofree char *stable = wf_name_dup_stable (wf_launch_get_title (launch));

  return wf_name_dup_parts (stable, WF_NAME_SCOPES);
}

gboolean
wf_launch_is_from_library (const WfLaunch *launch)
{
  g_autofree char *function = wf_launch_dup_function (launch);

  return (launch->build.facts & WF_FACT_LIBRARY) || g_str_has_prefix (function, "cub::")
         || g_str_has_prefix (function, "thrust::") || g_str_has_prefix (function, "at::");
}

const WfTuning *
wf_launch_get_tuning (const WfLaunch *launch, const WfArch *arch)
{
  const WfTuning *tuning = launch->tuning;

  return tuning != NULL && tuning->outcome != WF_TUNING_NOT_TUNED && arch != NULL
                 && arch->cc == launch->config.gpu_cc
                 && tuning->original.registers == launch->build.registers
                 && tuning->original.dynamic_smem == launch->config.dynamic_smem
             ? tuning
             : NULL;
}

/* A kernel that shares memory, or in a log one that has a barrier, must get that memory from its
 * launch if it declares none. */
gboolean
wf_launch_lacks_dynamic_smem (const WfLaunch *launch)
{
  const WfFacts facts = launch->build.facts;
  const gboolean shares
      = (facts & WF_FACT_READ) && !(facts & (WF_FACT_HIDDEN_CALL | WF_FACT_NOT_UNDERSTOOD))
            ? (facts & WF_FACT_SHARED) != 0
            : launch->build.barriers > 0 || (facts & WF_FACT_SHARED);

  return launch->config.dynamic_smem == WF_UNKNOWN && launch->config.smem_per_thread == WF_UNKNOWN
         && !wf_launch_is_calculation (launch)
         && ((facts & WF_FACT_DYNAMIC_SHARED) || (shares && launch->build.static_smem <= 0));
}

const char *
wf_launch_get_title (const WfLaunch *launch)
{
  if (launch->build.demangled != NULL)
    return launch->build.demangled;
  return launch->build.name != NULL ? launch->build.name : "(unnamed)";
}

GStrv
wf_launch_dup_sources (const WfLaunch *launch)
{
  const char *lines = launch->sources != NULL ? launch->sources : launch->location.file;

  return g_strsplit (lines != NULL ? lines : "", "\n", -1);
}

char *
wf_location_dup_text (WfLocation self)
{
  if (self.file != NULL && self.line > 0)
    return g_strdup_printf ("%s:%d", self.file, self.line);
  return g_strdup (self.file);
}

char *
wf_launch_dup_spills (const WfLaunch *launch)
{
  const WfBuild *build = &launch->build;

  if (build->spill_stores > 0 || build->spill_loads > 0)
    return g_strdup_printf ("%s bytes of stores and %s of loads",
                            WF_COUNT (MAX (build->spill_stores, 0)),
                            WF_COUNT (MAX (build->spill_loads, 0)));
  if (build->stack > 0)
    return g_strdup_printf ("%s, in a stack frame of %s",
                            WF_PLURAL (build->spill_instructions, "instruction"),
                            WF_PLURAL (build->stack, "byte"));
  return g_strdup (WF_PLURAL (build->spill_instructions, "instruction"));
}

WfLocation
wf_launch_get_spill_location (const WfLaunch *launch)
{
  g_autoptr (GArray) sites = wf_spill_sites_parse (launch->build.spill_sites);
  const WfSpillSite *worst = (const WfSpillSite *)sites->data;
  g_autofree char *input = NULL;

  if (sites->len == 0)
    return launch->location;
  /* If the spill is in the input file itself, keep that path as the user wrote it. */
  input = launch->location.file != NULL ? g_canonicalize_filename (launch->location.file, NULL)
                                        : NULL;
  return (WfLocation){ g_strcmp0 (input, worst->file) == 0 ? launch->location.file
                                                           : g_intern_string (worst->file),
                       worst->line };
}
