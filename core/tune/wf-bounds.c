#include "tune/wf-bounds.h"

#include "advice/wf-steps.h"
#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "input/binary/wf-ptx-sources.h"
#include "input/wf-source-file.h"
#include "project/wf-flags.h"
#include "toolchain/wf-compile-pool.h"

#include <string.h>

#define MAX_UNASKED_PTX_BYTES (2 * WF_MIB)

/* One compilation, which tries the next step of every kernel at once. */
typedef struct
{
  const WfPtxSource *source;
  GHashTable *steps; /* WfBoundsStep by kernel name. */
  const WfCompilation *compilation;
} Round;

typedef struct
{
  const char *path;
  const WfReport *report;
  gboolean only_next;
  const WfReadOptions *options;
  WfCompileCommand command; /* Empty if the file is a binary. */
} Sweep;

static WfRow
get_start (const Sweep *sweep, guint index)
{
  const WfRow *row = wf_report_get_row (sweep->report, index);

  return !sweep->only_next && row->launch->config.threads == WF_UNKNOWN
                 && row->demand.max_threads > 0
             ? wf_row_at (row, row->demand.max_threads)
             : *row;
}

/* The occupancy is computed from all the recompiled figures, because a cap changes more than the
 * registers: spills may go to shared memory. */
static void
take_figures (WfBoundsStep *step, const WfRow *row, const WfLaunch *compiled)
{
  WfDemand demand = row->demand;

  demand.registers = wf_launch_get_demand (compiled).registers;
  demand.barriers = wf_launch_get_demand (compiled).barriers;
  demand.static_smem = wf_launch_get_demand (compiled).static_smem;
  step->threads = (int)wf_row_get_threads (row);
  step->registers = compiled->build.registers;
  step->static_smem = compiled->build.static_smem;
  step->stack = compiled->build.stack;
  step->spill_stores = compiled->build.spill_stores;
  step->spill_loads = compiled->build.spill_loads;
  step->blocks = wf_occupancy_blocks (row->target.arch, &demand);
  step->warps = step->blocks * row->occupancy.warps_per_block;
}

static void
add_step (GArray *steps, guint index, WfRegisterCap edit, int blocks, gboolean is_next)
{
  const WfBoundsStep step = { index, .cap = edit, .is_next = is_next,
                              .min_blocks = edit.max_threads > 0 ? edit.min_blocks : blocks };

  g_array_append_val (steps, step);
}

/* Adds a step for each cap that gains a block. A kernel that already spills also gets one for each
 * looser cap. */
static void
plan_row (const Sweep *sweep, GArray *steps, guint index)
{
  const WfRow row = get_start (sweep, index);
  const WfArch *arch = row.target.arch;
  const WfRegisterCap next = wf_cap_find_next (&row);
  const int bound = wf_cap_get_bound (&row), threads = bound > 0 ? bound : row.demand.threads;
  WfBoundsStep as_written = { .row = index };
  int reached = 0;

  take_figures (&as_written, &row, row.launch);
  g_array_append_val (steps, as_written);
  if (next.registers > 0)
    add_step (steps, index, next, wf_steps_find_next (&row).next_blocks, TRUE);

  for (int n = 1, cap;
       !sweep->only_next && (cap = wf_bounds_get_register_cap (arch, threads, n)) > 0; n++)
    {
      const WfDemand capped = wf_demand_with (&row.demand, WF_AXIS_REGISTERS, cap);
      const int blocks = wf_occupancy_blocks (arch, &capped);
      const WfRegisterCap edit = wf_cap_find (&row, cap, blocks);

      if (blocks > reached && edit.registers > 0 && !wf_register_cap_equal (edit, next)
          && (blocks > row.occupancy.blocks
              || (wf_launch_spills (row.launch) && cap > row.launch->build.registers)))
        add_step (steps, index, edit, blocks, FALSE);
      reached = MAX (reached, blocks);
    }
}

static gboolean
is_from_binary (const WfPtxSource *source)
{
  return source->code.cc != 0;
}

static void
clear_round (Round *round)
{
  g_hash_table_unref (round->steps);
}

/* Adds the rounds for those of @steps that @source has the PTX of. A binary does not record the
 * bytes that it spills, so its kernels are also compiled as they are written. */
static void
plan_rounds (GArray *rounds, const Sweep *sweep, const WfPtxSource *source, GHashTable *homes,
             GArray *steps)
{
  const guint first = rounds->len;

  WF_FOREACH (WfBoundsStep, step, steps)
    {
      const WfBuild *build = &wf_report_get_row (sweep->report, step->row)->launch->build;
      guint turn = first;

      if (g_hash_table_lookup (homes, build) != source
          || (step->min_blocks == 0 && !is_from_binary (source)))
        continue;
      while (turn < rounds->len
             && g_hash_table_contains (g_array_index (rounds, Round, turn).steps, build->name))
        turn++;
      if (turn == rounds->len)
        g_array_append_vals (rounds,
                             (&(Round){ source, g_hash_table_new (g_str_hash, g_str_equal) }), 1);
      g_hash_table_insert (g_array_index (rounds, Round, turn).steps, (gpointer)build->name, step);
    }
}

static void
start_round (Round *round, const Sweep *sweep, WfCompilePool *pool)
{
  WfCompileCommand command = sweep->command;
  guint n_names;
  g_autofree gpointer *names = g_hash_table_get_keys_as_array (round->steps, &n_names);
  g_autofree WfRegisterCap *caps = g_new (WfRegisterCap, n_names);

  for (guint i = 0; i < n_names; i++)
    caps[i] = ((const WfBoundsStep *)g_hash_table_lookup (round->steps, names[i]))->cap;
  if (is_from_binary (round->source))
    command = (WfCompileCommand){ "kernel.ptx", (const char *const *)round->source->options,
                                  round->source->code };
  command.ptx = round->source->ptx;
  command.entries = (const char *const *)names;
  command.caps = caps;
  round->compilation = wf_compile_pool_add (pool, &command);
}

static gboolean
collect (const Round *round, const Sweep *sweep, GError **error)
{
  g_autoptr (WfLaunchList) compiled = NULL;

  if (round->compilation->error != NULL)
    g_propagate_error (error, g_error_copy (round->compilation->error));
  else
    compiled = wf_source_file_read_compiled (sweep->path, &round->compilation->compiled,
                                             sweep->options, error);
  if (compiled == NULL)
    return FALSE;

  WF_FOREACH_LAUNCH (launch, compiled)
    {
      WfBoundsStep *step = g_hash_table_lookup (round->steps, launch->build.name);

      if (step != NULL)
        {
          const WfRow start = get_start (sweep, step->row);

          take_figures (step, &start, launch);
        }
      g_hash_table_remove (round->steps, launch->build.name);
    }
  return g_hash_table_size (round->steps) == 0
         || wf_refuse (error, "the file changed while it was being recompiled");
}

static gboolean
compile_rounds (const Sweep *sweep, const GArray *rounds, GError **error)
{
  WfProgress *progress = sweep->options->progress;
  g_autoptr (WfCompilePool) pool = wf_compile_pool_new (0, progress);

  WF_FOREACH (Round, round, rounds)
    start_round (round, sweep, pool);
  for (guint i = 0; i < rounds->len; i++)
    {
      const Round *round = &g_array_index (rounds, Round, i);

      wf_progress_report (progress, "Recompiling", i, rounds->len);
      wf_compile_pool_wait (pool, round->compilation, G_MAXINT64);
      if (!wf_progress_check (progress, error) || !collect (round, sweep, error))
        return FALSE;
    }
  wf_progress_report (progress, "Recompiling", rounds->len, rounds->len);
  return TRUE;
}

static void
mark_free_steps (GArray *steps)
{
  const WfBoundsStep *as_written = (const WfBoundsStep *)steps->data;

  WF_FOREACH (WfBoundsStep, step, steps)
    {
      as_written = step->min_blocks == 0 ? step : as_written;
      step->is_free = step->blocks > as_written->blocks
                      && step->static_smem <= as_written->static_smem
                      && step->spill_stores <= as_written->spill_stores
                      && step->spill_loads <= as_written->spill_loads;
    }
}

/* The PTX (WfPtxSource) of the report's evaluated rows. */
static GPtrArray *
dup_sources (const Sweep *sweep, const char *ptx, GError **error)
{
  g_auto (WfCompiled) compiled = { .ptx = g_strdup (ptx) };
  g_autoptr (GPtrArray) builds = g_ptr_array_new ();
  g_autoptr (GPtrArray) sources = NULL;
  WfPtxSource *whole;

  WF_FOREACH (const WfRow, row, sweep->report->rows)
    if (row->evaluated)
      g_ptr_array_add (builds, (gpointer)&row->launch->build);
  if (sweep->command.file == NULL)
    {
      sources = wf_ptx_sources_find (sweep->path, builds, sweep->options->progress, error);
      if (sources == NULL || sources->len > 0)
        return g_steal_pointer (&sources);
      wf_refuse (error,
                 "%s holds no PTX that these kernels were compiled from; build it with "
                 "-lineinfo, which keeps a copy, or give the source file",
                 sweep->path);
      return NULL;
    }

  if (ptx == NULL
      && !wf_compile_to_ptx (&sweep->command, sweep->options->progress, &compiled, error))
    return NULL;
  whole = wf_ptx_source_new (g_steal_pointer (&compiled.ptx));
  g_ptr_array_extend (whole->builds, builds, NULL, NULL);
  sources = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_ptx_source_free);
  g_ptr_array_add (sources, whole);
  return g_steal_pointer (&sources);
}

/* Maps each build to its source. The next step is compiled unasked, so it leaves out a large one.
 */
static GHashTable *
dup_homes (const Sweep *sweep, const GPtrArray *sources)
{
  GHashTable *homes = g_hash_table_new (NULL, NULL);

  WF_FOREACH_PTR (WfPtxSource, source, sources)
    {
      const gboolean is_slow = sweep->only_next && strlen (source->ptx) > MAX_UNASKED_PTX_BYTES;

      for (guint j = 0; j < source->builds->len && !is_slow; j++)
        g_hash_table_insert (homes, source->builds->pdata[j], source);
    }
  return homes;
}

gboolean
wf_bounds_can_sweep (const char *path)
{
  return wf_compiler_is_source (path) || wf_ptx_sources_may_be_in (path);
}

/* NULL unless the report's inputs compiled @path in exactly one way. */
static const WfTranslationUnit *
find_unit (const WfReport *report, const char *path)
{
  g_autofree char *label = wf_text_dup_line (path, G_MAXINT);
  const WfTranslationUnit *found = NULL;

  WF_FOREACH_PTR (const WfTranslationUnit, unit, wf_launch_list_get_units (report->launches))
    if (g_str_equal (unit->label, label) && found != NULL)
      return NULL;
    else if (g_str_equal (unit->label, label))
      found = unit;
  return found;
}

/* Only a file that was really read counts, and not one that a saved report names. */
const char *
wf_bounds_find_path (const WfReport *report, const WfRow *row)
{
  const char *const *paths = wf_launch_list_get_paths (report->launches);
  g_auto (GStrv) files = wf_launch_dup_sources (row->launch);

  if (row->launch->build.constants != NULL)
    return NULL;
  for (char *const *file = files; *file != NULL; file++)
    {
      const WfTranslationUnit *unit = find_unit (report, *file);

      if (unit != NULL)
        return unit->label;
    }
  for (; *paths != NULL; paths++)
    if (g_strv_contains ((const char *const *)files, *paths) && wf_ptx_sources_may_be_in (*paths))
      return *paths;
  return NULL;
}

static gboolean
plan_and_compile (const Sweep *sweep, const char *ptx, GArray *steps, GError **error)
{
  g_autoptr (GPtrArray) sources = dup_sources (sweep, ptx, error);
  g_autoptr (GArray) rounds = wf_array_new (sizeof (Round), (GDestroyNotify)clear_round);
  g_autoptr (GHashTable) homes = sources != NULL ? dup_homes (sweep, sources) : NULL;

  if (sources == NULL)
    return FALSE;
  for (guint i = 0; i < sweep->report->rows->len; i++)
    if (g_hash_table_contains (homes, &wf_report_get_row (sweep->report, i)->launch->build))
      plan_row (sweep, steps, i);
  for (guint i = 0; i < sources->len; i++)
    plan_rounds (rounds, sweep, sources->pdata[i], homes, steps);
  return compile_rounds (sweep, rounds, error);
}

GArray *
wf_bounds_sweep (const char *path, const char *ptx, const WfReport *report, gboolean only_next,
                 const WfReadOptions *options, GError **error)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (WfBoundsStep));
  const WfTranslationUnit *unit = find_unit (report, path);
  g_autoptr (WfTranslationUnit) made = NULL;
  Sweep sweep = { path, report, only_next, options };
  g_auto (GStrv) flags = NULL;

  /* The rows of a workspace were saved without their unit. */
  if (unit == NULL && wf_compiler_is_source (path))
    {
      unit = made = wf_source_file_new_unit (path, options, error);
      if (made == NULL)
        return NULL;
    }
  if (unit != NULL)
    sweep.command = wf_compile_command_for (unit);
  /* A project is often built for several architectures, and nvcc gives the PTX of only one. */
  if (unit != NULL && unit->is_in_project)
    {
      sweep.command.flags = (const char *const *)(flags = wf_flags_dup_without_archs (unit));
      sweep.command.target = wf_read_options_get_code (options);
    }
  if (!plan_and_compile (&sweep, ptx, steps, error))
    return NULL;
  mark_free_steps (steps);
  return g_steal_pointer (&steps);
}
