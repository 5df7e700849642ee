#include "tune/metrics/wf-measuring.h"

#include "base/wf-file.h"
#include "input/binary/wf-ptx-lines.h"
#include "tune/metrics/wf-diagnosis.h"
#include "tune/metrics/wf-measured-curve.h"

/* Each step is taken only if the search has the time of this many launches left. */
#define CURVE_COST 60
#define METER_COST 100

static void
compare_with_references (const WfTrials *trials)
{
  const WfReplayReply reply = wf_trials_ask_original (trials, WF_REPLAY_COMPARE, "");
  WfMetrics *metrics = &trials->tuning->metrics;

  if (!wf_variant_result_passes (reply.result))
    return;
  metrics->empty_ns = reply.empty_ns;
  if (reply.copy_ns <= 0 || !trials->has_footprint)
    return;
  metrics->moved_bytes = (gint64)trials->footprint.moved_bytes;
  metrics->copy_ns = reply.copy_ns;
  metrics->fits_l2 = reply.fits_l2;
}

static WfMeter
make_meter (const WfTrials *trials)
{
  const char *name = trials->space.launch->build.name;
  g_autoptr (GBytes) cubin = wf_file_load (trials->request.path, NULL, NULL);
  g_autofree char *located = cubin != NULL ? wf_cubin_dup_ptx_with_lines (cubin, name) : NULL;

  return wf_meter_make (located != NULL ? located : trials->ptx, name,
                        wf_shape_get_volume (trials->tuning->original.dimensions.grid)
                            * wf_search_space_get_occupancy (&trials->space).warps_per_block);
}

static void
read_meter (const WfTrials *trials)
{
  const WfVariant *original = &trials->tuning->original;
  g_auto (WfMeter) meter = make_meter (trials);
  const WfReplayReply reply = meter.ptx != NULL
                                  ? wf_trials_ask_instrumented (trials, WF_REPLAY_METER, meter.ptx)
                                  : (WfReplayReply){ WF_VARIANT_NOT_BUILT };
  WfMetrics *metrics = &trials->tuning->metrics;
  g_autofree char *line = NULL;

  if (!wf_variant_result_passes (reply.result))
    return;
  for (WfSmUnit unit = 0; unit < WF_N_SM_UNITS; unit++)
    metrics->busy_percent[unit]
        = 100 * reply.unit_ns[unit] * (double)meter.stride / (double)MAX (original->median_ns, 1);
  metrics->atomics = (gint64)reply.atomics * meter.stride;
  if (reply.sectors.fetched == 0 || trials->traits.has_hidden_accesses)
    return;
  metrics->fetched_bytes = (gint64)reply.sectors.fetched * WF_SECTOR_BYTES * meter.stride;
  metrics->sector_percent = 100 * (double)reply.sectors.needed / (double)reply.sectors.fetched;
  line = wf_text_dup_line (meter.lines->pdata[reply.worst_line], sizeof metrics->sector_line / 2);
  g_strlcpy (metrics->sector_line, line, sizeof metrics->sector_line);
}

static WfDiagnosis
diagnose (const WfTrials *trials)
{
  const WfLaunchFigures figures
      = { trials->tuning->original.median_ns,
          wf_shape_get_volume (trials->tuning->original.dimensions.grid), trials->space.sm_count,
          trials->space.arch, wf_search_space_get_occupancy (&trials->space) };

  return wf_diagnose (&trials->tuning->metrics, &figures);
}

void
wf_measuring_run (WfTrials *trials)
{
  WfDiagnosis diagnosis;

  if (trials->tuning->bottleneck != WF_BOTTLENECK_NONE)
    return;
  wf_trials_report (trials);
  compare_with_references (trials);
  if (wf_trials_have_time_for (trials, CURVE_COST))
    wf_measured_curve_find (trials);
  if (!diagnose (trials).is_settled && trials->ptx != NULL
      && wf_trials_have_time_for (trials, METER_COST))
    read_meter (trials);
  diagnosis = diagnose (trials);
  wf_tuning_diagnose (trials->tuning, diagnosis.bottleneck, diagnosis.headroom, diagnosis.reason);
}
