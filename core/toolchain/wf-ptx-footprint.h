#pragma once

#include <glib.h>

/* Instruments a kernel to record which bytes it reads and writes. Unlike a comparison of outputs,
 * this reveals skipped or repeated work whatever the data is.
 *
 * The record consists of three bitmaps ("planes") with one bit per byte. A table of address ranges
 * maps each byte to its position in a plane. The shared memory of all blocks maps to one extra
 * area. */

typedef enum
{
  WF_PLANE_WRITTEN,
  WF_PLANE_INPUT, /* It was read before anything wrote it. */
  /* In global memory, a non-atomic store hit a byte already written. In shared memory, a write is
   * not known to have stayed within its own variable. */
  WF_PLANE_SUSPECT,
  WF_N_PLANES,
} WfPlane;

#define WF_FOOTPRINT_SHARED_BYTES (1 << 18)

/* A row of the table, which is sorted by address. `place` is a multiple of 32. */
typedef struct
{
  guint64 address, length, place;
} WfFootprintRange;

/* The contents of the variable WF_FOOTPRINT_VARIABLE, which must be set before a launch. */
typedef struct
{
  guint64 ranges, n_ranges;
  guint64 planes, plane_bytes;
  guint64 shared_place;
} WfFootprintSetup;

#define WF_FOOTPRINT_VARIABLE "warpfit_footprint"

/* Returns the instrumented PTX, or NULL if @ptx does not use 64-bit addresses. The kernel called
 * @name can then launch at any block size. */
char *wf_ptx_dup_with_footprint (const char *ptx, const char *name);
