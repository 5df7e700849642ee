#include "base/wf-statistics.h"

#include "base/wf-numbers.h"

#include <math.h>
#include <stdlib.h>

#define TAIL_PROBABILITY 0.025
/* Standard deviations. Six values that are all below six others just reach it. */
#define SURE_SCORE 2.88

static int
compare_numbers (const void *first, const void *second)
{
  const double a = *(const double *)first, b = *(const double *)second;

  return WF_COMPARE (a, b);
}

double
wf_median (double *values, gsize n_values)
{
  qsort (values, n_values, sizeof *values, compare_numbers);
  return (values[(n_values - 1) / 2] + values[n_values / 2]) / 2;
}

/* The largest k for which the chance of fewer than k heads in @n coin tosses is at most
 * TAIL_PROBABILITY. */
static gsize
find_rank (gsize n)
{
  double log_chance = -G_LN2 * (double)n, sum = exp (log_chance);
  gsize k = 0;

  while (sum <= TAIL_PROBABILITY)
    {
      log_chance += log ((double)(n - k) / (double)(k + 1));
      sum += exp (log_chance);
      k++;
    }
  return k;
}

WfRatio
wf_ratio_of_pairs (const double *before, const double *after, gsize n_pairs)
{
  g_autofree double *ratios = g_new (double, n_pairs);
  const gsize rank = find_rank (n_pairs);
  double median;

  for (gsize i = 0; i < n_pairs; i++)
    ratios[i] = before[i] / after[i];
  median = wf_median (ratios, n_pairs);
  return rank > 0 ? (WfRatio){ median, ratios[rank - 1], ratios[n_pairs - rank] }
                  : (WfRatio){ median, 0, INFINITY };
}

gboolean
wf_is_surely_below (const double *after, const double *before, gsize n_values)
{
  const double n = (double)n_values;
  int n_below = 0;

  for (gsize i = 0; i < n_values; i++)
    for (gsize j = 0; j < n_values; j++)
      n_below += after[i] < before[j];
  return n_below >= n * n / 2 + SURE_SCORE * n * sqrt ((2 * n + 1) / 12);
}
