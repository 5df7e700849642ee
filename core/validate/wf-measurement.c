#include "validate/wf-measurement.h"

#include "base/wf-error.h"
#include "input/table/wf-report-json.h"
#include "kernel/wf-fields.h"

static const struct
{
  const char *key, *label;
} verdicts[WF_N_VERDICTS] = {
  { "match", "match" },
  { "mismatch", "mismatch" },
  { "above_documented", "above documented" },
  { "not_measured", "not measured" },
  { "inconclusive", "inconclusive" },
  { "wrong_arch", "wrong architecture" },
};

const char *
wf_verdict_get_key (WfVerdict verdict)
{
  return verdicts[verdict].key;
}

const char *
wf_verdict_get_label (WfVerdict verdict)
{
  return verdicts[verdict].label;
}

int
wf_measurement_get_warps (const WfMeasurement *self, int blocks)
{
  const gint64 warps_per_block = ((gint64)self->threads + WF_WARP_SIZE - 1) / WF_WARP_SIZE;

  if (blocks == WF_UNKNOWN || self->threads == WF_UNKNOWN)
    return WF_UNKNOWN;
  return (int)MIN (blocks * warps_per_block, G_MAXINT);
}

static void
append_comparison (const WfMeasurement *self, GString *text)
{
  if (self->measured_blocks > 0)
    g_string_append_printf (text, "%s per SM ran", WF_PLURAL (self->measured_blocks, "block"));
  else
    g_string_append_printf (text, "The driver refused it (%s)",
                            self->refusal != NULL ? self->refusal : "no reason given");

  if (self->predicted_blocks == self->measured_blocks)
    g_string_append (text, ", as predicted.");
  else if (self->predicted_blocks == WF_UNKNOWN)
    g_string_append (text, ", with no prediction to compare.");
  else if (self->predicted_blocks == 0)
    g_string_append (text, ", but it was predicted not to launch.");
  else if (self->verdict == WF_VERDICT_ABOVE_DOCUMENTED)
    g_string_append_printf (text, ", more than the documented %d.", self->predicted_blocks);
  else
    g_string_append_printf (text, ", but the prediction is %d.", self->predicted_blocks);
}

char *
wf_measurement_dup_text (const WfMeasurement *self)
{
  GString *text = g_string_new (NULL);

  if (self->measured_blocks != WF_UNKNOWN)
    append_comparison (self, text);
  else if (self->verdict == WF_VERDICT_INCONCLUSIVE)
    g_string_append (text, "Inconclusive.");
  else
    g_string_append (text, "Not measured.");

  if (self->measured_blocks > 0 && self->runtime_blocks != WF_UNKNOWN
      && self->runtime_blocks != self->measured_blocks)
    g_string_append_printf (text, " The CUDA occupancy API says %d.", self->runtime_blocks);
  if (self->clusters > 0 && self->cluster_sms > 0)
    g_string_append_printf (text, " The device holds %s, on %s.",
                            WF_PLURAL (self->clusters, "cluster"),
                            WF_PLURAL (self->cluster_sms, "SM"));
  if (self->note != NULL)
    g_string_append_printf (text, " %s", self->note);
  return g_string_free (text, FALSE);
}

void
wf_measurement_add_to (const WfMeasurement *self, WfRecords *records)
{
  wf_records_add_count (records, "kernel_index", self->kernel_index);
  wf_records_add_count (records, "launch_threads", self->threads);
  wf_records_add_count (records, "runtime_blocks_per_sm", self->runtime_blocks);
  wf_records_add_count (records, "measured_blocks_per_sm", self->measured_blocks);
  wf_records_add_count (records, "runtime_clusters", self->clusters);
  wf_records_add_count (records, "measured_cluster_sms", self->cluster_sms);
  wf_records_add_count (records, "probe_registers", self->probe_registers);
  wf_records_add_count (records, "probe_static_smem", self->probe_static_smem);
  wf_records_add_text (records, "refusal", self->refusal);
  wf_records_add_text (records, "verdict", wf_verdict_get_key (self->verdict));
  wf_records_add_text (records, "verdict_note", self->note);
}

gboolean
wf_measurement_read (WfMembers row, WfMeasurement *out, GError **error)
{
  const char *key = wf_members_get_text (row, "verdict");
  WfLaunch launch;
  WfVerdict verdict = 0;

  while (verdict < WF_N_VERDICTS && g_strcmp0 (key, verdicts[verdict].key) != 0)
    verdict++;
  if (verdict == WF_N_VERDICTS)
    return wf_refuse (error, "the verdict is missing or unknown");
  if (!wf_json_read_launch (row, NULL, &launch, error))
    return FALSE;
  if (launch.build.name != NULL)
    launch.build.demangled = wf_members_get_text (row, "demangled");

  *out = (WfMeasurement){
    .launch = launch,
    .kernel_index = wf_members_get_int (row, "kernel_index"),
    .threads = wf_members_get_int (row, "launch_threads"),
    .predicted_blocks = wf_members_get_int (row, "blocks_per_sm"),
    .documented_blocks = wf_members_get_int (row, "api_blocks_per_sm"),
    .runtime_blocks = wf_members_get_int (row, "runtime_blocks_per_sm"),
    .measured_blocks = wf_members_get_int (row, "measured_blocks_per_sm"),
    .clusters = wf_members_get_int (row, "runtime_clusters"),
    .cluster_sms = wf_members_get_int (row, "measured_cluster_sms"),
    .probe_registers = wf_members_get_int (row, "probe_registers"),
    .probe_static_smem = wf_members_get_int (row, "probe_static_smem"),
    .verdict = verdict,
    .refusal = wf_members_get_text (row, "refusal"),
    .note = wf_members_get_text (row, "verdict_note"),
  };
  if (verdict <= WF_VERDICT_ABOVE_DOCUMENTED
      && (out->measured_blocks == WF_UNKNOWN || out->predicted_blocks == WF_UNKNOWN
          || (verdict == WF_VERDICT_MATCH) != (out->measured_blocks == out->predicted_blocks)))
    return wf_refuse (error, "the figures do not bear out the verdict “%s”", key);
  return TRUE;
}

gboolean
wf_measurement_is_on_curve_of (const WfMeasurement *self, const WfLaunch *launch)
{
  /* A probe is launched in the same way whether the kernel or its launch names the cluster, so the
   * clusters in effect are compared instead of that field. */
  const WfFields fields = wf_fields_with_role (WF_ROLE_RESOURCE | WF_ROLE_BOUND | WF_ROLE_SETUP)
                          & ~WF_FIELD_BIT (WF_FIELD_REQUIRED_CLUSTER);

  return wf_fields_compare (fields | WF_FIELD_BIT (WF_FIELD_NAME), &self->launch, launch) == 0
         && wf_launch_get_demand (&self->launch).cluster == wf_launch_get_demand (launch).cluster;
}
