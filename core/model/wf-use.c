#include "model/wf-use.h"

#include "base/wf-text.h"
#include "model/wf-demangle.h"
#include "model/wf-spill-sites.h"

#include <math.h>

const WfTiming wf_no_timing = {
  .launches = WF_UNKNOWN,
  .time_ns = WF_UNKNOWN,
  .time_percent = NAN,
  .median_ns = WF_UNKNOWN,
  .stddev_ns = WF_UNKNOWN,
  .allowed_dynamic_smem = WF_UNKNOWN,
  .refused_launches = WF_UNKNOWN,
  .driver_error = WF_UNKNOWN,
};

void
wf_use_init (WfUse *use)
{
  static const WfBuild build = {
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
  static const WfLaunch launch = {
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

  *use = (WfUse){ build, launch, wf_no_timing, .tried_from = WF_UNKNOWN };
}

static int
or_zero (gint64 value)
{
  return (int)CLAMP (value, 0, G_MAXINT);
}

WfDemand
wf_use_get_demand (const WfUse *use)
{
  return (WfDemand){
    .threads = or_zero (use->launch.threads),
    .registers = or_zero (use->build.registers),
    .barriers = or_zero (use->build.barriers),
    .static_smem = or_zero (use->build.static_smem),
    .dynamic_smem = or_zero (use->launch.dynamic_smem),
    .smem_per_thread = or_zero (use->launch.smem_per_thread),
    .carveout_percent = (int)MIN (use->launch.carveout_percent, 100),
    .carveout_bytes = (int)MIN (use->launch.carveout_bytes, G_MAXINT),
    .cache = (WfCache)or_zero (use->launch.cache),
    .cluster = or_zero (use->launch.cluster != WF_UNKNOWN ? use->launch.cluster
                                                          : use->build.required_cluster),
    .max_cluster = use->build.max_cluster,
    .tensor_memory = or_zero (use->build.tensor_memory),
    .virtual_resources = or_zero (use->build.virtual_resources),
    .max_threads = or_zero (use->build.max_threads),
    .required_threads = or_zero (use->build.required_threads),
    .shape = use->launch.block_shape,
    .required_shape = use->build.required_shape,
    .large_static_smem = use->timing.launches > 0
                         || (use->build.arch != NULL && g_str_has_suffix (use->build.arch, "a")),
  };
}

static void
update (gint64 *field, int value)
{
  if (value != or_zero (*field))
    *field = value;
}

void
wf_use_move (WfUse *use, int threads, WfAxis axis, int value)
{
  WfDemand demand = wf_use_get_demand (use);

  demand.threads = threads;
  demand = wf_demand_with (&demand, axis, value);
  if (axis == WF_AXIS_THREADS && use->launch.threads != value)
    {
      use->launch.threads = value;
      use->launch.block_shape = demand.shape;
    }
  update (&use->build.registers, demand.registers);
  update (&use->build.barriers, demand.barriers);
  update (&use->build.static_smem, demand.static_smem);
  update (&use->launch.dynamic_smem, demand.dynamic_smem);
  update (&use->launch.smem_per_thread, demand.smem_per_thread);
}

void
wf_use_start_trying (WfUse *use)
{
  use->tried_from_grid = wf_use_get_stated_grid (use);
  use->tried_from = wf_use_get_stated_threads (use, &use->tried_from_shape);
}

int
wf_use_get_stated_threads (const WfUse *use, WfShape *out_shape)
{
  const gboolean is_trying = use->tried_from != WF_UNKNOWN;

  if (out_shape != NULL)
    *out_shape = is_trying ? use->tried_from_shape : use->launch.block_shape;
  return is_trying ? use->tried_from : or_zero (use->launch.threads);
}

WfShape
wf_use_get_stated_grid (const WfUse *use)
{
  const WfLaunch *launch = &use->launch;
  const gint64 blocks = launch->threads > 0 && launch->total_threads > 0
                            ? (launch->total_threads - 1) / launch->threads + 1
                            : 0;

  if (use->tried_from != WF_UNKNOWN)
    return use->tried_from_grid;
  if (launch->grid_shape.x > 0)
    return launch->grid_shape;
  /* A total does not say how the blocks of a 2D launch are spread over the axes. */
  return blocks > 0 && blocks <= G_MAXINT && wf_shape_count_axes (launch->block_shape) == 1
             ? (WfShape){ (int)blocks, 1, 1 }
             : (WfShape){ 0 };
}

char *
wf_use_dup_definition (const WfUse *use)
{
  const char *title = wf_use_get_title (use);
  g_autofree char *function = wf_name_dup_parts (title, WF_NAME_SCOPES);
  g_autofree char *instance = wf_name_dup_parts (title, WF_NAME_SCOPES | WF_NAME_TEMPLATES);

  return g_str_equal (function, instance) ? g_strdup (title) : g_strconcat (function, "<>", NULL);
}

const WfTuning *
wf_use_get_tuning (const WfUse *use, const WfArch *arch)
{
  const WfTuning *tuning = use->tuning;

  return tuning != NULL && tuning->outcome != WF_TUNING_NOT_TUNED && arch != NULL
                 && arch->cc == use->launch.gpu_cc
                 && tuning->original.registers == use->build.registers
                 && tuning->original.dynamic_smem == use->launch.dynamic_smem
             ? tuning
             : NULL;
}

/* A kernel that shares memory, or in a log one that has a barrier, must get that memory from its
 * launch if it declares none. */
gboolean
wf_use_lacks_dynamic_smem (const WfUse *use)
{
  const WfFacts facts = use->build.facts;
  const gboolean shares
      = (facts & WF_FACT_READ) && !(facts & (WF_FACT_HIDDEN_CALL | WF_FACT_NOT_UNDERSTOOD))
            ? (facts & WF_FACT_SHARED) != 0
            : use->build.barriers > 0 || (facts & WF_FACT_SHARED);

  return use->launch.dynamic_smem == WF_UNKNOWN && use->launch.smem_per_thread == WF_UNKNOWN
         && !wf_use_is_calculation (use)
         && ((facts & WF_FACT_DYNAMIC_SHARED) || (shares && use->build.static_smem <= 0));
}

const char *
wf_use_get_title (const WfUse *use)
{
  if (use->build.demangled != NULL)
    return use->build.demangled;
  return use->build.name != NULL ? use->build.name : "(unnamed)";
}

GStrv
wf_use_dup_sources (const WfUse *use)
{
  const char *lines = use->sources != NULL ? use->sources : use->location.file;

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
wf_use_dup_spills (const WfUse *use)
{
  const WfBuild *build = &use->build;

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
wf_use_get_spill_location (const WfUse *use)
{
  g_autoptr (GArray) sites = wf_spill_sites_parse (use->build.spill_sites);
  const WfSpillSite *worst = (const WfSpillSite *)sites->data;
  g_autofree char *input = NULL;

  if (sites->len == 0)
    return use->location;
  /* If the spill is in the input file itself, keep that path as the user wrote it. */
  input = use->location.file != NULL ? g_canonicalize_filename (use->location.file, NULL) : NULL;
  return (WfLocation){ g_strcmp0 (input, worst->file) == 0 ? use->location.file
                                                           : g_intern_string (worst->file),
                       worst->line };
}
