#include "advice/wf-builds.h"

#include <stdlib.h>

WfTarget
wf_build_get_target (const WfKernel *kernel, const WfCatalog *catalog)
{
  WfTarget target = WF_NO_TARGET;
  WfCode code;

  if (kernel->gpu != NULL && wf_catalog_find_gpu (catalog, kernel->gpu, &target, NULL))
    return target;
  if (kernel->arch != NULL && wf_code_parse (kernel->arch, &code))
    target.arch = wf_catalog_lookup (catalog, code.cc);
  return target;
}

/* Figures that come with only a GPU's name were compiled for that GPU. */
static gboolean
get_code (const WfKernel *kernel, const WfCatalog *catalog, WfCode *out_code)
{
  const WfArch *arch;

  if (kernel->arch != NULL)
    return wf_code_parse (kernel->arch, out_code);
  arch = wf_build_get_target (kernel, catalog).arch;
  *out_code = (WfCode){ arch != NULL ? arch->cc : 0 };
  return arch != NULL;
}

WfFit
wf_build_get_fit (const WfKernel *kernel, const WfCatalog *catalog, const WfArch *device)
{
  WfCode code;

  return get_code (kernel, catalog, &code)
             ? wf_code_fit (code, wf_catalog_lookup (catalog, code.cc), device)
             : WF_FIT_RUNS;
}

int
wf_build_get_rank (const WfKernel *kernel, const WfCatalog *catalog, const WfArch *device)
{
  WfCode code;

  if (!get_code (kernel, catalog, &code))
    return WF_UNKNOWN;
  /* First the fit, then the distance, and last the most specific target. */
  return (int)wf_code_fit (code, wf_catalog_lookup (catalog, code.cc), device) << 16
         | abs (code.cc - device->cc) << 2
         | (code.suffix == 'a'   ? 0
            : code.suffix == 'f' ? 1
                                 : 2);
}

GPtrArray *
wf_builds_new (const WfKernelList *kernels, const WfKernel *kernel)
{
  GPtrArray *builds = g_ptr_array_new ();

  g_ptr_array_add (builds, (gpointer)kernel);
  for (guint i = 0; kernel->name != NULL && i < wf_kernel_list_get_length (kernels); i++)
    {
      WfKernel *other = wf_kernel_list_get (kernels, i);

      /* A list interns its names. */
      if (other != kernel && other->name == kernel->name)
        g_ptr_array_add (builds, other);
    }
  return builds;
}

const WfKernel *
wf_builds_pick (const GPtrArray *builds, const WfCatalog *catalog, const WfArch *device)
{
  const WfKernel *best = builds->pdata[0];
  int best_rank = wf_build_get_rank (best, catalog, device);

  for (guint i = 1; i < builds->len; i++)
    {
      const int rank = wf_build_get_rank (builds->pdata[i], catalog, device);

      if (rank != WF_UNKNOWN && rank < best_rank)
        {
          best = builds->pdata[i];
          best_rank = rank;
        }
    }
  return best;
}

/* Whether @threads launches for each judged row, and needs no new opt-in. */
static gboolean
is_safe (const GPtrArray *rows, int threads)
{
  for (guint i = 0; i < rows->len; i++)
    {
      const WfRow *row = rows->pdata[i];
      const WfDemand trial = wf_demand_with (&row->demand, WF_AXIS_THREADS, threads);
      const WfDemand own
          = wf_demand_with (&row->demand, WF_AXIS_THREADS, row->recommendation.shortlist[0]);

      if (row->judged
          && (wf_occupancy_blocks (row->target.arch, &trial) == 0
              || (!row->opt_in && wf_demand_needs_opt_in (row->target.arch, &trial)
                  && !wf_demand_needs_opt_in (row->target.arch, &own))))
        return FALSE;
    }
  return TRUE;
}

/* The smallest recommendation is safe unless sizes are required, so no other size need be tried. */
int
wf_rows_find_safe_threads (const GPtrArray *rows)
{
  g_autoptr (GHashTable) votes = g_hash_table_new (NULL, NULL);
  guint best_votes = 0;
  GHashTableIter sizes;
  gpointer size, count;
  int best = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      const WfRow *row = rows->pdata[i];

      size = GINT_TO_POINTER (row->recommendation.shortlist[0]);
      count = GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (votes, size)) + 1);
      if (size != NULL)
        g_hash_table_insert (votes, size, count);
    }

  g_hash_table_iter_init (&sizes, votes);
  while (g_hash_table_iter_next (&sizes, &size, &count))
    {
      const int threads = GPOINTER_TO_INT (size);
      const guint n = GPOINTER_TO_UINT (count);

      if ((n > best_votes || (n == best_votes && threads < best)) && is_safe (rows, threads))
        {
          best = threads;
          best_votes = n;
        }
    }
  return best;
}
