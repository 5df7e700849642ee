#pragma once

#include <glib.h>

/* Rewrites a kernel so that it records which bytes it touches. Unlike its output, that shows work
 * that was skipped or done twice, whatever the data.
 *
 * The record is three planes of one bit per byte. A byte's place in a plane comes from a table of
 * address ranges. The shared memory of all blocks is recorded in one area of its own. */

typedef enum
{
  WF_PLANE_WRITTEN,
  WF_PLANE_INPUT,     /* It was read before anything wrote it. */
  WF_PLANE_REWRITTEN, /* A plain store to global memory found it written. */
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

/* The rewritten kernel called @name launches at any block size. NULL if @ptx is not for 64 bits. */
char *wf_ptx_dup_with_footprint (const char *ptx, const char *name);
