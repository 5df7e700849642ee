#include "tune/search/wf-tuned-edit.h"

#include "base/wf-limits.h"
#include "model/wf-demangle.h"

static void
append_attribute (GString *out, const WfUse *use, WfRecipe recipe, const char *name)
{
  const gboolean had_one = use->build.max_threads > 0 || (use->build.facts & WF_FACT_REGISTER_CAP);
  g_autofree char *attribute = wf_recipe_dup_attribute (recipe, use->build.max_cluster);

  if (use->build.facts & WF_FACT_TRITON)
    {
      g_string_append_printf (out, "# Among its launch options:\nmaxnreg=%d\n",
                              recipe.register_cap);
      return;
    }
  g_string_append (out, had_one ? "// On the kernel, in place of the limit that it has:"
                                : "// On the kernel.");
  if (!had_one && recipe.max_threads > 0)
    g_string_append_printf (out, " No launch of it may then have more than %d threads to a block.",
                            recipe.max_threads);
  g_string_append_printf (out, "\n__global__ void %s %s(...)\n", attribute, name);
  if (recipe.smem_spilling)
    g_string_append (out,
                     "// As the first statement of its body:\n" WF_SMEM_SPILLING_STATEMENT "\n");
}

static void
append_dim3 (GString *out, char *const *sides, int n_axes)
{
  g_string_append (out, n_axes > 1 ? "dim3(" : "");
  for (int axis = 0; axis < n_axes; axis++)
    g_string_append_printf (out, "%s%s", axis > 0 ? ", " : "", sides[axis]);
  g_string_append (out, n_axes > 1 ? ")" : "");
}

/* Adds a comment to @out for the name that it brings in. */
static char *
dup_grid_side (GString *out, const WfDimensions *before, const WfDimensions *after, int axis,
               gboolean is_flat, WfFacts facts)
{
  const int step = wf_dimensions_get_step (after, axis);
  const gint64 threads
      = (gint64)wf_shape_get_side (before->grid, axis) * wf_dimensions_get_step (before, axis);
  const char n[] = { 'n', is_flat ? '\0' : "xyz"[axis], '\0' };

  if (after->rule == WF_GRID_PER_SM)
    return after->blocks_per_sm > 1 ? g_strdup_printf ("%d * sm_count", after->blocks_per_sm)
                                    : g_strdup ("sm_count");
  if (after->rule == WF_GRID_KEPT || step == wf_dimensions_get_step (before, axis))
    return is_flat ? g_strdup ("grid") : g_strdup_printf ("grid.%c", "xyz"[axis]);
  g_string_append_printf (out, "// %s is the threads to cover%s%s: %s in this launch.", n,
                          is_flat ? "" : " along ", n + 1, WF_COUNT (threads));
  if (after->rule == WF_GRID_DIVIDED && step > 1)
    g_string_append_printf (
        out, " It must be a multiple of %d%s.", step,
        facts & WF_FACT_BOUNDS_CHECK
            ? ",\n// or else the kernel must ignore the threads that rounding up adds"
            : "");
  g_string_append_c (out, '\n');
  return wf_dimensions_dup_rule (after, axis, n, facts);
}

static void
append_launch (GString *out, const WfTuning *tuning, const char *name, WfFacts facts)
{
  const WfDimensions *after = &tuning->best.dimensions;
  WfDimensions before = tuning->original.dimensions;
  const int n_axes = after->rule == WF_GRID_PER_SM ? 1
                                                   : MAX (wf_shape_count_axes (before.grid),
                                                          wf_shape_count_axes (after->grid));
  g_auto (GStrv) grid = g_new0 (char *, 4);
  g_auto (GStrv) block = g_new0 (char *, 4);

  before.is_crossed = after->is_crossed;
  g_string_append (out, "// At its launch. Any shared memory and stream stay as they are.\n");
  for (int axis = 0; axis < 3; axis++)
    {
      grid[axis]
          = axis < n_axes ? dup_grid_side (out, &before, after, axis, n_axes == 1, facts) : NULL;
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
    g_string_append (out, ", shared_bytes");
  g_string_append (out, ">>>(...);\n");
}

static char *
dup_name (const WfUse *use, WfNameParts parts)
{
  g_autofree char *name = wf_name_dup_parts (wf_use_get_title (use), parts);

  return wf_text_dup_line (name, WF_SHOWN_NAME_CHARS);
}

char *
wf_tuned_edit_dup (const WfUse *use, const WfTuning *tuning)
{
  const WfVariant *best = &tuning->best;
  g_autofree char *function = dup_name (use, 0), *instance = dup_name (use, WF_NAME_TEMPLATES);
  GString *out = g_string_new (NULL);

  if (wf_recipe_recompiles (best->recipe))
    append_attribute (out, use, best->recipe, function);
  if (best->carveout_percent != tuning->original.carveout_percent)
    g_string_append_printf (
        out,
        "// Once, before its first launch:\n"
        "cudaFuncSetAttribute(%s, cudaFuncAttributePreferredSharedMemoryCarveout, %d);\n",
        instance, best->carveout_percent);
  if (!wf_dimensions_equal (&best->dimensions, &tuning->original.dimensions))
    append_launch (out, tuning, instance, use->build.facts);
  return g_strchomp (g_string_free (out, FALSE));
}
