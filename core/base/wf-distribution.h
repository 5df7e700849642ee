#pragma once

#include <glib.h>

/* Any number of measurements in bounded memory. Start from all zeros. */
typedef struct
{
  gint64 count, total;

  /* Private. */
  double mean, squares;
  GArray *bins;
  int lost_bits;
} WfDistribution;

/* @value must not be negative. */
void wf_distribution_add (WfDistribution *self, gint64 value);
void wf_distribution_clear (WfDistribution *self);

/* Exact for up to 1,024 different values. Beyond that, it is within 2% for values from a
 * microsecond to a second, and closer the less they spread. WF_UNKNOWN without any. */
gint64 wf_distribution_get_median (const WfDistribution *self);

/* Of the sample; WF_UNKNOWN for fewer than two values. */
gint64 wf_distribution_get_stddev (const WfDistribution *self);
