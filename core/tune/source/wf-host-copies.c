#include "tune/source/wf-host-copies.h"

#include "capture/wf-copies-format.h"
#include "replay/wf-closeness.h"

#include <math.h>
#include <stdio.h>

typedef struct
{
  const char *folder, *original_folder;
  FILE *file; /* NULL if the run copied nothing. */
  WfCopyChunk chunk;
  char bytes[WF_COPY_CHUNK_BYTES];
} Journal;

static Journal *
open_journal (const char *folder, const char *original_folder)
{
  g_autofree char *path = g_build_filename (folder, WF_COPIES_JOURNAL, NULL);
  Journal *self = g_new (Journal, 1);

  self->folder = folder;
  self->original_folder = original_folder;
  self->file = fopen (path, "rbe");
  return self;
}

static void
close_journal (Journal *self)
{
  if (self->file != NULL)
    fclose (self->file);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Journal, close_journal)

static gboolean
read_next (Journal *self)
{
  const WfCopyChunk *chunk = &self->chunk;

  return self->file != NULL && fread (&self->chunk, sizeof self->chunk, 1, self->file) == 1
         && chunk->length <= WF_COPY_CHUNK_BYTES
         && (chunk->length > WF_COPY_INLINE_BYTES
             || fread (self->bytes, 1, chunk->length, self->file) == chunk->length);
}

static gboolean
load_from (Journal *self, const char *folder)
{
  g_autofree char *path
      = g_strdup_printf (WF_COPY_CHUNK_PATH, folder, (unsigned long long)self->chunk.hash);
  FILE *file = fopen (path, "rbe");
  const gboolean is_loaded
      = file != NULL && fread (self->bytes, 1, self->chunk.length, file) == self->chunk.length;

  if (file != NULL)
    fclose (file);
  return is_loaded;
}

static gboolean
load (Journal *self)
{
  return self->chunk.length <= WF_COPY_INLINE_BYTES || load_from (self, self->folder)
         || load_from (self, self->original_folder);
}

static void
compare_chunks (Journal *got, Journal *wanted, const WfCopyTolerance *tolerance,
                WfCopiesComparison *out)
{
  gpointer size = GSIZE_TO_POINTER (got->chunk.copy_bytes);
  const gboolean varies
      = tolerance->learns || g_hash_table_contains (tolerance->varied_sizes, size);
  const double limit = fmax (tolerance->everywhere, varies ? tolerance->where_varied : 0);
  const gboolean is_loaded = load (got) && load (wanted);
  double difference
      = is_loaded ? wf_closeness_measure (got->bytes, wanted->bytes, got->chunk.length,
                                          tolerance->floats, fmax (limit, WF_NEAR_MISS_LIMIT))
                  : INFINITY;

  if (tolerance->learns)
    g_hash_table_add (tolerance->varied_sizes, size);
  out->difference = fmax (out->difference, difference);
  if (difference > limit)
    out->match = WF_COPIES_DIFFER;
}

static gboolean
is_whole (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, WF_COPIES_WHOLE, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

WfCopiesComparison
wf_host_copies_compare (const char *folder, const char *original_folder,
                        const WfCopyTolerance *tolerance)
{
  g_autoptr (Journal) got = open_journal (folder, original_folder),
                      wanted = open_journal (original_folder, original_folder);
  WfCopiesComparison out = { WF_COPIES_MATCH };

  if (!is_whole (folder) || !is_whole (original_folder))
    return (WfCopiesComparison){ WF_COPIES_UNRECORDED };
  while (read_next (wanted))
    {
      if (!read_next (got) || got->chunk.copy_bytes != wanted->chunk.copy_bytes
          || got->chunk.length != wanted->chunk.length)
        return (WfCopiesComparison){ WF_COPIES_RESIZED };
      out.n_bytes += got->chunk.length;
      if (got->chunk.hash != wanted->chunk.hash && !isinf (out.difference))
        compare_chunks (got, wanted, tolerance, &out);
    }
  return read_next (got) ? (WfCopiesComparison){ WF_COPIES_RESIZED } : out;
}
