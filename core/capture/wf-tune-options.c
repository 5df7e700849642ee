#include "capture/wf-tune-options.h"

#include "base/wf-numbers.h"

#define USUAL_TOP 5
#define LEAST_PERCENT 1

void
wf_tune_options_clear (WfTuneOptions *self)
{
  g_clear_pointer (&self->patterns, g_strfreev);
  g_clear_pointer (&self->excluded, g_strfreev);
  g_clear_pointer (&self->keep_folder, g_free);
  g_clear_pointer (&self->build_command, g_free);
  g_clear_pointer (&self->varied, g_strfreev);
}

gboolean
wf_tune_options_want (const WfTuneOptions *self, WfPatterns *patterns, WfPatterns *excluded,
                      const WfLaunch *launch)
{
  return (self->patterns != NULL ? wf_patterns_match (patterns, launch)->len > 0
                                 : self->is_kept || !wf_launch_is_from_library (launch))
         && wf_patterns_match (excluded, launch)->len == 0;
}

typedef struct
{
  guint launch; /* The index of the configuration to tune. */
  double time_ns, percent;
} Kernel;

/* Whether @a is the better configuration to tune. One with an unknown grid comes last, because it
 * cannot be captured. */
static gboolean
comes_before (const WfLaunch *a, const WfLaunch *b)
{
  if ((a->config.grid_shape.x > 0) != (b->config.grid_shape.x > 0))
    return a->config.grid_shape.x > 0;
  return a->timing.time_ns > b->timing.time_ns;
}

static GArray *
dup_kernels (const WfTuneOptions *self, const WfLaunchList *launches)
{
  g_autoptr (WfPatterns) patterns = wf_patterns_new ((const char *const *)self->patterns);
  g_autoptr (WfPatterns) excluded = wf_patterns_new ((const char *const *)self->excluded);
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  GArray *kernels = g_array_new (FALSE, FALSE, sizeof (Kernel));

  for (guint i = 0; i < wf_launch_list_get_length (launches); i++)
    {
      const WfLaunch *launch = wf_launch_list_get (launches, i);
      Kernel *kernel;

      if (launch->build.name == NULL || launch->timing.time_ns <= 0
          || !wf_tune_options_want (self, patterns, excluded, launch))
        continue;
      if (!g_hash_table_contains (numbers, launch->build.name))
        {
          g_hash_table_insert (numbers, (gpointer)launch->build.name,
                               GUINT_TO_POINTER (kernels->len));
          g_array_append_vals (kernels, &(Kernel){ i }, 1);
        }
      kernel = &g_array_index (
          kernels, Kernel, GPOINTER_TO_UINT (g_hash_table_lookup (numbers, launch->build.name)));
      kernel->time_ns += (double)launch->timing.time_ns;
      kernel->percent += launch->timing.time_percent;
      kernel->launch = comes_before (launch, wf_launch_list_get (launches, kernel->launch))
                           ? i
                           : kernel->launch;
    }
  return kernels;
}

static int
compare_kernels (gconstpointer first, gconstpointer second)
{
  const double a = ((const Kernel *)first)->time_ns, b = ((const Kernel *)second)->time_ns;

  return WF_COMPARE (b, a);
}

gboolean
wf_tune_options_take (const WfTuneOptions *self, guint rank, double percent)
{
  if (self->top > 0)
    return rank < self->top;
  if (self->patterns != NULL || self->is_kept)
    return TRUE;
  return rank == 0 || (rank < USUAL_TOP && percent >= LEAST_PERCENT);
}

GArray *
wf_tune_options_select (const WfTuneOptions *self, const WfLaunchList *launches)
{
  g_autoptr (GArray) kernels = dup_kernels (self, launches);
  GArray *chosen = g_array_new (FALSE, FALSE, sizeof (guint));

  g_array_sort (kernels, compare_kernels);
  for (guint i = 0; i < kernels->len; i++)
    if (wf_tune_options_take (self, i, g_array_index (kernels, Kernel, i).percent))
      g_array_append_val (chosen, g_array_index (kernels, Kernel, i).launch);
  return chosen;
}
