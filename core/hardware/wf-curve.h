#pragma once

#include "hardware/wf-occupancy.h"

/* What a curve varies. Shared memory is the block's total, as in NVIDIA's spreadsheet. */
typedef enum
{
  WF_AXIS_THREADS,
  WF_AXIS_REGISTERS,
  WF_AXIS_SHARED,
  WF_AXIS_BARRIERS,
  WF_N_AXES,
} WfAxis;

/* The range of values that the hardware accepts on an axis, and the step at which it is sampled. */
typedef struct
{
  int first, last, step;
} WfRange;

WfRange wf_axis_get_range (WfAxis axis, const WfArch *arch);

gint64 wf_demand_get (const WfDemand *demand, WfAxis axis);

/* @demand with one value changed. A new block size clears the block shape. A new shared memory
 * total changes the dynamic size; if it is below the static size, that shrinks too. */
WfDemand wf_demand_with (const WfDemand *demand, WfAxis axis, int value);

/* A stretch of an axis, ends included, over which the result stays the same. */
typedef struct
{
  int first, last;
  int blocks, warps;
  guint limiters;
} WfStep;

/* Every WfStep along the axis's range, in order and exact to the thread or byte. */
GArray *wf_curve_new (const WfArch *arch, const WfDemand *demand, WfAxis axis);

typedef struct
{
  guint16 blocks, warps;
  guint8 limiters;
} WfMapCell;

/* Block size against a second axis. Column c has 32 x (c + 1) threads; row r has the value
 * range.first + r x range.step; the cell is cells[r x columns + c]. */
typedef struct
{
  WfRange range;
  int columns, rows;
  WfMapCell cells[];
} WfMap;

/* @axis is WF_AXIS_REGISTERS or WF_AXIS_SHARED. Free the result with g_free(). */
WfMap *wf_map_new (const WfArch *arch, const WfDemand *demand, WfAxis axis);
