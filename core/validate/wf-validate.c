#include "validate/wf-validate.h"

#include "advice/wf-report.h"
#include "hardware/wf-arch-table.h"
#include "validate/wf-derive.h"
#include "validate/wf-latency-run.h"
#include "validate/wf-sweep.h"
#include "validate/wf-trial.h"

typedef struct
{
  WfProbeBackend *backend;
  const WfCatalog *catalog;
  WfTarget target;
  const WfValidationJob *request;
  GArray *items;
} Run;

/* One launch to try. */
typedef struct
{
  const WfLaunch *launch;
  int kernel_index;
  int threads; /* The block size of a point on a curve, or 0 for the kernel's own. */
} Item;

static void
add_item (const Run *run, const WfLaunch *launch, int kernel_index, int threads)
{
  g_array_append_vals (run->items, &(Item){ launch, kernel_index, threads }, 1);
}

/* Every whole number of warps, and the kernel's own size in its place among them. */
static void
add_curve (const Run *run, const WfRow *row, int index)
{
  const int last = run->target.arch->max_threads_per_block;
  const gint64 own = row->launch->config.threads;

  for (int threads = WF_WARP_SIZE; threads <= last; threads += WF_WARP_SIZE)
    {
      if (own > threads - WF_WARP_SIZE && own < threads)
        add_item (run, row->launch, index, 0);
      add_item (run, row->launch, index, threads);
    }
  if (own > last)
    add_item (run, row->launch, index, 0);
}

static void
add_kernels (const Run *run)
{
  const WfValidationJob *request = run->request;
  const WfReportOptions options = { .target = run->target, .opt_in = request->opt_in };
  g_autoptr (WfReport) report = wf_report_new (request->launches, run->catalog, &options);

  for (guint i = 0; i < report->rows->len; i++)
    {
      const WfRow *row = wf_report_get_row (report, i);

      if (request->mode == WF_MODE_CURVE && row->fit <= WF_FIT_NEEDS_PTX)
        add_curve (run, row, i);
      else
        add_item (run, row->launch, i, 0);
    }
}

/* The row borrows @scratch. */
static WfRow
evaluate_item (const Run *run, const Item *item, WfLaunch *scratch)
{
  *scratch = *item->launch;
  /* Nested data is dropped, because results can also be saved as CSV. */
  scratch->build.spill_sites = NULL;
  scratch->tuning = NULL;
  if (item->threads > 0)
    wf_launch_start_trying (scratch);
  if (item->threads > 0 && item->threads != scratch->config.threads)
    wf_launch_config_release_grid (&scratch->config);
  if (item->threads > 0)
    wf_launch_move (scratch, item->threads, WF_AXIS_THREADS, item->threads);
  /* The probe uses its own grid, and sets the attributes that the program may have forgotten. So
   * the program's grid and refusal must not affect the prediction. */
  scratch->config.cooperative = scratch->config.sm_count = WF_UNKNOWN;
  scratch->timing.refusal = WF_LAUNCH_OK;
  return wf_row_evaluate (scratch, run->catalog, run->target, run->request->opt_in);
}

static gboolean
try_items (const Run *run, WfValidationStream *stream, GError **error)
{
  g_autoptr (GArray) probes = g_array_new (FALSE, FALSE, sizeof (WfProbe));
  g_autoptr (GString) note = g_string_new (NULL);
  WfLaunch launch;
  WfProbe probe;

  WF_FOREACH (const Item, item, run->items)
    {
      const WfRow row = evaluate_item (run, item, &launch);

      if (wf_trial_plan (&row, &probe))
        g_array_append_val (probes, probe);
    }

  for (guint i = 0, next = 0; i < run->items->len; i++)
    {
      const Item *item = &g_array_index (run->items, Item, i);
      const WfRow row = evaluate_item (run, item, &launch);
      WfMeasurement measurement;

      if (!wf_progress_check (stream->progress, error))
        return FALSE;
      if (wf_trial_plan (&row, &probe))
        {
          run->backend->prepare (run->backend, &g_array_index (probes, WfProbe, next),
                                 probes->len - next);
          next++;
        }
      if (!wf_trial_run (run->backend, &row, run->request->remedies, note, &measurement, error))
        return FALSE;
      measurement.kernel_index = item->kernel_index;
      if (!wf_validation_add_measurement (stream, &row, &measurement, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
run_launches (const WfValidationJob *request, WfProbeBackend *backend, const WfCatalog *catalog,
              const WfArch *arch, WfValidationStream *stream, GError **error)
{
  const gboolean is_sweep = request->mode == WF_MODE_SWEEP;
  g_autoptr (GArray) sweep
      = is_sweep ? wf_sweep_plan (arch, request->seed, request->n_random) : NULL;
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
  const Run run = {
    backend, catalog, { arch, backend->device.name, backend->device.sm_count }, request, items
  };

  if (!is_sweep)
    add_kernels (&run);
  for (guint i = 0; is_sweep && i < sweep->len; i++)
    add_item (&run, &g_array_index (sweep, WfLaunch, i), i, 0);

  return wf_validation_open (stream, request->mode, &backend->device,
                             is_sweep ? request->seed : WF_UNKNOWN, items->len, error)
         && try_items (&run, stream, error);
}

gboolean
wf_validate (const WfValidationJob *request,
             WfProbeBackend *(*open_backend) (int index, GError **error), WfCatalog *catalog,
             WfValidationStream *stream, GError **error)
{
  g_autoptr (WfProbeBackend) backend = open_backend (request->device, error);
  g_autoptr (GPtrArray) differences = NULL;
  g_autofree char *derived = NULL;
  const WfArch *arch;
  gboolean done;

  if (backend == NULL)
    return FALSE;
  if (request->derive || wf_catalog_lookup (catalog, backend->device.cc) == NULL)
    {
      WfArch row;

      if (!wf_arch_derive (backend, catalog, &row, error))
        return FALSE;
      /* The row is written as CSV and read back, so that what is tested is exactly what the user is
       * given. */
      derived = wf_arch_table_dup_csv (&row);
      if (!wf_catalog_read_archs (catalog, derived, error))
        return FALSE;
    }

  arch = wf_catalog_lookup (catalog, backend->device.cc);
  if (request->mode == WF_MODE_SWEEP)
    differences = wf_arch_compare (arch, &backend->properties);
  done = request->mode == WF_MODE_LATENCY
             ? wf_latency_run (backend, arch, stream, error)
             : run_launches (request, backend, catalog, arch, stream, error);
  return wf_validation_close (stream, differences, derived, done ? error : NULL) && done;
}
