/* The rules, case by case. The expected values are worked examples from NVIDIA's documents, from
 * profiler dumps and from ptxas, or follow from the table by hand. */

#include "advice/wf-steps.h"
#include "hardware/wf-launch-error.h"
#include "wf-test-support.h"

typedef struct
{
  const char *name, *fields;
  int blocks;
  const char *key; /* The first limiter, or the launch error. */
  int largest;
} Case;

static const Case cases[] = {
  { "1.x-whole-block", "arch=1.0 threads=96 registers=8", 8, "warps", 512 },
  { "1.x-odd-warps-round-up", "arch=1.3 threads=96 registers=20", 6, "registers", 512 },
  { "1.x-block-too-large", "arch=1.3 threads=513", 0, "threads_per_block", 512 },
  { "1.x-registers", "arch=1.0 threads=512 registers=17", 0, "registers_per_block", 448 },
  { "2.x-two-parts", "arch=2.0 threads=224 registers=48", 2, "registers", 640 },
  { "2.x-exception", "arch=2.0 threads=352 registers=21", 3, "registers", 1024 },
  { "2.x-below-exception", "arch=2.0 threads=352 registers=20", 4, "warps", 1024 },
  { "2.x-prefer-l1", "arch=2.0 threads=64 static_smem=4096 cache=l1", 4, "shared_memory", 1024 },
  { "2.x-equal", "arch=2.0 threads=64 static_smem=8192 cache=equal", 6, "shared_memory", 1024 },
  { "3.x-equal", "arch=3.5 threads=64 static_smem=8192 cache=equal", 4, "shared_memory", 1024 },
  { "3.x-falls-back-to-largest", "arch=3.5 threads=64 static_smem=20000 cache=l1", 2,
    "shared_memory", 1024 },
  { "3.0-register-maximum", "arch=3.0 threads=32 registers=64", 0, "registers_per_thread", 0 },
  { "6.0-two-parts", "arch=6.0 threads=64 registers=200", 5, "registers", 256 },
  { "6.1-four-parts", "arch=6.1 threads=64 registers=200", 4, "registers", 256 },
  { "6.0-launch-check", "arch=6.0 threads=288 registers=200", 0, "registers_per_block", 256 },
  { "6.1-no-opt-in", "arch=6.1 threads=32 dynamic_smem=49153", 0, "shared_memory", 0 },
  { "8.0-four-parts", "arch=8.0 threads=224 registers=92", 2, "registers", 640 },
  { "8.0-opt-in", "arch=8.0 threads=128 registers=248 dynamic_smem=81920", 2, "registers", 256 },
  { "8.6-carveout-0", "arch=8.6 threads=32 carveout_percent=0", 8, "shared_memory", 1024 },
  { "8.6-percent-beats-cache", "arch=8.6 threads=32 carveout_percent=0 cache=shared", 8,
    "shared_memory", 1024 },
  { "8.6-bytes-beat-percent", "arch=8.6 threads=32 carveout_percent=100 carveout_bytes=8K", 8,
    "shared_memory", 1024 },
  { "8.6-carveout-too-large", "arch=8.6 threads=32 carveout_bytes=102401", 0, "carveout", 0 },
  { "8.6-no-barrier-slots", "arch=8.6 threads=32 barriers=16", 16, "blocks", 1024 },
  { "8.6-no-clusters", "arch=8.6 threads=32 cluster=1", 0, "cluster_unsupported", 0 },
  { "8.6-static-limit", "arch=8.6 threads=32 static_smem=49153", 0, "static_shared_memory", 0 },
  { "8.9-too-many-registers", "arch=8.9 threads=512 registers=153", 0, "registers_per_block", 384 },
  { "8.9-largest-block", "arch=8.9 threads=384 registers=153", 1, "registers", 384 },
  { "9.0-barriers", "arch=9.0 threads=64 barriers=16", 4, "barriers", 1024 },
  { "9.0-17-barriers", "arch=9.0 threads=64 barriers=17", 0, "barriers", 0 },
  { "9.0-most-shared", "arch=9.0 threads=32 dynamic_smem=232448", 1, "shared_memory", 1024 },
  { "9.0-one-byte-more", "arch=9.0 threads=32 dynamic_smem=232449", 0, "shared_memory", 0 },
  { "9.0-reserved", "arch=9.0 threads=32 registers=8 static_smem=12K", 17, "shared_memory", 1024 },
  { "9.0a-large-static", "arch=sm_90a threads=32 static_smem=60000", 3, "shared_memory", 1024 },
  { "9.0-carveout-grows", "arch=9.0 threads=32 carveout_percent=0", 32, "blocks", 1024 },
  { "9.0-cluster", "arch=9.0 threads=32 cluster=16", 8, "cluster", 1024 },
  { "9.0-cluster-too-large", "arch=9.0 threads=32 cluster=17", 0, "cluster_size", 0 },
  { "10.0-cluster-unmeasured", "arch=10.0 threads=32 cluster=2", 32, "blocks", 1024 },
  { "12.0-block-slots", "arch=sm_120 threads=32", 24, "blocks", 1024 },
  { "shared-per-thread", "arch=7.5 threads=700 smem_per_thread=100", 0, "shared_memory", 655 },
  { "at-launch-bound", "arch=9.0 threads=200 max_threads=200", 9, "warps", 200 },
  { "over-launch-bound", "arch=9.0 threads=201 max_threads=200", 0, "launch_bound", 200 },
  { "required-size", "arch=9.0 threads=64 required_threads=128", 0, "required_threads", 128 },
  { "required-shape", "arch=9.0 threads=8x16 required_threads=16x8", 0, "required_threads", 128 },
  { "deep-block", "arch=9.0 threads=1x1x65", 0, "block_shape", 1024 },
  { "largest-values",
    "arch=9.0 threads=2147483647 registers=2147483647 dynamic_smem=2147483647 "
    "smem_per_thread=2147483647 static_smem=2147483647 carveout_percent=50",
    0, "registers_per_thread", 0 },
};

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  const WfLaunch launch = wf_test_kernel (c->fields);
  const WfArch *arch = wf_test_arch (launch.build.arch);
  const WfDemand demand = wf_launch_get_demand (&launch);
  g_autofree char *text = wf_launch_error_dup_text (arch, &demand);
  WfOccupancy result;

  wf_occupancy_compute (arch, &demand, &result);
  g_assert_cmpint (result.blocks, ==, c->blocks);
  g_assert_cmpstr (c->blocks > 0 ? wf_resource_get_key (g_bit_nth_lsf (result.limiters, -1))
                                 : wf_launch_error_get_key (result.error),
                   ==, c->key);
  g_assert_cmpint (wf_demand_find_largest_block (arch, &demand), ==, c->largest);
  g_assert_cmpint (text != NULL, ==, c->blocks == 0);
}

/* Measured with ptxas, on a kernel that wants about 290 registers. */
static void
test_register_caps (void)
{
  static const int bounds[][4] = {
    { 256, 1, 255, 128 }, { 256, 2, 128, 128 }, { 256, 3, 80, 80 },   { 256, 4, 64, 64 },
    { 128, 3, 168, 168 }, { 128, 5, 96, 96 },   { 160, 3, 128, 128 }, { 224, 3, 80, 80 },
    { 288, 1, 168, 80 },  { 640, 1, 96, 48 },   { 1024, 1, 64, 32 },  { 1024, 3, 0, 0 },
    { 32, 33, 0, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (bounds); i++)
    {
      const int *b = bounds[i];

      g_assert_cmpint (wf_bounds_get_register_cap (wf_test_arch ("8.0"), b[0], b[1]), ==, b[2]);
      g_assert_cmpint (wf_bounds_get_register_cap (wf_test_arch ("6.0"), b[0], b[1]), ==, b[2]);
      g_assert_cmpint (wf_bounds_get_register_cap (wf_test_arch ("6.2"), b[0], b[1]), ==, b[3]);
    }
}

static void
test_code_fit (void)
{
  static const struct
  {
    const char *code, *device;
    WfFit fit;
  } fits[] = {
    { "sm_80", "8.9", WF_FIT_RUNS },         { "sm_86", "8.0", WF_FIT_TOO_NEW },
    { "sm_86", "9.0", WF_FIT_NEEDS_PTX },    { "sm_86", "8.7", WF_FIT_NEEDS_PTX },
    { "sm_87", "8.9", WF_FIT_NEEDS_PTX },    { "sm_90a", "9.0", WF_FIT_RUNS },
    { "sm_90a", "10.0", WF_FIT_EXCLUSIVE },  { "sm_100a", "10.3", WF_FIT_EXCLUSIVE },
    { "sm_100f", "10.7", WF_FIT_RUNS },      { "sm_100f", "10.1", WF_FIT_EXCLUSIVE },
    { "sm_100f", "12.0", WF_FIT_EXCLUSIVE }, { "sm_120f", "12.1", WF_FIT_RUNS },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (fits); i++)
    {
      WfCode code;

      g_assert_true (wf_code_parse (fits[i].code, &code));
      g_assert_cmpint (
          wf_code_fit (code, wf_test_arch (fits[i].code), wf_test_arch (fits[i].device)), ==,
          fits[i].fit);
    }
}

static void
check_curve (const WfArch *arch, const WfDemand *demand, WfAxis axis)
{
  g_autoptr (GArray) steps = wf_curve_new (arch, demand, axis);
  int next = g_array_index (steps, WfStep, 0).first;

  for (guint i = 0; i < steps->len; i++)
    {
      const WfStep *step = &g_array_index (steps, WfStep, i);
      const WfDemand first = wf_demand_with (demand, axis, step->first);
      const WfDemand last = wf_demand_with (demand, axis, step->last);

      g_assert_cmpint (step->first, ==, next);
      g_assert_cmpint (wf_demand_get (&first, axis), ==, step->first);
      g_assert_cmpint (wf_occupancy_blocks (arch, &first), ==, step->blocks);
      g_assert_cmpint (wf_occupancy_blocks (arch, &last), ==, step->blocks);
      next = step->last + 1;
    }
  g_assert_cmpint (next, ==, wf_axis_get_range (axis, arch).last + 1);
}

static void
check_map (const WfArch *arch, const WfDemand *demand, WfAxis axis)
{
  g_autofree WfMap *map = wf_map_new (arch, demand, axis);

  for (int i = 0; i < map->rows * map->columns; i++)
    {
      const WfDemand sized = wf_demand_with (demand, WF_AXIS_THREADS, (i % map->columns + 1) * 32);
      const WfDemand cell
          = wf_demand_with (&sized, axis, map->range.first + i / map->columns * map->range.step);
      WfOccupancy result;

      wf_occupancy_compute (arch, &cell, &result);
      g_assert_cmpint (map->cells[i].blocks, ==, result.blocks);
      g_assert_cmpint (map->cells[i].warps, ==, result.warps);
      g_assert_cmpint (map->cells[i].limiters, ==, result.limiters);
    }
}

/* Curves and maps take short cuts, which must not show. */
static void
test_curves (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (guint i = 0; i < 10 * wf_catalog_get_n_archs (wf_test_catalog ()); i++)
    {
      const WfArch *arch = wf_catalog_get_arch (wf_test_catalog (), i / 10);
      WfDemand demand = wf_test_random_launch (random, arch);

      demand.smem_per_thread = i % 3 == 0 ? g_rand_int_range (random, 0, 100) : 0;
      demand.max_threads = i % 4 == 0 ? g_rand_int_range (random, 1, 1024) : 0;
      for (WfAxis axis = 0; axis < WF_N_AXES; axis++)
        check_curve (arch, &demand, axis);
      check_map (arch, &demand, WF_AXIS_REGISTERS);
      check_map (arch, &demand, WF_AXIS_SHARED);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/model/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/model/register-caps", test_register_caps);
  g_test_add_func ("/model/code-fit", test_code_fit);
  g_test_add_func ("/model/curves-and-maps", test_curves);
  return g_test_run ();
}
