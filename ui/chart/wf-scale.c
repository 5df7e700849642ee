#include "chart/wf-scale.h"

#include <math.h>

WfScale
wf_scale_fit (double largest, const char *title)
{
  WfScale scale = { .max = largest > 0 ? largest : 1, .title = title };
  const double step = wf_scale_get_tick_step (&scale, 5);

  scale.max = ceil (scale.max / step) * step;
  return scale;
}

double
wf_scale_to_fraction (const WfScale *self, double value)
{
  return self->max > self->min ? (value - self->min) / (self->max - self->min) : 0;
}

double
wf_scale_get_tick_step (const WfScale *self, double max_intervals)
{
  const double least = MAX (self->max - self->min, 1e-9) / MAX (max_intervals, 1);
  const double decade = pow (10, floor (log10 (least)));

  switch (self->ticks)
    {
    case WF_TICKS_PERCENT:
      return least <= 25 ? 25 : least <= 50 ? 50 : 100;
    case WF_TICKS_LISTED:
      return ceil (least);
    case WF_TICKS_TIME:
    case WF_TICKS_DECIMAL:
      return decade
             * (least <= decade       ? 1
                : least <= 2 * decade ? 2
                : least <= 5 * decade ? 5
                                      : 10);
    default:
      return MAX (exp2 (ceil (log2 (least))), MAX (self->stops.step, 1));
    }
}

WfWord
wf_scale_format (const WfScale *self, double value)
{
  if (self->ticks == WF_TICKS_PERCENT)
    return wf_word_percent (value);
  if (self->ticks == WF_TICKS_TIME && value > 0)
    return wf_word_duration ((gint64)fmin (value, 0x1p62));
  if (self->ticks == WF_TICKS_LISTED)
    return wf_word_count (self->listed[(int)value]);
  if (self->ticks == WF_TICKS_BYTES)
    return wf_word_bytes ((gint64)value);
  return value == floor (value) ? wf_word_count ((gint64)value) : wf_word_number (value, 3);
}

static int
get_stop (const WfRange *stops, double index)
{
  return (int)CLAMP (stops->first + index * stops->step, stops->first, stops->last);
}

int
wf_scale_snap (const WfScale *self, double value)
{
  return get_stop (&self->stops, round ((value - self->stops.first) / self->stops.step));
}

int
wf_scale_move (const WfScale *self, double value, int count)
{
  const double index = (value - self->stops.first) / self->stops.step;

  return get_stop (&self->stops, (count > 0 ? floor (index) : ceil (index)) + count);
}

WfWord
wf_word_bytes (gint64 bytes)
{
  WfWord word;

  if (bytes == 0 || bytes % 1024 != 0)
    return wf_word_count (bytes);
  g_snprintf (word.text, sizeof word.text, "%" G_GINT64_FORMAT "K", bytes / 1024);
  return word;
}
