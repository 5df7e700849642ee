#pragma once

#include "hardware/wf-curve.h"

/* Which values count as round, and how they are written. */
typedef enum
{
  WF_TICKS_DECIMAL, /* 1, 2 or 5 times a power of ten. */
  WF_TICKS_BINARY,  /* Powers of two. */
  WF_TICKS_BYTES,   /* The same, written in K. */
  WF_TICKS_PERCENT,
  WF_TICKS_TIME,   /* Like WF_TICKS_DECIMAL, for a time in nanoseconds. */
  WF_TICKS_LISTED, /* Each whole number n stands for `listed[n]`. */
} WfTicks;

#define WF_MAX_LISTED_TICKS 32

/* One axis of a chart. */
typedef struct
{
  double min, max;
  WfTicks ticks;
  const char *title; /* Static, or NULL. */
  /* The "stops": the values that the user can pick. The step is 0 if there are none. */
  WfRange stops;
  int listed[WF_MAX_LISTED_TICKS];
} WfScale;

/* From 0 to a round value that is at least @largest. */
WfScale wf_scale_fit (double largest, const char *title);

/* Where @value lies, from 0 at the minimum to 1 at the maximum. */
double wf_scale_to_fraction (const WfScale *self, double value);

/* The smallest round distance between ticks that gives at most @max_intervals. */
double wf_scale_get_tick_step (const WfScale *self, double max_intervals);
WfWord wf_scale_format (const WfScale *self, double value);

/* The stop nearest to @value. */
int wf_scale_snap (const WfScale *self, double value);

/* The stop that is @count stops above @value, or below it if negative. */
int wf_scale_move (const WfScale *self, double value, int count);

/* "48K" for a whole number of KiB, and otherwise "49,153". wf_field_parse() reads both. */
WfWord wf_word_bytes (gint64 bytes);
