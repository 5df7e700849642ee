#include "replay/wf-layout.h"

#include "base/wf-error.h"
#include "base/wf-numbers.h"

#include <string.h>

#define PATTERN 0xA5

/* Below this address, the driver has fixed ranges of its own that end right where its pools start.
 * An allocation at the start of a pool therefore gets no margin below it. */
#define FIXED_RANGES_END ((guint64)1 << 41)

/* A footprint has a bit for each byte and is digested in 64-bit words, so each extent's place must
 * be a multiple of 64 bytes at least. */
#define PLACE_ALIGNMENT 256

static guint64
round_up (guint64 number, guint64 unit)
{
  return (number + unit - 1) / unit * unit;
}

static int
compare_addresses (gconstpointer first, gconstpointer second, gpointer regions)
{
  const guint64 a = ((const WfCaptureRegion *)regions)[*(const guint *)first].address;
  const guint64 b = ((const WfCaptureRegion *)regions)[*(const guint *)second].address;

  return WF_COMPARE (a, b);
}

/* The indices of the regions that are no variables, by address. */
static GArray *
dup_allocations (const WfCapture *capture)
{
  GArray *request = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < capture->header.n_regions; i++)
    if (capture->regions[i].kind < WF_REGION_VARIABLE)
      g_array_append_val (request, i);
  g_array_sort_with_data (request, compare_addresses, capture->regions);
  return request;
}

/* Each allocation gets a mapped margin on both sides, because a kernel that reads a little too far
 * usually does not fault in its program either. */
static void
add_to_extents (GArray *extents, const WfCaptureRegion *region)
{
  const guint64 start = region->address / WF_MAPPING_BYTES * WF_MAPPING_BYTES;
  const guint64 end = round_up (region->address + region->length, WF_MAPPING_BYTES);
  WfExtent *last = extents->len > 0 ? &g_array_index (extents, WfExtent, extents->len - 1) : NULL;
  const gboolean has_room_below = start >= FIXED_RANGES_END || start % WF_RESERVATION_BYTES != 0;
  WfExtent own = { has_room_below ? start - WF_MAPPING_BYTES : start,
                   .is_host = region->kind == WF_REGION_HOST };

  if (last != NULL && last->address + last->length >= own.address)
    {
      const guint64 used_end = last->address + last->length - WF_MAPPING_BYTES;

      if (last->is_host == own.is_host || used_end > start)
        {
          last->is_host &= own.is_host;
          last->length = end + WF_MAPPING_BYTES - last->address;
          return;
        }
      own.address = MAX (own.address, used_end);
      last->length = own.address - last->address;
    }
  own.length = end + WF_MAPPING_BYTES - own.address;
  g_array_append_val (extents, own);
}

/* Splits the extent at @index into pieces. @regions are the indices of the regions that may lie in
 * it, sorted by address. Returns how many of them it used up. */
static guint
add_pieces (WfLayout *self, guint index, const guint *regions, guint n_regions)
{
  WfExtent *extent = &g_array_index (self->extents, WfExtent, index);
  guint next = 0;

  extent->place = self->total_bytes;
  self->total_bytes += round_up (extent->length, PLACE_ALIGNMENT);
  for (guint64 start = 0; start < extent->length; start += WF_PIECE_BYTES)
    {
      WfPiece piece = { index, start, MIN (extent->length - start, WF_PIECE_BYTES),
                        .first_part = self->parts->len };
      const guint64 low = extent->address + start, high = low + piece.length;

      for (; next < n_regions && self->capture->regions[regions[next]].address < high; next++)
        {
          const WfCaptureRegion *region = &self->capture->regions[regions[next]];
          const guint64 from = MAX (region->address, low), end = region->address + region->length;
          const WfPiecePart part
              = { { regions[next], from - region->address, MIN (end, high) - from }, from - low };

          g_array_append_val (self->parts, part);
          piece.n_parts++;
          piece.is_changed |= wf_capture_has_change (self->capture, part.source);
          if (end > high)
            break;
        }
      g_array_append_val (self->pieces, piece);
    }
  return next;
}

static gboolean
add_allocations (WfLayout *self, GError **error)
{
  g_autoptr (GArray) request = dup_allocations (self->capture);
  guint64 end = 0;

  for (guint i = 0; i < request->len; i++)
    {
      const WfCaptureRegion *region = &self->capture->regions[g_array_index (request, guint, i)];

      if (region->address < end)
        return wf_refuse (error, "the capture is damaged: its allocations overlap");
      end = region->address + region->length;
      add_to_extents (self->extents, region);
    }
  for (guint i = 0, next = 0; i < self->extents->len; i++)
    next += add_pieces (self, i, &g_array_index (request, guint, next), request->len - next);
  return TRUE;
}

WfLayout *
wf_layout_new (const WfCapture *capture, GError **error)
{
  g_autoptr (WfLayout) self = g_new0 (WfLayout, 1);

  self->capture = capture;
  self->extents = g_array_new (FALSE, FALSE, sizeof (WfExtent));
  self->pieces = g_array_new (FALSE, FALSE, sizeof (WfPiece));
  self->parts = g_array_new (FALSE, FALSE, sizeof (WfPiecePart));
  if (!add_allocations (self, error))
    return NULL;
  for (guint i = 0; i < capture->header.n_regions; i++)
    {
      const WfExtent extent = { capture->regions[i].address, capture->regions[i].length,
                                .variable = wf_capture_get_name (capture, i) };

      if (extent.variable == NULL)
        continue;
      g_array_append_val (self->extents, extent);
      add_pieces (self, self->extents->len - 1, &i, 1);
    }
  return g_steal_pointer (&self);
}

void
wf_layout_free (WfLayout *self)
{
  g_array_unref (self->extents);
  g_array_unref (self->pieces);
  g_array_unref (self->parts);
  g_free (self);
}

gboolean
wf_layout_read (const WfLayout *self, const WfPiece *piece, WfMoment moment, char *out,
                GError **error)
{
  if (piece->n_parts != 1 || wf_layout_get_part (self, piece, 0)->source.length != piece->length)
    memset (out, PATTERN, piece->length);
  for (guint i = 0; i < piece->n_parts; i++)
    {
      const WfPiecePart *part = wf_layout_get_part (self, piece, i);

      if (!wf_capture_read (self->capture, part->source, moment, out + part->offset))
        return wf_refuse (error, "the capture's memory cannot be read");
    }
  return TRUE;
}

guint64
wf_layout_count_changes (const WfLayout *self, guint64 enough)
{
  g_autofree char *before = g_malloc (WF_PIECE_BYTES), *after = g_malloc (WF_PIECE_BYTES);
  guint64 n_changed = 0;

  for (guint i = 0; i < self->pieces->len && n_changed < enough; i++)
    {
      const WfPiece *piece = wf_layout_get_piece (self, i);

      if (!piece->is_changed || !wf_layout_read (self, piece, WF_BEFORE_LAUNCH, before, NULL)
          || !wf_layout_read (self, piece, WF_AFTER_LAUNCH, after, NULL))
        continue;
      for (gsize j = 0; j < piece->length; j++)
        n_changed += before[j] != after[j];
    }
  return n_changed;
}
