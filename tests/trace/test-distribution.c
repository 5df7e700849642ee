/* The running median and deviation, against those of all the values kept and sorted. */

#include "base/wf-distribution.h"
#include "base/wf-unknown.h"

#include <math.h>

typedef struct
{
  const char *path;
  int count;
  double low, high; /* The values' logarithms are spread evenly between those of these. */
  double tolerance;
} Case;

static const Case cases[] = {
  { "/distribution/two", 2, 1e3, 1e9, 0 },
  { "/distribution/odd", 1023, 1e3, 1e9, 0 },
  { "/distribution/at-limit", 1024, 1e3, 1e9, 0 },
  { "/distribution/few-values", 200000, 2000, 3000, 0 },
  { "/distribution/narrow", 200000, 1e6, 1.05e6, 1e-4 },
  { "/distribution/wide", 200000, 1e3, 1e9, 0.02 },
};

static int
compare (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autofree gint64 *values = g_new (gint64, c->count);
  WfDistribution distribution = { 0 };
  gint64 total = 0, median;
  double squares = 0;

  for (int i = 0; i < c->count; i++)
    {
      values[i] = (gint64)exp (g_rand_double_range (random, log (c->low), log (c->high)));
      total += values[i];
      wf_distribution_add (&distribution, values[i]);
    }
  qsort (values, c->count, sizeof *values, compare);
  median = (values[(c->count - 1) / 2] + values[c->count / 2]) / 2;
  for (int i = 0; i < c->count; i++)
    squares += pow (values[i] - (double)total / c->count, 2);

  g_assert_cmpint (distribution.total, ==, total);
  g_assert_cmpfloat (ABS (wf_distribution_get_median (&distribution) - median), <=,
                     c->tolerance * median);
  g_assert_cmpfloat_with_epsilon (wf_distribution_get_stddev (&distribution),
                                  sqrt (squares / (c->count - 1)), 1);
  wf_distribution_clear (&distribution);
}

static void
test_too_few (void)
{
  WfDistribution distribution = { 0 };

  g_assert_cmpint (wf_distribution_get_median (&distribution), ==, WF_UNKNOWN);
  wf_distribution_add (&distribution, 0);
  g_assert_cmpint (wf_distribution_get_median (&distribution), ==, 0);
  g_assert_cmpint (wf_distribution_get_stddev (&distribution), ==, WF_UNKNOWN);
  wf_distribution_clear (&distribution);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  g_test_add_func ("/distribution/too-few", test_too_few);
  return g_test_run ();
}
