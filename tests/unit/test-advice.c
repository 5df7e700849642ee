/* Follows every piece of advice for random kernels, and holds it to what it promised. */

#include "advice/wf-advice.h"
#include "advice/wf-caps.h"
#include "advice/wf-size-advice.h"
#include "hardware/wf-launch-error.h"
#include "wf-test-support.h"

#define N_KERNELS 30000

static gboolean
one_in (GRand *random, int n)
{
  return g_rand_int_range (random, 0, n) == 0;
}

static WfRow
make_row (GRand *random, WfLaunch *launch)
{
  static const char *const code[] = { "ptx free_x bounds_check",
                                      "ptx free_x",
                                      "ptx free_x free_y bounds_check",
                                      "ptx free_x whole_warps bounds_check",
                                      "ptx free_x tied_y",
                                      "ptx tied_x no_size",
                                      "ptx tied_x barrier" };
  const WfCatalog *catalog = wf_test_catalog ();
  const WfArch *arch = wf_catalog_get_arch (
      catalog, g_rand_int_range (random, 0, wf_catalog_get_n_archs (catalog)));
  const WfDemand demand = wf_test_random_launch (random, arch);

  wf_launch_init (launch);
  launch->config.threads = one_in (random, 3) ? WF_UNKNOWN : demand.threads;
  launch->build.registers = demand.registers + (one_in (random, 40) ? 255 : 0);
  launch->build.barriers = demand.barriers + one_in (random, 10);
  launch->build.static_smem = demand.static_smem * (one_in (random, 20) ? 2 : 1);
  launch->config.dynamic_smem = demand.dynamic_smem;
  launch->config.carveout_percent = demand.carveout_percent;
  launch->config.cache = demand.cache;
  if (one_in (random, 10))
    launch->config.carveout_bytes = g_rand_int_range (random, 0, arch->max_shared_per_sm * 9 / 8);
  if (one_in (random, 4))
    launch->config.smem_per_thread = 1 << g_rand_int_range (random, 0, 12);
  if (one_in (random, 6))
    launch->build.max_threads = g_rand_int_range (random, 1, 1025);
  if (one_in (random, 12))
    launch->build.required_threads = g_rand_int_range (random, 1, 1025);
  if (one_in (random, 12))
    launch->config.cluster = g_rand_int_range (random, 1, 20);
  if (one_in (random, 20))
    launch->build.max_cluster = g_rand_int_range (random, 1, 9);
  if (one_in (random, 12))
    launch->build.tensor_memory = g_rand_int_range (random, 1, 700);
  if (one_in (random, 20))
    launch->build.virtual_resources = 128;
  if (one_in (random, 2))
    launch->config.total_threads = (gint64)1 << g_rand_int_range (random, 0, 63);
  if (one_in (random, 2))
    launch->location.file = "input";
  if (one_in (random, 6))
    launch->config.any_size = one_in (random, 2);
  if (one_in (random, 3))
    launch->build.facts = wf_facts_parse (code[g_rand_int_range (random, 0, G_N_ELEMENTS (code))]);
  return wf_row_evaluate (launch, catalog,
                          (WfTarget){ arch, "GPU", g_rand_int_range (random, 1, 200) },
                          one_in (random, 4));
}

static int
blocks_with (const WfRow *row, WfAxis axis, gint64 value)
{
  const WfDemand demand = wf_demand_with (&row->demand, axis, (int)value);

  return wf_occupancy_blocks (row->target.arch, &demand);
}

/* Each size for a free kernel divides the threads that its launch is known to have. */
static void
check_total (const WfRow *row)
{
  const WfLaunchConfig *config = &row->launch->config;
  const gint64 total = MAX (config->total_threads, 0), own = MAX (config->threads, 0);
  const gint64 launched = own == 0 ? total : total == 0 ? own : ((total - 1) / own + 1) * own;

  g_assert_true (row->launch->build.facts & WF_FACT_FREE_X);
  for (int i = 0; i < WF_SHORTLIST_LENGTH && row->recommendation.shortlist[i] > 0; i++)
    g_assert_cmpint (launched % row->recommendation.shortlist[i], ==, 0);
}

static void
check_recommendation (const WfRow *row)
{
  const WfArch *arch = row->target.arch;
  const WfDemand smallest = wf_demand_with (&row->demand, WF_AXIS_THREADS, 1);
  const int *sizes = row->recommendation.shortlist;
  const WfSizeBasis basis = row->recommendation.basis;
  const int threads = wf_recommendation_get_threads (&row->recommendation);
  const WfLaunch *launch = row->launch;

  if (wf_size_basis_is_kept (basis))
    g_assert_true (threads == 0 || threads == launch->config.threads
                   || threads == row->demand.max_threads
                   || threads == row->demand.required_threads);
  else if (basis == WF_SIZE_VOUCHED)
    g_assert_cmpint (launch->config.any_size, ==, TRUE);
  else if (basis == WF_SIZE_FREE)
    check_total (row);
  else
    g_assert_cmpint (threads, ==, 0);
  if (!wf_size_basis_is_kept (basis))
    g_assert_cmpint (row->recommendation.default_threads > 0, ==,
                     wf_demand_find_largest_block (arch, &row->demand) > 0);
  if (sizes[0] > 0 && !wf_size_basis_is_chosen (basis) && launch->location.file != NULL)
    g_assert_cmpint (row->demand.barriers + wf_demand_get_shared (&smallest) + launch->build.facts,
                     ==, 0);
  for (int i = 0; i < WF_SHORTLIST_LENGTH && sizes[i] > 0; i++)
    {
      const WfRow there = wf_row_at (row, sizes[i]);

      g_assert_true (wf_row_launches (&there));
      g_assert_cmpint (sizes[i], !=, sizes[(i + 1) % WF_SHORTLIST_LENGTH]);
      if (!row->opt_in)
        g_assert_cmpint (wf_demand_needs_opt_in (arch, &there.demand), ==,
                         wf_demand_needs_opt_in (arch, &smallest));
      for (int dimensions = 2; dimensions <= 3; dimensions++)
        {
          WfDemand shaped = there.demand;

          shaped.shape = wf_row_find_shape (row, sizes[i], dimensions);
          if (shaped.shape.x != 0)
            g_assert_cmpint (shaped.shape.x * shaped.shape.y * shaped.shape.z, ==, sizes[i]);
          g_assert_cmpint (wf_occupancy_blocks (arch, &shaped), ==, there.occupancy.blocks);
        }
    }
}

static void
check_slack (GRand *random, const WfRow *row, WfAxis axis, int slack)
{
  const gint64 value = wf_demand_get (&row->demand, axis);

  g_assert_cmpint (blocks_with (row, axis, value + g_rand_int_range (random, 0, slack + 1)), >=,
                   row->occupancy.blocks);
  g_assert_cmpint (blocks_with (row, axis, value + slack), >=, row->occupancy.blocks);
  g_assert_cmpint (blocks_with (row, axis, value + slack + 1), <, row->occupancy.blocks);
}

/* The step is reached, and giving up one unit less of any resource misses it. */
static void
check_next_step (const WfRow *row, const WfRow *followed, const WfSteps *steps)
{
  const int values[]
      = { WF_UNKNOWN, steps->next_registers, steps->next_shared, steps->next_barriers };
  const WfRegisterCap edit = wf_cap_find_next (row);

  g_assert_cmpint (followed->demand.threads, ==, row->demand.threads);
  if (followed->demand.tensor_memory != row->demand.tensor_memory)
    {
      g_assert_cmpint (followed->occupancy.blocks, >, row->occupancy.blocks);
      return;
    }
  g_assert_cmpint (followed->occupancy.blocks, ==, steps->next_blocks);
  g_assert_cmpint (steps->next_blocks, >, row->occupancy.blocks);
  for (WfAxis axis = WF_AXIS_REGISTERS; axis < WF_N_AXES; axis++)
    if (values[axis] != WF_UNKNOWN)
      g_assert_cmpint (blocks_with (followed, axis, values[axis] + 1), <=, row->occupancy.blocks);
  g_assert_true (edit.registers == 0 || edit.registers == steps->next_registers);
  if (edit.max_threads > 0)
    {
      g_assert_cmpint (edit.max_threads, >=, row->demand.threads);
      g_assert_true (row->launch->config.threads > 0
                     || edit.max_threads == row->launch->build.max_threads);
      g_assert_cmpint (row->demand.required_threads, ==, 0);
    }
}

static void
test_promises (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  int n_followed[WF_RULE_NOTE + 1] = { 0 };

  for (int n = 0; n < N_KERNELS; n++)
    {
      WfLaunch launch;
      const WfRow row = make_row (random, &launch);
      const WfSteps steps = wf_steps_find (&row);
      g_autoptr (GArray) list = wf_advice_list_new (&row);

      if (row.evaluated)
        check_recommendation (&row);
      if (wf_row_launches (&row))
        {
          check_slack (random, &row, WF_AXIS_REGISTERS, steps.slack_registers);
          check_slack (random, &row, WF_AXIS_SHARED, steps.slack_shared);
        }
      for (guint i = 0; i < list->len; i++)
        {
          const WfFinding *advice = &g_array_index (list, WfFinding, i);
          WfRow followed;

          /* Nothing was compiled, so only a launch that fails gets a register cap to paste. */
          if (advice->rule == WF_RULE_NEXT_STEP)
            g_assert_null (advice->code);
          if (i > 0)
            g_assert_cmpint (advice[-1].rule, <=, advice->rule);
          if (advice->promised_blocks == 0)
            continue;
          followed = wf_row_evaluate (&advice->what_if, wf_test_catalog (), row.target, row.opt_in);
          g_assert_cmpint (followed.occupancy.blocks, ==, advice->promised_blocks);
          if (advice->rule == WF_RULE_NEXT_STEP)
            check_next_step (&row, &followed, &steps);
          n_followed[advice->rule]++;
        }
    }

  g_assert_cmpint (n_followed[WF_RULE_CANNOT_LAUNCH], >, 1000);
  g_assert_cmpint (n_followed[WF_RULE_PARTIAL_WARP], >, 1000);
  g_assert_cmpint (n_followed[WF_RULE_RECOMMENDATION], >, 1000);
  g_assert_cmpint (n_followed[WF_RULE_NEXT_STEP], >, 1000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/advice/promises", test_promises);
  return g_test_run ();
}
