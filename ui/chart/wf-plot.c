#include "chart/wf-plot.h"

#include <math.h>

#define REACH_PIXELS 10

WfPoint
wf_plot_to_pixel (const WfPlot *self, const WfChart *chart, WfPoint value)
{
  const double across = wf_scale_to_fraction (&chart->x, value.x);
  const double up = wf_scale_to_fraction (&chart->y, value.y);

  return (WfPoint){ self->left + CLAMP (across, 0, 1) * self->width,
                    self->top + (1 - CLAMP (up, 0, 1)) * self->height };
}

gboolean
wf_plot_contains (const WfPlot *self, WfPoint pixel)
{
  return self->width > 0 && pixel.x >= self->left - REACH_PIXELS
         && pixel.x <= self->left + self->width + REACH_PIXELS
         && pixel.y >= self->top - REACH_PIXELS
         && pixel.y <= self->top + self->height + REACH_PIXELS;
}

static double
pick (const WfScale *scale, double fraction, double current)
{
  const double value = scale->min + fraction * (scale->max - scale->min);

  return scale->stops.step > 0 ? wf_scale_snap (scale, value) : current;
}

WfPoint
wf_plot_pick (const WfPlot *self, const WfChart *chart, WfPoint pixel)
{
  return (WfPoint){ pick (&chart->x, (pixel.x - self->left) / self->width, chart->current.x),
                    pick (&chart->y, 1 - (pixel.y - self->top) / self->height, chart->current.y) };
}

const WfMark *
wf_plot_find_mark (const WfPlot *self, const WfChart *chart, WfPoint pixel)
{
  const WfMark *nearest = NULL;
  double nearest_distance = REACH_PIXELS;

  WF_FOREACH (const WfMark, mark, chart->marks)
    {
      const WfPoint at = wf_plot_to_pixel (self, chart, mark->at);
      const double distance = hypot (at.x - pixel.x, at.y - pixel.y);

      if (mark->readout != NULL && distance <= nearest_distance)
        {
          nearest = mark;
          nearest_distance = distance;
        }
    }
  return nearest;
}
