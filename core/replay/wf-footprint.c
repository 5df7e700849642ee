#include "replay/wf-footprint.h"

#include "base/wf-arrays.h"
#include "base/wf-numbers.h"
#include "toolchain/wf-ptx-footprint.h"

#include <string.h>

#define SHARED_BITMAP_BYTES (WF_FOOTPRINT_SHARED_BYTES / 8)

/* Every 17th word of the input is sampled. The stride is a prime, so that it does not fall into
 * step with the rows of an array. */
#define SAMPLING_STRIDE 17

/* The footprint of one run. A plane is a bitmap of one kind of access, with a bit for each byte. */
typedef struct
{
  guint64 *digests; /* The digests of each plane's bits for global memory, plane after plane. */
  guint8 shared[WF_N_PLANES][SHARED_BITMAP_BYTES];
} Record;

struct WfFootprint
{
  WfArena *arena;
  WfArenaKernel *recorder;
  WfFootprintSetup setup;
  GArray *digested; /* Of WfDeviceRange, the same number for each plane. */
  GArray *poisoned; /* The indices of the pieces that were poisoned. */
  Record original, latest;
  int dynamic_smem; /* Of the original. */
};

static int
compare_ranges (gconstpointer first, gconstpointer second)
{
  const guint64 a = ((const WfFootprintRange *)first)->address;
  const guint64 b = ((const WfFootprintRange *)second)->address;

  return WF_COMPARE (a, b);
}

static gboolean
set_up (WfFootprint *self)
{
  WfReplayBackend *backend = self->arena->backend;
  const WfLayout *layout = self->arena->layout;
  WfFootprintSetup *setup = &self->setup;
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (WfFootprintRange));
  const guint64 variable = backend->find_variable (backend, self->recorder->kernel,
                                                   WF_FOOTPRINT_VARIABLE, sizeof *setup);

  for (guint i = 0; i < layout->extents->len; i++)
    {
      const WfExtent *extent = wf_layout_get_extent (layout, i);
      const WfFootprintRange range
          = { self->recorder->addresses[i], extent->length, extent->place };

      if (range.address != 0)
        g_array_append_val (ranges, range);
    }
  if (variable == 0 || ranges->len == 0)
    return FALSE;
  g_array_sort (ranges, compare_ranges);
  setup->n_ranges = ranges->len;
  setup->ranges = backend->allocate (backend, ranges->len * sizeof (WfFootprintRange));
  setup->shared_place = layout->total_bytes;
  setup->plane_bytes = layout->total_bytes / 8 + SHARED_BITMAP_BYTES;
  setup->planes = backend->allocate (backend, WF_N_PLANES * setup->plane_bytes);
  if (setup->ranges == 0 || setup->planes == 0)
    return FALSE;
  backend->write (backend, setup->ranges, ranges->data, ranges->len * sizeof (WfFootprintRange));
  backend->write (backend, variable, setup, sizeof *setup);
  return TRUE;
}

static guint64
locate (const WfFootprint *self, WfPlane plane, guint64 place)
{
  return self->setup.planes + plane * self->setup.plane_bytes + place / 8;
}

static void
plan_digests (WfFootprint *self)
{
  const guint64 length = self->setup.shared_place / 8;

  for (WfPlane plane = 0; plane < WF_N_PLANES; plane++)
    for (guint64 start = 0; start < length; start += WF_PIECE_BYTES)
      {
        const WfDeviceRange range
            = { locate (self, plane, 0) + start, MIN (length - start, WF_PIECE_BYTES), 8 };

        g_array_append_val (self->digested, range);
      }
  self->original.digests = g_new0 (guint64, self->digested->len);
  self->latest.digests = g_new0 (guint64, self->digested->len);
}

static gboolean
record (const WfFootprint *self, const WfTrialLaunch *launch, Record *out)
{
  WfReplayBackend *backend = self->arena->backend;

  wf_arena_restore_all (self->arena, self->recorder);
  backend->clear (backend, self->setup.planes, WF_N_PLANES * self->setup.plane_bytes);
  if (wf_arena_run (self->arena, self->recorder, launch) == WF_UNKNOWN)
    return FALSE;
  backend->digest (backend, (const WfDeviceRange *)self->digested->data, self->digested->len,
                   out->digests);
  for (WfPlane plane = 0; plane < WF_N_PLANES; plane++)
    backend->read (backend, locate (self, plane, self->setup.shared_place), out->shared[plane],
                   SHARED_BITMAP_BYTES);
  return backend->error == NULL;
}

WfFootprint *
wf_footprint_new (WfArena *arena, WfArenaKernel *recorder, const WfTrialLaunch *original)
{
  WfFootprint *self = g_new0 (WfFootprint, 1);

  self->arena = arena;
  self->recorder = recorder;
  self->dynamic_smem = original->dynamic_smem;
  self->digested = g_array_new (FALSE, FALSE, sizeof (WfDeviceRange));
  self->poisoned = g_array_new (FALSE, FALSE, sizeof (guint));
  if (set_up (self))
    plan_digests (self);
  if (self->digested->len == 0 || !record (self, original, &self->original))
    g_clear_pointer (&self, wf_footprint_free);
  return self;
}

void
wf_footprint_free (WfFootprint *self)
{
  wf_arena_kernel_free (self->recorder);
  g_array_unref (self->digested);
  g_array_unref (self->poisoned);
  g_free (self->original.digests);
  g_free (self->latest.digests);
  g_free (self);
}

/* Host copies of one piece's bitmaps and contents. They have room to round a short piece up to a
 * whole word of the bitmaps. */
typedef struct
{
  guint64 written[WF_PIECE_BYTES / 64], input[WF_PIECE_BYTES / 64];
  char start[WF_PIECE_BYTES], end[WF_PIECE_BYTES];
} Workbench;

static void
poison_word (Workbench *bench, gsize word, gsize length, WfFootprintFacts *facts)
{
  const guint64 written = bench->written[word], spoilt = written & ~bench->input[word];
  char *start = bench->start + 64 * word;
  const char *end = bench->end + 64 * word;

  facts->poisoned_bytes += __builtin_popcountll (spoilt);
  if (spoilt == G_MAXUINT64)
    for (gsize i = 0; i < 64; i++)
      start[i] = (char)~end[i];
  else if (spoilt != 0 || (written != G_MAXUINT64 && memcmp (start, end, length) != 0))
    for (gsize i = 0; i < length; i++)
      {
        facts->is_complete &= (written >> i & 1) || start[i] == end[i];
        start[i] = (char)(spoilt >> i & 1 ? ~end[i] : start[i]);
      }
}

static void
sample_inputs (const Workbench *bench, gsize length, WfFootprintFacts *facts)
{
  for (gsize i = 0; i + 4 <= length; i += 4 * (gsize)SAMPLING_STRIDE)
    if (bench->input[i / 64] >> i % 64 & 0xF)
      {
        facts->sampled_inputs++;
        facts->nonzero_inputs += memcmp (bench->start + i, "\0\0\0", 4) != 0;
      }
}

static void
poison_piece (WfFootprint *self, guint index, Workbench *bench, WfFootprintFacts *facts)
{
  WfReplayBackend *backend = self->arena->backend;
  const WfLayout *layout = self->arena->layout;
  const WfPiece *piece = wf_layout_get_piece (layout, index);
  const guint64 place = wf_layout_get_place (layout, piece), before = facts->poisoned_bytes;
  const gsize n_words = (piece->length + 63) / 64;
  guint64 any_written = 0, any_input = 0;

  backend->read (backend, locate (self, WF_PLANE_WRITTEN, place), bench->written, 8 * n_words);
  backend->read (backend, locate (self, WF_PLANE_INPUT, place), bench->input, 8 * n_words);
  for (gsize i = 0; i < n_words; i++)
    {
      any_written |= bench->written[i];
      any_input |= bench->input[i];
      facts->touched_bytes += __builtin_popcountll (bench->written[i] | bench->input[i]);
      facts->moved_bytes
          += __builtin_popcountll (bench->written[i]) + __builtin_popcountll (bench->input[i]);
      facts->is_repeatable &= (bench->written[i] & bench->input[i]) == 0;
    }
  if (((any_written | any_input) == 0 && !piece->is_changed) || backend->error != NULL
      || !wf_layout_read (layout, piece, WF_BEFORE_LAUNCH, bench->start, &backend->error))
    return;
  sample_inputs (bench, piece->length, facts);
  if ((any_written == 0 && !piece->is_changed)
      || !wf_layout_read (layout, piece, WF_AFTER_LAUNCH, bench->end, &backend->error))
    return;
  for (gsize i = 0; i < n_words; i++)
    poison_word (bench, i, MIN (piece->length - 64 * i, 64), facts);
  if (facts->poisoned_bytes == before)
    return;
  wf_arena_set_start (self->arena, index, bench->start);
  g_array_append_val (self->poisoned, index);
}

static guint64
find_shared_end (const Record *record)
{
  const guint8 *written = record->shared[WF_PLANE_WRITTEN];

  for (gsize i = SHARED_BITMAP_BYTES; i-- > 0;)
    if (written[i] != 0)
      return 8 * i + g_bit_storage (written[i]);
  return 0;
}

guint64
wf_footprint_get_shared_end (const WfFootprint *self)
{
  return find_shared_end (&self->latest);
}

WfFootprintFacts
wf_footprint_poison (WfFootprint *self)
{
  g_autofree Workbench *bench = g_new0 (Workbench, 1);
  WfFootprintFacts facts = { .shared_end = find_shared_end (&self->original),
                             .is_complete = TRUE,
                             .is_repeatable = TRUE };

  for (guint i = 0; i < self->arena->layout->pieces->len; i++)
    if (wf_layout_get_piece (self->arena->layout, i)->n_parts > 0)
      poison_piece (self, i, bench, &facts);
  return facts;
}

void
wf_footprint_unpoison (WfFootprint *self)
{
  const WfLayout *layout = self->arena->layout;
  GError **error = &self->arena->backend->error;
  g_autofree char *start = g_malloc (WF_PIECE_BYTES);

  for (guint i = 0; i < self->poisoned->len && *error == NULL; i++)
    {
      const guint index = g_array_index (self->poisoned, guint, i);

      if (wf_layout_read (layout, wf_layout_get_piece (layout, index), WF_BEFORE_LAUNCH, start,
                          error))
        wf_arena_set_start (self->arena, index, start);
    }
}

/* Whether the latest launch touched shared memory that the original did not. Touching less is fine,
 * as a smaller block may need less. */
static gboolean
goes_further (const WfFootprint *self, WfPlane plane)
{
  for (gsize i = 0; i < SHARED_BITMAP_BYTES; i++)
    if (self->latest.shared[plane][i] & ~self->original.shared[plane][i])
      return TRUE;
  return FALSE;
}

/* Whether the latest launch has lost more dynamic shared memory than it has stopped using. */
static gboolean
lacks_room (const WfFootprint *self, const WfTrialLaunch *launch)
{
  return launch->dynamic_smem < self->dynamic_smem
         && find_shared_end (&self->latest) + (guint64)(self->dynamic_smem - launch->dynamic_smem)
                > find_shared_end (&self->original);
}

const char *
wf_footprint_audit (WfFootprint *self, const WfTrialLaunch *launch)
{
  static const char *const differences[WF_N_PLANES] = {
    [WF_PLANE_WRITTEN] = "it does not write the same addresses",
    [WF_PLANE_INPUT] = "it does not read the same addresses",
    [WF_PLANE_SUSPECT] = "it does not write the same addresses twice",
  };
  const gsize n_per_plane = self->digested->len / WF_N_PLANES;

  if (!record (self, launch, &self->latest))
    return "the memory that it touches could not be recorded";
  for (guint i = 0; i < self->digested->len; i++)
    if (self->latest.digests[i] != self->original.digests[i])
      return differences[i / n_per_plane];
  /* A larger block may fill more of an array, as long as every new write is seen to stay in one. */
  if ((goes_further (self, WF_PLANE_WRITTEN) && goes_further (self, WF_PLANE_SUSPECT))
      || lacks_room (self, launch))
    return "it may write past the end of an array in shared memory";
  return goes_further (self, WF_PLANE_INPUT) ? "it reads shared memory that nothing has written"
                                             : NULL;
}

gboolean
wf_footprint_save (const WfFootprint *self, const char *folder, GError **error)
{
  WfReplayBackend *backend = self->arena->backend;
  const WfLayout *layout = self->arena->layout;
  const gsize plane_bytes = layout->capture->memory_bytes / 8;
  g_autofree char *path = g_build_filename (folder, WF_FOOTPRINT_FILE, NULL);
  g_autofree char *planes = g_malloc0 (2 * plane_bytes + 1);

  for (WfPlane plane = 0; plane <= WF_PLANE_INPUT; plane++)
    WF_FOREACH (const WfPiece, piece, layout->pieces)
      for (guint i = 0; i < piece->n_parts; i++)
        {
          const WfPiecePart *part = wf_layout_get_part (layout, piece, i);

          backend->read (
              backend, locate (self, plane, wf_layout_get_place (layout, piece) + part->offset),
              planes + plane * plane_bytes + wf_capture_locate (layout->capture, part->source) / 8,
              (part->source.length + 7) / 8);
        }
  return g_file_set_contents_full (path, planes, (gssize)(2 * plane_bytes),
                                   G_FILE_SET_CONTENTS_NONE, 0600, error);
}
