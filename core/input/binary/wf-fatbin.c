/* A fat binary is a short header and a run of entries, each a header and a payload. Like a cubin's,
 * this layout was worked out from what the toolkits write. */

#include "input/binary/wf-fatbin.h"

#include "base/wf-bytes.h"
#include "base/wf-error.h"
#include "base/wf-limits.h"

#include <lz4.h>
#include <sys/mman.h>
#include <zstd.h>

#define FATBIN_HEADER_BYTES 16
#define FATBIN_SIZE(header) wf_bytes_get_number ((header) + 8, 8)

#define MIN_ENTRY_HEADER_BYTES 64
#define ENTRY_KIND(header) wf_bytes_get_number (header, 2)
#define ENTRY_HEADER_SIZE(header) wf_bytes_get_number ((header) + 4, 4)
#define ENTRY_PAYLOAD_SIZE(header) wf_bytes_get_number ((header) + 8, 8)
#define ENTRY_PACKED_SIZE(header) wf_bytes_get_number ((header) + 16, 4)
#define ENTRY_ARCH(header) wf_bytes_get_number ((header) + 28, 4)
#define ENTRY_FLAGS(header) wf_bytes_get_number ((header) + 40, 8)
#define ENTRY_UNPACKED_SIZE(header) wf_bytes_get_number ((header) + 56, 8)

enum
{
  KIND_PTX = 1,
  KIND_CUBIN = 2,
  KIND_LTO = 8,

  FLAG_LZ4 = 0x2000,
  FLAG_ZSTD = 0x8000,
  FLAG_ARCH_SPECIFIC = 0x100000,
  FLAG_FAMILY = 0x200000,
};

#define MAX_CC 999
#define MAX_THREADS 4
#define BYTES_PER_THREAD (8 << 20)
#define RESIDENT_BYTES (8 << 20)

/* The images still to be read, shared by the threads. */
typedef struct
{
  const WfImages *source;
  const char *label;
  WfProgress *progress;
  int next;
} Queue;

/* What one thread keeps from image to image. */
typedef struct
{
  ZSTD_DCtx *zstd;
  char *buffer;
  gsize capacity;
} Unpacker;

static void
clear_image (gpointer data)
{
  WfImage *image = data;

  g_clear_pointer (&image->cubin, wf_cubin_free);
  g_clear_error (&image->error);
}

WfImages *
wf_images_new (void)
{
  WfImages *self = g_new0 (WfImages, 1);

  self->images = g_array_new (FALSE, FALSE, sizeof (WfImage));
  g_array_set_clear_func (self->images, clear_image);
  return self;
}

void
wf_images_free (WfImages *self)
{
  g_array_unref (self->images);
  g_free (self);
}

/* Pages that were looked at count as our memory until they are given back. That loses nothing: they
 * stay in the system's cache, and return when they are read again. */
static void
move_on (const WfImages *self, const char *from, const char *to)
{
  if (self->mapping != NULL && (guintptr)from / RESIDENT_BYTES != (guintptr)to / RESIDENT_BYTES)
    madvise ((char *)self->mapping, self->mapping_bytes, MADV_DONTNEED);
}

static void
add_cubin (WfImages *self, const char *header)
{
  const guint64 flags = ENTRY_FLAGS (header), cc = ENTRY_ARCH (header);
  WfImage image = { header + ENTRY_HEADER_SIZE (header), ENTRY_PAYLOAD_SIZE (header) };

  if (cc >= 10 && cc <= MAX_CC)
    image.code = (WfCode){ (int)cc, flags & FLAG_ARCH_SPECIFIC ? 'a'
                                    : flags & FLAG_FAMILY      ? 'f'
                                                               : '\0' };
  if ((flags & (FLAG_LZ4 | FLAG_ZSTD)) != 0 || ENTRY_UNPACKED_SIZE (header) != 0)
    {
      image.packing = flags & FLAG_LZ4    ? WF_PACKING_LZ4
                      : flags & FLAG_ZSTD ? WF_PACKING_ZSTD
                                          : WF_PACKING_UNKNOWN;
      image.length = MIN (image.length, ENTRY_PACKED_SIZE (header));
      image.unpacked_bytes = ENTRY_UNPACKED_SIZE (header);
    }
  g_array_append_val (self->images, image);
}

/* Returns how far the fat binary at @start could be read. */
static const char *
add_fatbin (WfImages *self, const char *start, const char *limit)
{
  const char *p = start + FATBIN_HEADER_BYTES;
  const char *end = p + MIN (FATBIN_SIZE (start), (guint64)(limit - p));

  while (end - p >= MIN_ENTRY_HEADER_BYTES && ENTRY_HEADER_SIZE (p) >= MIN_ENTRY_HEADER_BYTES
         && ENTRY_HEADER_SIZE (p) <= (guint64)(end - p)
         && ENTRY_PAYLOAD_SIZE (p) <= (guint64)(end - p) - ENTRY_HEADER_SIZE (p))
    {
      const char *next = p + ENTRY_HEADER_SIZE (p) + ENTRY_PAYLOAD_SIZE (p);
      const guint64 kind = ENTRY_KIND (p);

      if (kind == KIND_CUBIN)
        add_cubin (self, p);
      else if (wf_bytes_have_prefix (p + ENTRY_HEADER_SIZE (p), ENTRY_PAYLOAD_SIZE (p), ELFMAG)
               && kind != KIND_LTO && (kind & (kind - 1)) != 0)
        self->is_damaged = TRUE;
      self->has_ptx = self->has_ptx || kind == KIND_PTX;
      self->has_lto = self->has_lto || kind == KIND_LTO;
      move_on (self, p, next);
      p = next;
    }
  if ((guint64)(p - start) - FATBIN_HEADER_BYTES != FATBIN_SIZE (start))
    self->is_damaged = TRUE;
  return p;
}

static void
add_all (WfImages *self, const char *bytes, gsize length, gboolean may_hold_more)
{
  static const char header[] = WF_FATBIN_MAGIC "\x00\x10";
  const char *p = bytes, *end = bytes + length;

  while (p < end)
    {
      const char *found = memmem (p, end - p, header, sizeof header);

      if (found == NULL || end - found < FATBIN_HEADER_BYTES)
        found = end;
      /* The linker pads with zeros. */
      for (; !may_hold_more && !self->is_damaged && p < found; p++)
        self->is_damaged = *p != '\0';
      p = found < end ? add_fatbin (self, found, end) : end;
    }
}

void
wf_images_add_fatbins (WfImages *self, const char *bytes, gsize length)
{
  add_all (self, bytes, length, FALSE);
}

void
wf_images_search (WfImages *self, const char *bytes, gsize length)
{
  add_all (self, bytes, length, TRUE);
}

static gboolean
unpack (Unpacker *self, const WfImage *image, GError **error)
{
  const gsize size = image->unpacked_bytes;
  gboolean is_whole;

  if (image->packing == WF_PACKING_UNKNOWN)
    return wf_refuse (error, "a cubin is compressed in a way that this program does not know; give "
                             "the output of cuobjdump -res-usage instead");
  if (size >= WF_MAX_CUBIN_BYTES || image->length >= WF_MAX_CUBIN_BYTES)
    return wf_refuse (error, "a cubin would unpack to more than the limit of %d GiB",
                      (int)(WF_MAX_CUBIN_BYTES / WF_GIB));
  if (size >= self->capacity)
    {
      g_free (self->buffer);
      self->buffer = g_try_malloc (size + 1);
      self->capacity = self->buffer != NULL ? size + 1 : 0;
      if (self->buffer == NULL)
        return wf_refuse (error, "no memory to unpack a cubin of %s bytes", WF_COUNT (size));
    }

  if (image->packing == WF_PACKING_LZ4)
    is_whole = LZ4_decompress_safe (image->bytes, self->buffer, (int)image->length, (int)size)
               == (int)size;
  else
    is_whole
        = ZSTD_decompressDCtx (self->zstd, self->buffer, size, image->bytes, image->length) == size;
  return is_whole || wf_refuse (error, "a compressed cubin is cut short or damaged");
}

static void
read_queue (Queue *queue, gboolean reports)
{
  const GArray *images = queue->source->images;
  Unpacker unpacker = { ZSTD_createDCtx () };

  while (wf_progress_check (queue->progress, NULL))
    {
      const guint index = (guint)g_atomic_int_add (&queue->next, 1);
      WfImage *image;

      if (index >= images->len)
        break;
      if (reports)
        wf_progress_report (queue->progress, queue->label, index, images->len);
      image = &g_array_index (images, WfImage, index);
      if (image->packing == WF_PACKING_NONE)
        image->cubin = wf_cubin_new (image->bytes, image->length, &image->error);
      else if (unpack (&unpacker, image, &image->error))
        image->cubin = wf_cubin_new (unpacker.buffer, image->unpacked_bytes, &image->error);
      move_on (queue->source, index > 0 ? image[-1].bytes : image->bytes, image->bytes);
    }
  ZSTD_freeDCtx (unpacker.zstd);
  g_free (unpacker.buffer);
}

static gpointer
run_thread (gpointer queue)
{
  read_queue (queue, FALSE);
  return NULL;
}

gboolean
wf_images_read (WfImages *self, const char *label, WfProgress *progress, GError **error)
{
  Queue queue = { self, label, progress };
  GThread *threads[MAX_THREADS] = { NULL };
  guint64 total_bytes = 0, n_threads;

  for (guint i = 0; i < self->images->len; i++)
    {
      const guint64 size = g_array_index (self->images, WfImage, i).unpacked_bytes;

      total_bytes += size < WF_MAX_CUBIN_BYTES ? size : 0;
    }
  if (total_bytes > WF_MAX_UNPACKED_BYTES)
    return wf_refuse (error, "its code would unpack to more than the limit of %d GiB",
                      (int)(WF_MAX_UNPACKED_BYTES / WF_GIB));

  n_threads = MIN (total_bytes / BYTES_PER_THREAD, MIN (g_get_num_processors (), MAX_THREADS));
  for (guint i = 1; i < n_threads; i++)
    threads[i] = g_thread_try_new ("unpack", run_thread, &queue, NULL);
  read_queue (&queue, TRUE);
  for (guint i = 1; i < n_threads; i++)
    if (threads[i] != NULL)
      g_thread_join (threads[i]);
  return wf_progress_check (progress, error);
}
