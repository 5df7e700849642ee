#include "widgets/wf-change-marks.h"

WfWord
wf_kernel_change_format (const WfKernelChange *self)
{
  static const WfWord words[WF_CHANGE_NONE + 1] = {
    [WF_CHANGE_REGRESSED] = { "▼ worse" },
    [WF_CHANGE_IMPROVED] = { "▲ better" },
    [WF_CHANGE_CHANGED] = { "changed" },
    [WF_CHANGE_ADDED] = { "new" },
  };
  const gboolean is_faster = wf_time_change_is_faster (&self->time);
  WfWord word;

  if (!is_faster && !wf_time_change_is_slower (&self->time))
    return self->kind != WF_CHANGE_NONE ? words[self->kind] : wf_time_change_format (&self->time);
  g_snprintf (word.text, sizeof word.text, "%s %s", is_faster ? "▲" : "▼",
              wf_time_change_format (&self->time).text);
  return word;
}

WfTone
wf_kernel_change_get_tone (const WfKernelChange *self)
{
  static const WfTone tones[WF_CHANGE_NONE + 1] = {
    [WF_CHANGE_REGRESSED] = WF_TONE_ERROR, [WF_CHANGE_IMPROVED] = WF_TONE_SUCCESS,
    [WF_CHANGE_CHANGED] = WF_TONE_ACCENT,  [WF_CHANGE_ADDED] = WF_TONE_ACCENT,
    [WF_CHANGE_NONE] = WF_TONE_DIM,
  };

  return tones[self->kind];
}

WfTone
wf_tuning_get_tone (const WfTuning *self)
{
  return self->stage == WF_STAGE_RUNNING     ? WF_TONE_ACCENT
         : self->outcome == WF_TUNING_FASTER ? WF_TONE_SUCCESS
                                             : WF_TONE_DIM;
}
