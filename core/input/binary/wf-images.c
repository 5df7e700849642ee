#include "input/binary/wf-images.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"

#include <lz4.h>
#include <zstd.h>

#define MAX_THREADS 4
#define BYTES_PER_THREAD (8 * WF_MIB)

/* Only one thread at a time holds a cubin that is larger than this. */
#define LARGE_CUBIN_BYTES (32 * WF_MIB)

/* The images still to be read, shared by the threads. */
typedef struct
{
  const WfImages *source;
  const char *label;
  int next;
  gsize n_kernels, name_bytes; /* Of those read so far. */
  GMutex large_lock;
} Queue;

typedef struct
{
  char *bytes;
  gsize capacity;
} Buffer;

/* What one thread keeps from image to image. */
typedef struct
{
  ZSTD_DCtx *zstd;
  Buffer stored, unpacked;
} Unpacker;

static void
clear_image (gpointer data)
{
  WfImage *image = data;

  g_clear_pointer (&image->cubin, wf_cubin_free);
  g_clear_error (&image->error);
}

WfImages *
wf_images_new (const WfFile *file, WfProgress *progress)
{
  const WfImages images = { file, progress, g_array_new (FALSE, FALSE, sizeof (WfImage)) };

  g_array_set_clear_func (images.images, clear_image);
  return g_memdup2 (&images, sizeof images);
}

void
wf_images_free (WfImages *self)
{
  g_array_unref (self->images);
  g_free (self);
}

void
wf_images_add (WfImages *self, const WfImage *image)
{
  g_array_append_vals (self->images, image, 1);
}

gboolean
wf_images_want_more (const WfImages *self)
{
  return self->images->len <= WF_MAX_KERNELS && wf_progress_check (self->progress, NULL);
}

static guint64
measure_image (const WfImage *image)
{
  return MAX (image->stored.length, image->unpacked_bytes);
}

static void
clear_buffer (Buffer *self)
{
  g_free (self->bytes);
  *self = (Buffer){ 0 };
}

static gboolean
reserve (Buffer *self, gsize length, GError **error)
{
  if (length < self->capacity)
    return TRUE;
  clear_buffer (self);
  self->bytes = g_try_malloc (length + 1);
  if (self->bytes == NULL)
    return wf_refuse (error, "no memory for a cubin of %s bytes", WF_COUNT (length));
  self->capacity = length + 1;
  return TRUE;
}

static gboolean
unpack (Unpacker *self, const WfImage *image, GError **error)
{
  const char *packed = self->stored.bytes;
  const gsize length = image->stored.length, size = image->unpacked_bytes;
  gboolean is_whole;

  if (image->packing == WF_PACKING_UNKNOWN)
    return wf_refuse (error, "a cubin is compressed in a way that this program does not know; give "
                             "the output of cuobjdump -res-usage instead");
  if (!reserve (&self->unpacked, size, error))
    return FALSE;

  if (image->packing == WF_PACKING_LZ4)
    is_whole
        = LZ4_decompress_safe (packed, self->unpacked.bytes, (int)length, (int)size) == (int)size;
  else
    is_whole = ZSTD_decompressDCtx (self->zstd, self->unpacked.bytes, size, packed, length) == size;
  return is_whole || wf_refuse (error, "a compressed cubin is cut short or damaged");
}

static WfCubin *
read_image (Unpacker *self, const WfFile *file, const WfImage *image, GError **error)
{
  if (measure_image (image) > WF_MAX_CUBIN_BYTES)
    wf_refuse_size (error, WF_MAX_CUBIN_BYTES, "one cubin");
  else if (!reserve (&self->stored, image->stored.length, error))
    return NULL;
  else if (!wf_file_read (file, image->stored.offset, image->stored.length, self->stored.bytes))
    wf_refuse (error, "a cubin is cut short");
  else if (image->packing == WF_PACKING_NONE)
    return wf_cubin_new (self->stored.bytes, image->stored.length, error);
  else if (unpack (self, image, error))
    return wf_cubin_new (self->unpacked.bytes, image->unpacked_bytes, error);
  return NULL;
}

static void
take_image (Queue *queue, Unpacker *unpacker, WfImage *image)
{
  g_autoptr (GMutexLocker) locker
      = measure_image (image) > LARGE_CUBIN_BYTES ? g_mutex_locker_new (&queue->large_lock) : NULL;

  image->cubin = read_image (unpacker, queue->source->file, image, &image->error);
  if (image->cubin != NULL)
    {
      g_atomic_pointer_add (&queue->n_kernels, image->cubin->kernels->len);
      g_atomic_pointer_add (&queue->name_bytes, image->cubin->name_bytes);
    }
  if (locker != NULL)
    {
      clear_buffer (&unpacker->stored);
      clear_buffer (&unpacker->unpacked);
    }
}

static gboolean
check_queue (Queue *self, GError **error)
{
  return wf_progress_check (self->source->progress, error)
         && wf_limits_check_kernels (g_atomic_pointer_get (&self->n_kernels),
                                     g_atomic_pointer_get (&self->name_bytes), error);
}

static void
read_queue (Queue *queue, gboolean reports)
{
  const GArray *images = queue->source->images;
  Unpacker unpacker = { ZSTD_createDCtx () };

  while (check_queue (queue, NULL))
    {
      const guint index = (guint)g_atomic_int_add (&queue->next, 1);

      if (index >= images->len)
        break;
      if (reports)
        wf_progress_report (queue->source->progress, queue->label, index, images->len);
      take_image (queue, &unpacker, &g_array_index (images, WfImage, index));
    }
  ZSTD_freeDCtx (unpacker.zstd);
  clear_buffer (&unpacker.stored);
  clear_buffer (&unpacker.unpacked);
}

static gpointer
run_thread (gpointer queue)
{
  read_queue (queue, FALSE);
  return NULL;
}

gboolean
wf_images_read (WfImages *self, const char *label, GError **error)
{
  Queue queue = { self, label };
  GThread *threads[MAX_THREADS] = { NULL };
  guint64 total_bytes = 0, n_threads;

  if (self->images->len > WF_MAX_KERNELS)
    return wf_refuse (error, "beyond the limit of %s cubins", WF_COUNT (WF_MAX_KERNELS));
  for (guint i = 0; i < self->images->len; i++)
    {
      const guint64 size = measure_image (&g_array_index (self->images, WfImage, i));

      total_bytes += size <= WF_MAX_CUBIN_BYTES ? size : 0;
    }
  if (total_bytes > WF_UNPACKED_ALLOWANCE_BYTES + WF_MAX_UNPACKED_RATIO * self->file->length)
    return wf_refuse (
        error,
        "its code would unpack to %s MiB, beyond the limit of %d MiB and %d times the "
        "file's size",
        WF_COUNT (total_bytes / WF_MIB), (int)(WF_UNPACKED_ALLOWANCE_BYTES / WF_MIB),
        WF_MAX_UNPACKED_RATIO);

  g_mutex_init (&queue.large_lock);
  n_threads = MIN (total_bytes / BYTES_PER_THREAD, MIN (g_get_num_processors (), MAX_THREADS));
  for (guint i = 1; i < n_threads; i++)
    threads[i] = g_thread_try_new ("unpack", run_thread, &queue, NULL);
  read_queue (&queue, TRUE);
  for (guint i = 1; i < n_threads; i++)
    if (threads[i] != NULL)
      g_thread_join (threads[i]);
  g_mutex_clear (&queue.large_lock);
  return check_queue (&queue, error);
}
