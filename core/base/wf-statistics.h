#pragma once

#include <glib.h>

/* Statistics of a small set of measurements that is held in an array. */

/* Sorts @values, of which there must be at least one. */
double wf_median (double *values, gsize n_values);

typedef struct
{
  double ratio, low, high;
} WfRatio;

/* With fewer pairs than this, the sign test cannot give a 95% confidence interval. */
#define WF_MIN_PAIRS 6

/* The median of @before[i] / @after[i], and an interval that holds the true median with a
 * confidence of at least 95%. It comes from the sign test, which assumes nothing of the noise but
 * that the pairs are independent. With too few pairs it is from 0 to INFINITY. */
WfRatio wf_ratio_of_pairs (const double *before, const double *after, gsize n_pairs);

/* Whether @after is below @before so consistently that chance would do it about once in 1,000
 * times: the rank-sum test of Mann and Whitney. Each has @n_values, at least WF_MIN_PAIRS. */
gboolean wf_is_surely_below (const double *after, const double *before, gsize n_values);
