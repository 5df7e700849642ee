#include "advice/wf-time-change.h"

#include <math.h>

/* The launches of one run share its clocks, temperature and memory layout, so their spread
 * understates how two runs differ. These are estimates, which docs/benchmarks.md checks. */
#define RUN_NOISE 0.03
#define RUN_NOISE_NS 250

/* The spread of a launch that ran once is not known, and is taken to be this share of its time. */
#define SINGLE_LAUNCH_SPREAD 0.05

#define STANDARD_ERRORS 3

typedef struct
{
  double launches, mean_ns, variance; /* `variance` is the variance of the mean. */
} Estimate;

/* Configurations differ in time by design, which is not noise. So only the spread within each
 * configuration counts. */
static Estimate
estimate (const WfKernel *kernel)
{
  double launches = 0, time_ns = 0, squares = 0;

  for (guint i = 0; i < kernel->n_rows; i++)
    {
      const WfTiming *timing = &kernel->rows[i]->launch->timing;
      const double spread_ns = timing->stddev_ns != WF_UNKNOWN
                                   ? timing->stddev_ns
                                   : SINGLE_LAUNCH_SPREAD * timing->median_ns;

      if (timing->median_ns == WF_UNKNOWN || timing->launches <= 0 || timing->time_ns <= 0)
        continue;
      launches += timing->launches;
      time_ns += timing->time_ns;
      squares += timing->launches * spread_ns * spread_ns;
    }
  return launches > 0 ? (Estimate){ launches, time_ns / launches, squares / launches / launches }
                      : (Estimate){ 0 };
}

WfTimeChange
wf_time_change_measure (const WfKernel *before, const WfKernel *after)
{
  const Estimate old = estimate (before), new = estimate (after);
  const double sampling_ns = STANDARD_ERRORS * sqrt (old.variance + new.variance);
  const double between_runs_ns = RUN_NOISE * old.mean_ns + RUN_NOISE_NS;

  if (old.launches == 0 || new.launches == 0)
    return (WfTimeChange){ 0 };
  return (WfTimeChange){
    TRUE,
    old.mean_ns,
    new.mean_ns,
    (new.mean_ns - old.mean_ns) * new.launches,
    100 * (new.mean_ns / old.mean_ns - 1),
    100 * hypot (sampling_ns, between_runs_ns) / old.mean_ns,
  };
}

const char *
wf_time_change_get_verdict (const WfTimeChange *self)
{
  if (!self->is_known)
    return NULL;
  return wf_time_change_is_slower (self)   ? "slower"
         : wf_time_change_is_faster (self) ? "faster"
                                           : "within noise";
}

WfWord
wf_time_change_format (const WfTimeChange *self)
{
  WfWord word = { "within noise" };

  if (wf_time_change_is_faster (self))
    g_snprintf (word.text, sizeof word.text, "%s× as fast",
                wf_word_fixed (self->before_ns / self->after_ns, 2).text);
  else if (wf_time_change_is_slower (self))
    g_snprintf (word.text, sizeof word.text, "%s slower", WF_PERCENT (self->percent));
  return word;
}
