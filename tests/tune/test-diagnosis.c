/* Each bottleneck on both sides of its limit, for an H100 of 100 SMs and blocks of 256 threads. */

#include "hardware/wf-catalog.h"
#include "tune/metrics/wf-diagnosis.h"

#include <math.h>

#define NS 100000

/* The shares are in percent, and 0 stands for one that was not measured. */
typedef struct
{
  const char *path, *key;
  double headroom; /* 0 if none is known. */
  WfTrend trend;
  gint64 blocks, ns, held_ns, atomics;
  int registers;
  double bandwidth, dispatch, sectors, fetching, busy[WF_N_SM_UNITS];
  gboolean fits_l2;
} Case;

#define FLAT .trend = WF_TREND_FLAT
#define RISING .trend = WF_TREND_RISING

static const Case cases[] = {
  { "/diagnosis/short", "launch_overhead", .ns = 4999, .bandwidth = 90 },
  { "/diagnosis/not-short", "memory_bandwidth", 1.25, .ns = 5000, .bandwidth = 80 },
  { "/diagnosis/in-l2", "l2_bandwidth", 1.25, .bandwidth = 80, .fits_l2 = TRUE },
  { "/diagnosis/beyond-a-copy", "memory_bandwidth", 1, .bandwidth = 108 },
  { "/diagnosis/bandwidth-to-spare", "latency", 2, RISING, .bandwidth = 50 },
  { "/diagnosis/bandwidth-and-flat", "memory_bandwidth", 2, FLAT, .bandwidth = 50 },
  { "/diagnosis/dispatch", "block_dispatch", 10, .bandwidth = 10, .dispatch = 80 },
  { "/diagnosis/dispatch-before-bandwidth", "block_dispatch", 1.25, .bandwidth = 80,
    .dispatch = 99 },
  { "/diagnosis/little-dispatch", "latency", 10, RISING, .bandwidth = 10, .dispatch = 60 },
  { "/diagnosis/idle-sms", "small_grid", 32, .blocks = 25 },
  { "/diagnosis/idle-sms-near-a-limit", "small_grid", 2, .blocks = 25, .bandwidth = 50 },
  { "/diagnosis/part-of-a-wave", "small_grid", 4, RISING, .blocks = 200 },
  { "/diagnosis/part-of-a-wave-but-busy", "instructions", 1.25, FLAT, .blocks = 200,
    .busy = { 80 } },
  { "/diagnosis/one-sparse-wave", "small_grid", 4, RISING, .blocks = 200, .registers = 128 },
  { "/diagnosis/one-block-each", "small_grid", 8, .blocks = 100 },
  { "/diagnosis/one-block-that-fills-each", "unknown", .blocks = 100, .registers = 255 },
  { "/diagnosis/crowding", "too_many_warps", 0, FLAT, .held_ns = 80000, .bandwidth = 50 },
  { "/diagnosis/hardly-crowding", "unknown", 0, FLAT, .held_ns = 95000 },
  { "/diagnosis/thin-wave", "last_wave", 1.6, RISING, .blocks = 1000 },
  { "/diagnosis/thin-wave-but-busy", "instructions", 2, FLAT, .blocks = 1000, .busy = { 50 } },
  { "/diagnosis/thin-wave-of-many", "latency", 4, RISING, .blocks = 8100, .bandwidth = 25 },
  { "/diagnosis/rising-with-unknown-traffic", "unknown", 0, RISING },
  { "/diagnosis/uneven-sms", "last_wave", 1.6, FLAT, .blocks = 125 },
  { "/diagnosis/scatter", "scattered_access", 4, FLAT, .bandwidth = 10, .sectors = 25,
    .fetching = 40 },
  { "/diagnosis/scatter-of-little", "unknown", 0, FLAT, .bandwidth = 1, .sectors = 25,
    .fetching = 4 },
  { "/diagnosis/scatter-but-busy", "instructions", 1.25, FLAT, .bandwidth = 10, .sectors = 25,
    .fetching = 40, .busy = { 80 } },
  { "/diagnosis/contiguous", "unknown", 0, FLAT, .bandwidth = 10, .sectors = 95, .fetching = 40 },
  { "/diagnosis/occupancy", "occupancy", 4, RISING, .registers = 128 },
  { "/diagnosis/occupancy-near-a-limit", "occupancy", 2, RISING, .registers = 128, .busy = { 50 } },
  { "/diagnosis/low-occupancy-but-flat", "unknown", 0, FLAT, .registers = 128 },
  { "/diagnosis/double", "double_precision", 1.25, FLAT, .busy = { 40, 80 } },
  { "/diagnosis/special", "special_functions", 1.25, FLAT, .busy = { 40, 0, 80 } },
  { "/diagnosis/shared", "shared_memory", 1.25, FLAT, .busy = { 40, 0, 0, 80 } },
  { "/diagnosis/atomics", "atomics", 0, FLAT, .atomics = NS, .bandwidth = 1 },
  { "/diagnosis/few-atomics", "unknown", 0, FLAT, .atomics = NS / 10, .bandwidth = 1 },
  { "/diagnosis/nothing-measured", "unknown" },
};

static WfMetrics
make_metrics (const Case *c, const WfLaunchFigures *launch)
{
  WfMetrics metrics = wf_metrics_get_unknown ();

  metrics.trend = c->trend;
  metrics.n_points = c->held_ns > 0 ? 2 : 0;
  metrics.curve[0].median_ns = launch->ns;
  metrics.curve[1].median_ns = c->held_ns;
  metrics.fits_l2 = c->fits_l2;
  metrics.atomics = c->atomics;
  metrics.empty_ns = (gint64)(c->dispatch * (double)launch->ns / 100);
  metrics.copy_ns = (gint64)(c->bandwidth * (double)launch->ns / 100);
  metrics.moved_bytes = 1000 * metrics.copy_ns;
  metrics.fetched_bytes = (gint64)(10 * c->fetching * (double)launch->ns);
  metrics.sector_percent = c->sectors > 0 ? c->sectors : NAN;
  memcpy (metrics.busy_percent, c->busy, sizeof c->busy);
  return metrics;
}

static void
test_diagnosis (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (WfCatalog) catalog = wf_catalog_new ();
  WfLaunchFigures launch = { c->ns > 0 ? c->ns : NS, c->blocks > 0 ? c->blocks : 80000, 100,
                             wf_catalog_lookup (catalog, 90) };
  g_autofree char *text = NULL;
  WfDiagnosis diagnosis;
  WfMetrics metrics;

  wf_occupancy_compute (launch.arch, &WF_DEMAND (.threads = 256, .registers = c->registers),
                        &launch.occupancy);
  metrics = make_metrics (c, &launch);
  diagnosis = wf_diagnose (&metrics, &launch);
  text = wf_reason_dup_text (&diagnosis.reason);
  g_assert_cmpstr (wf_bottleneck_get_key (diagnosis.bottleneck), ==, c->key);
  g_assert_cmpfloat_with_epsilon (isnan (diagnosis.headroom) ? 0 : diagnosis.headroom, c->headroom,
                                  0.01);
  g_assert_false (g_regex_match_simple ("\\b(nan|inf)|[][{}]|\\. ", text, 0, 0));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_diagnosis);
  return g_test_run ();
}
