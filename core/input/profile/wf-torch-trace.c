#include "input/profile/wf-torch-trace.h"

#include "base/wf-error.h"
#include "input/profile/wf-chrome-trace.h"
#include "input/profile/wf-profile.h"

#define MAX_DEVICES 4096

typedef struct
{
  WfChromeTrace trace;
  WfProfile *profile;
  guint64 n_kernels;
  guint n_devices;
} Reading;

/* The trace's own estimate of occupancy is not read: it is 0 above 48 KiB of shared memory. */
static const struct
{
  WfChromeMember member;
  WfMetric metric;
  const char *key, *unit;
} figures[] = {
  { WF_CHROME_DURATION_US, WF_METRIC_DURATION, "dur", "us" },
  { WF_CHROME_REGISTERS, WF_METRIC_REGISTERS, "registers per thread", "" },
  { WF_CHROME_SHARED, WF_METRIC_TOTAL_SMEM, "shared memory", "" },
  { WF_CHROME_GRID, WF_METRIC_GRID_X, "grid", "" },
  { WF_CHROME_GRID + 1, WF_METRIC_GRID_Y, "grid", "" },
  { WF_CHROME_GRID + 2, WF_METRIC_GRID_Z, "grid", "" },
  { WF_CHROME_BLOCK, WF_METRIC_BLOCK_X, "block", "" },
  { WF_CHROME_BLOCK + 1, WF_METRIC_BLOCK_Y, "block", "" },
  { WF_CHROME_BLOCK + 2, WF_METRIC_BLOCK_Z, "block", "" },
  { WF_CHROME_DEVICE, WF_METRIC_DEVICE, "device", "" },
  { WF_CHROME_NAME, WF_METRIC_NAME, "name", "" },
};

static const char *
get_text (const WfChromeTrace *trace, WfChromeMember member)
{
  GString *value = trace->values[member];
  g_autofree char *valid
      = g_utf8_validate (value->str, -1, NULL) ? NULL : g_utf8_make_valid (value->str, -1);

  return valid != NULL ? g_string_assign (value, valid)->str : value->str;
}

static gint64
get_count (const WfChromeTrace *trace, WfChromeMember member)
{
  gboolean is_rounded;
  gint64 count;

  return wf_quantity_parse (get_text (trace, member), "", &WF_DIALECT_JSON, &count, &is_rounded,
                            NULL)
                 && count <= G_MAXINT
             ? count
             : WF_UNKNOWN;
}

static gboolean
take_device (WfChromeTrace *trace, GError **error)
{
  Reading *self = (Reading *)trace;
  const char *name = get_text (trace, WF_CHROME_NAME);
  const WfCode code
      = wf_code_of_version (get_count (trace, WF_CHROME_MAJOR), get_count (trace, WF_CHROME_MINOR));

  /* Refuse AMD GPUs. They also report a capability such as 9.0, which would be mistaken for
   * NVIDIA's. */
  if (get_count (trace, WF_CHROME_WARP_SIZE) > WF_WARP_SIZE || g_str_has_prefix (name, "AMD"))
    return wf_refuse (error, "this trace is of an AMD GPU, and only NVIDIA's can be judged");
  if (++self->n_devices <= MAX_DEVICES)
    wf_profile_stats_describe (
        self->profile->stats, get_text (trace, WF_CHROME_ID),
        (WfProfiledGpu){ name, code.cc, get_count (trace, WF_CHROME_SM_COUNT) });
  return TRUE;
}

static gboolean
take_event (WfChromeTrace *trace, GError **error)
{
  Reading *self = (Reading *)trace;

  if (g_ascii_strcasecmp (trace->values[WF_CHROME_CATEGORY]->str, "kernel") != 0)
    return TRUE;
  self->n_kernels++;
  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    if (!wf_profile_set (self->profile, figures[i].metric, get_text (trace, figures[i].member),
                         figures[i].unit, error))
      {
        g_prefix_error (error, "kernel %s, %s: ", WF_COUNT (self->n_kernels), figures[i].key);
        return FALSE;
      }
  return wf_profile_start_launch (self->profile, 0, error);
}

gboolean
wf_torch_trace_read (WfReader *reader, const WfFile *file, GError **error)
{
  g_auto (WfProfile) profile = { 0 };
  g_autoptr (GError) cause = NULL;
  Reading self = { { take_device, take_event }, &profile };

  wf_profile_init (&profile, reader, WF_DIALECT_JSON);
  if (!wf_chrome_trace_read (&self.trace, file, reader, &cause)
      && (!self.trace.is_broken || profile.n_launches == 0))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  if (!wf_file_check_unchanged (file, error))
    return FALSE;
  if (cause != NULL)
    wf_reader_miss (reader, 0, "launches may be missing: %s", cause->message);

  if (profile.n_launches == 0)
    {
      wf_reader_explain (reader, WF_WARNING_GAP, WF_REMEDY_NONE,
                         self.n_kernels > 0
                             ? "no kernel found: the kernels of this trace have no blocks or "
                               "registers, as on another maker's GPU"
                             : "no kernel found: this trace has no kernel launch. With PyTorch's "
                               "profiler, add ProfilerActivity.CUDA to the activities.");
      return TRUE;
    }
  if (profile.n_launches < self.n_kernels)
    wf_reader_miss (reader, 0, "without a block or registers, and left out: %s",
                    WF_PLURAL (self.n_kernels - profile.n_launches, "launch"));
  return wf_profile_finish (&profile, error);
}
