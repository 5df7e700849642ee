#pragma once

#include "base/wf-text.h"

/* The dimensions of a block or a grid; all zero when only a count is known. */
typedef struct
{
  int x, y, z;
} WfShape;

static inline gboolean
wf_shape_equal (WfShape a, WfShape b)
{
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline int
wf_shape_get_side (WfShape self, int axis)
{
  return axis == 0 ? self.x : axis == 1 ? self.y : self.z;
}

/* 1, 2 or 3, by the last side that is longer than 1. */
static inline int
wf_shape_count_axes (WfShape self)
{
  return self.z > 1 ? 3 : self.y > 1 ? 2 : 1;
}

/* The product of the three sides, capped at 2^62. A block's fits an int, but a grid's may not. */
static inline gint64
wf_shape_get_volume (WfShape self)
{
  return (gint64)MIN ((double)self.x * self.y * self.z, 0x1p62);
}

/* "16x16", or "8x8x4". */
WfWord wf_shape_format (WfShape shape);
/* The same, but "1,024" for a shape with one dimension. */
WfWord wf_shape_format_short (WfShape shape);
