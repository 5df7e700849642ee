#include "tune/search/wf-tuned-patch.h"

#include "base/wf-limits.h"
#include "kernel/names/wf-demangle.h"
#include "project/patch/wf-source-edits.h"

static void
add_attribute (GPtrArray *patch, const WfLaunch *launch, WfRegisterCap cap, const char *name)
{
  const gboolean had_one
      = launch->build.max_threads > 0 || (launch->build.facts & WF_FACT_REGISTER_CAP);
  g_autofree char *attribute = wf_register_cap_dup_attribute (cap, launch->build.max_cluster);
  const WfEdit *edit;

  if (launch->build.facts & WF_FACT_TRITON)
    {
      g_string_printf (wf_patch_add (patch, WF_PLACE_TRITON_OPTIONS)->code, "maxnreg=%d\n",
                       cap.registers);
      return;
    }
  edit = wf_patch_add (patch, had_one ? WF_PLACE_KERNEL_LIMIT : WF_PLACE_KERNEL);
  if (!had_one && cap.max_threads > 0)
    g_string_printf (edit->remark,
                     " No launch of it may then have more than %d threads to a block.",
                     cap.max_threads);
  g_string_printf (edit->code, "__global__ void %s %s(...)\n", attribute, name);
  if (cap.spills_to_shared)
    g_string_assign (wf_patch_add (patch, WF_PLACE_BODY_START)->code,
                     WF_SMEM_SPILLING_STATEMENT "\n");
}

static void
append_dim3 (GString *out, char *const *sides, int n_axes)
{
  g_string_append (out, n_axes > 1 ? "dim3(" : "");
  for (int axis = 0; axis < n_axes; axis++)
    g_string_append_printf (out, "%s%s", axis > 0 ? ", " : "", sides[axis]);
  g_string_append (out, n_axes > 1 ? ")" : "");
}

static WfDimensions
get_original (const WfScope *scope, guint index, const WfDimensions *after)
{
  WfDimensions before
      = wf_search_space_get_original (&wf_scope_get (scope, index)->space).dimensions;

  before.is_crossed = after->is_crossed;
  return before;
}

/* Whether the new block changes the grid's side along @axis, in any launch. */
static gboolean
rescales (const WfScope *scope, const WfDimensions *after, int axis)
{
  for (guint i = 0; i < scope->len && after->rule != WF_GRID_KEPT; i++)
    {
      const WfDimensions before = get_original (scope, i, after);

      if (wf_dimensions_get_step (&before, axis) != wf_dimensions_get_step (after, axis))
        return TRUE;
    }
  return FALSE;
}

static int
count_grid_axes (const WfScope *scope, const WfDimensions *after)
{
  int n_axes = 1;

  for (guint i = 0; i < scope->len && after->rule != WF_GRID_PER_SM; i++)
    {
      const WfDimensions before = get_original (scope, i, after);

      for (int axis = n_axes; axis < 3; axis++)
        if (wf_shape_get_side (before.grid, axis) > 1
            || (after->rule != WF_GRID_KEPT
                && wf_dimensions_get_step (&before, axis) > wf_dimensions_get_step (after, axis)))
          n_axes = axis + 1;
    }
  return n_axes;
}

/* Adds a line to the remark @out for the name that it brings in. */
static char *
dup_grid_side (GString *out, const WfScope *scope, const WfDimensions *after, int axis,
               gboolean is_flat, WfFacts facts)
{
  const int step = wf_dimensions_get_step (after, axis);
  const WfDimensions before = get_original (scope, 0, after);
  const char n[] = { 'n', is_flat ? '\0' : "xyz"[axis], '\0' };

  if (after->rule == WF_GRID_PER_SM)
    return after->blocks_per_sm > 1 ? g_strdup_printf ("%d * sm_count", after->blocks_per_sm)
                                    : g_strdup ("sm_count");
  if (!rescales (scope, after, axis))
    return is_flat ? g_strdup ("grid") : g_strdup_printf ("grid.%c", "xyz"[axis]);
  g_string_append_printf (
      out, "\n%s is the %s to cover%s%s: %s in %s launch.", n,
      after->is_crossed && axis == 0 ? "rows" : "threads", is_flat ? "" : " along ", n + 1,
      WF_COUNT (wf_dimensions_count_threads (&before, axis)), scope->len > 1 ? "the main" : "this");
  if (after->rule == WF_GRID_DIVIDED && step > 1)
    g_string_append_printf (
        out, " It must be a multiple of %d%s.", step,
        facts & WF_FACT_BOUNDS_CHECK
            ? ",\nor else the kernel must ignore the threads that rounding up adds"
            : "");
  return wf_dimensions_dup_rule (after, axis, n, facts);
}

/* The facts that hold for the code of every launch. */
static WfFacts
find_common_facts (const WfScope *scope)
{
  WfFacts facts = wf_scope_get (scope, 0)->space.launch->build.facts;

  for (guint i = 1; i < scope->len; i++)
    facts &= wf_scope_get (scope, i)->space.launch->build.facts;
  return facts;
}

static void
append_shared (const WfEdit *edit, const WfVariant *original, const WfVariant *best)
{
  const gboolean is_scaled = best->dynamic_smem != original->dynamic_smem;
  g_autofree char *bytes = wf_edit_dup_scaled_shared (
      "shared_bytes", original->dimensions.block, (is_scaled ? best : original)->dimensions.block);

  g_string_append_printf (edit->code, ", %s", bytes);
  if (is_scaled)
    g_string_append_printf (
        edit->remark, "\nshared_bytes is what blocks of %d threads have now: %s in this launch.",
        wf_variant_get_threads (original), WF_COUNT (original->dynamic_smem));
}

static void
add_launch (GPtrArray *patch, const WfTuning *tuning, const WfScope *scope, const char *name)
{
  const WfEdit *edit
      = wf_patch_add (patch, scope->len > 1 ? WF_PLACE_EACH_LAUNCH : WF_PLACE_LAUNCH);
  GString *out = edit->code;
  const WfDimensions *after = &tuning->best.dimensions;
  const int n_axes = count_grid_axes (scope, after);
  const WfFacts facts = find_common_facts (scope);
  g_auto (GStrv) grid = g_new0 (char *, 4);
  g_auto (GStrv) block = g_new0 (char *, 4);

  g_string_append (edit->remark, tuning->best.dynamic_smem == tuning->original.dynamic_smem
                                     ? " Any shared memory and stream stay as they are."
                                     : " Any stream stays as it is.");
  for (int axis = 0; axis < 3; axis++)
    {
      grid[axis] = axis < n_axes
                       ? dup_grid_side (edit->remark, scope, after, axis, n_axes == 1, facts)
                       : NULL;
      block[axis] = g_strdup_printf ("%d", wf_shape_get_side (after->block, axis));
    }
  if (after->rule == WF_GRID_PER_SM)
    g_string_append (
        out, "int device, sm_count;\n"
             "cudaGetDevice(&device);\n"
             "cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, device);\n");
  g_string_append_printf (out, "%s<<<", name);
  append_dim3 (out, grid, n_axes);
  g_string_append (out, ", ");
  append_dim3 (out, block, wf_shape_count_axes (after->block));
  if (tuning->best.dynamic_smem > 0)
    append_shared (edit, &tuning->original, &tuning->best);
  g_string_append (out, ">>>(...);\n");
}

static char *
dup_name (const WfLaunch *launch, WfNameParts parts)
{
  g_autofree char *name = wf_name_dup_parts (wf_launch_get_title (launch), parts);

  return wf_text_dup_line (name, WF_SHOWN_NAME_CHARS);
}

static void
add_carveouts (GPtrArray *patch, const WfScope *scope, int percent)
{
  GString *out = wf_patch_add (patch, WF_PLACE_BEFORE_LAUNCH)->code;
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  WF_FOREACH (const WfScopedLaunch, launch, scope)
    {
      g_autofree char *instance = NULL;

      if (!launch->is_replayed
          || !g_hash_table_add (seen, (gpointer)launch->space.launch->build.name))
        continue;
      instance = dup_name (launch->space.launch, WF_NAME_TEMPLATES);
      g_string_append_printf (
          out, "cudaFuncSetAttribute(%s, cudaFuncAttributePreferredSharedMemoryCarveout, %d);\n",
          instance, percent);
    }
}

/* "scale<4>" for one instance, and "scale<...>" for several. */
static char *
dup_launched_name (const WfLaunch *launch, const WfScope *scope, const char *function)
{
  WF_FOREACH (const WfScopedLaunch, scoped, scope)
    if (scoped->space.launch->build.name != launch->build.name)
      return g_strconcat (function, "<...>", NULL);
  return dup_name (launch, WF_NAME_TEMPLATES);
}

GPtrArray *
wf_tuned_patch_new (const WfLaunch *launch, const WfTuning *tuning, const WfScope *scope)
{
  const WfVariant *best = &tuning->best;
  g_autofree char *function = dup_name (launch, 0),
                  *launched = dup_launched_name (launch, scope, function);
  GPtrArray *patch = wf_patch_new ();

  if (wf_variant_is_rebuilt (best))
    add_attribute (patch, launch, best->cap, function);
  if (best->carveout_percent != tuning->original.carveout_percent)
    add_carveouts (patch, scope, best->carveout_percent);
  if (!wf_dimensions_equal (&best->dimensions, &tuning->original.dimensions))
    add_launch (patch, tuning, scope, launched);
  return patch;
}
