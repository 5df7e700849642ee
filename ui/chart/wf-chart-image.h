#pragma once

#include "chart/wf-chart.h"

/* Paints @charts (const WfChart *) one under the other, below a @title and a @subtitle, in the
 * light palette. @format is "svg", "png" or "pdf". */
GBytes *wf_chart_image_render (const GPtrArray *charts, const char *title, const char *subtitle,
                               const char *format, GError **error);
