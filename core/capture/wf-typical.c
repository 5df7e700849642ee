#include "capture/wf-typical.h"

#include "base/wf-numbers.h"
#include "base/wf-unknown.h"

#include <math.h>

static int
compare_durations (gconstpointer first, gconstpointer second)
{
  const gint64 a = ((const WfLaunchSample *)first)->duration_ns;
  const gint64 b = ((const WfLaunchSample *)second)->duration_ns;

  return WF_COMPARE (a, b);
}

/* If the first launch is the slowest of three or more, it is left out, as it has paid for page
 * faults or a cold start. */
static double
find_typical_ns (const GArray *samples)
{
  g_autoptr (GArray) sorted = g_array_copy ((GArray *)samples);
  WfLaunchSample *all = (WfLaunchSample *)sorted->data;
  double rest_ns = 0;
  guint i;

  g_array_sort (sorted, compare_durations);
  if (sorted->len > 2 && all[sorted->len - 1].number == 0)
    g_array_set_size (sorted, sorted->len - 1);
  for (i = 0; i < sorted->len; i++)
    rest_ns += (double)all[i].duration_ns / 2;
  for (i = 0; i + 1 < sorted->len && rest_ns > (double)all[i].duration_ns; i++)
    rest_ns -= (double)all[i].duration_ns;
  return (double)all[i].duration_ns;
}

static GArray *
dup_samples (const WfConfiguration *configuration)
{
  const GArray *disturbed = configuration->disturbed;
  GArray *samples = configuration->samples != NULL
                        ? g_array_copy (configuration->samples)
                        : g_array_new (FALSE, FALSE, sizeof (WfLaunchSample));

  for (guint i = 0; disturbed != NULL && i < disturbed->len; i++)
    {
      const WfDisturbedLaunch *launch = &g_array_index (disturbed, WfDisturbedLaunch, i);
      const WfLaunchSample sample
          = { launch->sample.number, wf_configuration_find_stand_in_ns (configuration, launch),
              launch->sample.number_in_kernel };

      g_array_append_val (samples, sample);
    }
  return samples;
}

WfLaunchSample
wf_configuration_find_typical (const WfConfiguration *configuration, double slack)
{
  g_autoptr (GArray) samples = dup_samples (configuration);
  const WfLaunchSample *all = (const WfLaunchSample *)samples->data;
  const double typical_ns = samples->len > 0 ? find_typical_ns (samples) : 0;
  WfLaunchSample first = { WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN };

  for (guint i = 0; i < samples->len; i++)
    if (fabs ((double)all[i].duration_ns - typical_ns) <= slack * typical_ns
        && (first.number == WF_UNKNOWN || all[i].number < first.number))
      first = all[i];
  return first;
}
