/* The statistics, the comparison of floats, and the choice of a typical launch. */

#include "base/wf-statistics.h"
#include "capture/wf-typical.h"
#include "replay/wf-closeness.h"

#include <math.h>

/* The ranks that bound a 95% interval of a median, from the published tables of the sign test. */
static void
test_ranks (void)
{
  static const int ranks[][2]
      = { { 6, 1 }, { 8, 1 }, { 9, 2 }, { 12, 3 }, { 20, 6 }, { 41, 14 }, { 100, 40 } };
  double before[100], ones[100];

  for (gsize i = 0; i < G_N_ELEMENTS (ranks); i++)
    {
      const int n = ranks[i][0];
      WfRatio ratio;

      for (int j = 0; j < n; j++)
        {
          before[j] = n - j;
          ones[j] = 1;
        }
      ratio = wf_ratio_of_pairs (before, ones, n);
      g_assert_cmpfloat (ratio.ratio, ==, (n + 1) / 2.0);
      g_assert_cmpfloat (ratio.low, ==, ranks[i][1]);
      g_assert_cmpfloat (ratio.high, ==, n + 1 - ranks[i][1]);
    }
  g_assert_cmpfloat (wf_ratio_of_pairs (before, ones, WF_MIN_PAIRS - 1).low, ==, 0);
}

/* With a drifting clock and rare long delays. */
static void
test_coverage (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  int n_covered = 0;

  for (int trial = 0; trial < 2000; trial++)
    {
      double times[2][21];
      WfRatio ratio;

      for (int i = 0; i < 2 * 21; i++)
        times[i % 2][i / 2] = (i % 2 == 0 ? 1.1 : 1) * (100 + i - i % 2)
                              * g_rand_double_range (random, 1, 1.05)
                              * (g_rand_int_range (random, 0, 10) == 0 ? 5 : 1);
      ratio = wf_ratio_of_pairs (times[0], times[1], 21);
      n_covered += ratio.low <= 1.1 && 1.1 <= ratio.high;
    }
  g_assert_cmpint (n_covered, >=, 1900);
}

/* The exact chances are 1 and 2 in 924 for six values, and 0.0009 and 0.0014 for nine. */
static void
test_rank_sum (void)
{
  const double before[] = { 10, 11, 12, 13, 14, 15, 16, 17, 18 };

  g_assert_true (wf_is_surely_below ((const double[]){ 9, 9, 9, 9, 9, 9 }, before, 6));
  g_assert_false (wf_is_surely_below ((const double[]){ 9, 9, 9, 9, 9, 10.5 }, before, 6));
  g_assert_true (wf_is_surely_below ((const double[]){ 9, 9, 9, 9, 9, 9, 9, 9, 16.5 }, before, 9));
  g_assert_false (wf_is_surely_below ((const double[]){ 9, 9, 9, 9, 9, 9, 9, 9, 17.5 }, before, 9));
  g_assert_false (wf_is_surely_below (before, before, 9));
}

typedef union
{
  float singles[4];
  double doubles[2];
  gint32 wholes[4];
  guint16 halves[8];
} Numbers;

typedef struct
{
  const char *path;
  WfFloats floats;
  Numbers got, expected;
  double difference;
} Closeness;

#define SINGLE WF_FLOAT_SINGLE
#define BOTH (WF_FLOAT_SINGLE | WF_FLOAT_DOUBLE)

static const Closeness closenesses[] = {
  { "/close/same", SINGLE, { { 1, NAN } }, { { 1, NAN } }, 0 },
  { "/close/one-step", SINGLE, { { 1, 1 - 0x1p-24F } }, { { 1, 1 } }, 0x1p-24 },
  { "/close/beyond-limit", SINGLE, { { 1.02F } }, { { 1 } }, INFINITY },
  { "/close/double", BOTH, { .doubles = { 1 - 0x1p-50 } }, { .doubles = { 1 } }, 0x1p-50 },
  { "/close/half", WF_FLOAT_HALF, { .halves = { 0x3BFF } }, { .halves = { 0x3C00 } }, 0x1p-11 },
  { "/close/brain", WF_FLOAT_BRAIN, { .halves = { 0x3F7F } }, { .halves = { 0x3F80 } }, 0x1p-8 },
  { "/close/nan", SINGLE, { { NAN } }, { { 1 } }, INFINITY },
  { "/close/counts", BOTH, { .wholes = { 1000001 } }, { .wholes = { 1000000 } }, INFINITY },
  { "/close/no-floats", 0, { { 1 - 0x1p-24F } }, { { 1 } }, INFINITY },
  { "/close/single-as-low-half", BOTH, { { 7, 1 } }, { { 5, 1 } }, INFINITY },
  { "/close/cancelled-sum",
    SINGLE,
    { { 1e-9F, 1 - 0x1p-24F, 1 - 0x1p-24F } },
    { { -1e-9F, 1, 1 } },
    0x1p-24 },
  { "/close/large-excuses-none", SINGLE, { { 2, 1e9F + 64 } }, { { 1, 1e9F } }, INFINITY },
};

static void
test_closeness (gconstpointer data)
{
  const Closeness *c = data;

  g_assert_cmpfloat (wf_closeness_measure ((const char *)&c->got, (const char *)&c->expected,
                                           sizeof c->got, c->floats, 0.01),
                     ==, c->difference);
}

typedef struct
{
  const char *path;
  gint64 durations[8], number;
} Typical;

static const Typical typicals[] = {
  { "/typical/alone", { 50 }, 0 },
  { "/typical/all-alike", { 101, 100, 99, 100 }, 0 },
  { "/typical/cold-start", { 9000, 100, 101, 99 }, 1 },
  { "/typical/few-take-the-time", { 1, 1, 1, 1, 1, 500, 510 }, 5 },
  { "/typical/one-late-giant", { 1, 1, 1, 900, 1 }, 3 },
};

static void
test_typical (gconstpointer data)
{
  const Typical *c = data;
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (WfLaunchSample));

  for (int i = 0; c->durations[i] != 0; i++)
    g_array_append_vals (samples, &(WfLaunchSample){ i, c->durations[i] }, 1);
  g_assert_cmpint (
      wf_configuration_find_typical (&(WfConfiguration){ .samples = samples }, 0.05).number, ==,
      c->number);
}

typedef struct
{
  const char *path;
  gint64 others[3], duration_ns, delay_ns, total_ns;
} Disturbance;

static const Disturbance disturbances[] = {
  { "/disturbed/alone", { 0 }, 170, 0, 170 },
  { "/disturbed/cold-cache", { 100, 100 }, 170, 0, 300 },
  { "/disturbed/like-one-of-two", { 10, 100 }, 170, 0, 210 },
  { "/disturbed/the-only-heavy-one", { 10, 10 }, 9000, 0, 9020 },
  { "/disturbed/the-only-light-one", { 9000, 9000 }, 10, 0, 18010 },
  { "/disturbed/waited-for-a-capture", { 100, 100 }, 5000000, 4999900, 300 },
};

static void
test_disturbance (gconstpointer data)
{
  const Disturbance *c = data;
  g_autoptr (WfLaunchStats) stats = wf_launch_stats_new (TRUE);
  const WfSpoolSetup setup = { wf_launch_stats_add_name (stats, "k"), .has_time = TRUE };

  wf_launch_stats_add_launch (stats,
                              &(WfSpoolLaunch){ setup, c->duration_ns, .delay_ns = c->delay_ns,
                                                .capture = c->delay_ns == 0 });
  for (int i = 0; c->others[i] != 0; i++)
    wf_launch_stats_add_launch (stats, &(WfSpoolLaunch){ setup, c->others[i] });
  g_assert_cmpint (wf_configuration_get_total_ns (stats->configurations->pdata[0]), ==,
                   c->total_ns);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ratio/ranks", test_ranks);
  g_test_add_func ("/ratio/coverage", test_coverage);
  g_test_add_func ("/ratio/rank-sum", test_rank_sum);
  for (gsize i = 0; i < G_N_ELEMENTS (closenesses); i++)
    g_test_add_data_func (closenesses[i].path, &closenesses[i], test_closeness);
  for (gsize i = 0; i < G_N_ELEMENTS (typicals); i++)
    g_test_add_data_func (typicals[i].path, &typicals[i], test_typical);
  for (gsize i = 0; i < G_N_ELEMENTS (disturbances); i++)
    g_test_add_data_func (disturbances[i].path, &disturbances[i], test_disturbance);
  return g_test_run ();
}
