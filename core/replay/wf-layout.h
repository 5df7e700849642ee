#pragma once

#include "capture/wf-capture.h"

/* Where a capture's memory lies in a replay. Allocations keep their addresses, so that pointers in
 * the data stay valid. What lies around them holds a pattern, which shows a stray write. */

#define WF_PIECE_BYTES (1 << 20)

/* A GPU maps memory in units of this. */
#define WF_MAPPING_BYTES ((guint64)2 << 20)

/* The driver reserves a requested address range only in units of this. */
#define WF_RESERVATION_BYTES ((guint64)32 << 20)

/* Memory that is mapped as a whole, or a variable. */
typedef struct
{
  guint64 address, length; /* A variable's address is the one that it had in the program. */
  guint64 place;           /* Its offset when all extents are laid end to end, as in the backup. */
  gboolean is_host;
  const char *variable; /* Its name, or NULL. */
} WfExtent;

/* The unit in which memory is compared and restored: up to WF_PIECE_BYTES of an extent. */
typedef struct
{
  guint extent;
  guint64 start;
  gsize length;
  gboolean is_changed; /* Whether the program's own launch changed it. */
  guint first_part, n_parts;
} WfPiece;

/* Where a region lies within a piece. */
typedef struct
{
  WfRegionPart source;
  gsize offset;
} WfPiecePart;

typedef struct
{
  const WfCapture *capture;
  GArray *extents; /* The mapped ones by address, and then the variables. */
  GArray *pieces, *parts;
  guint64 total_bytes;
} WfLayout;

/* It borrows @capture. Fails if allocations overlap. */
WfLayout *wf_layout_new (const WfCapture *capture, GError **error);
void wf_layout_free (WfLayout *self);

static inline const WfExtent *
wf_layout_get_extent (const WfLayout *self, guint index)
{
  return &g_array_index (self->extents, WfExtent, index);
}

static inline const WfPiece *
wf_layout_get_piece (const WfLayout *self, guint index)
{
  return &g_array_index (self->pieces, WfPiece, index);
}

static inline const WfPiecePart *
wf_layout_get_part (const WfLayout *self, const WfPiece *piece, guint index)
{
  return &g_array_index (self->parts, WfPiecePart, piece->first_part + index);
}

static inline guint64
wf_layout_get_place (const WfLayout *self, const WfPiece *piece)
{
  return wf_layout_get_extent (self, piece->extent)->place + piece->start;
}

/* Counts the bytes that the program's own launch changed, and stops once there are @enough. */
guint64 wf_layout_count_changes (const WfLayout *self, guint64 enough);

/* Copies to @out what @piece holds at that @moment, with the pattern between its allocations. */
gboolean wf_layout_read (const WfLayout *self, const WfPiece *piece, WfMoment moment, char *out,
                         GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfLayout, wf_layout_free)
