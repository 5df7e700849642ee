#include "inject/wf-copies.h"

#include "capture/wf-copies-format.h"
#include "inject/wf-launch-calls.h"
#include "inject/wf-outbox.h"
#include "inject/wf-stream-captures.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

/* Beyond this, a process records only the hashes of its copies. */
#define MAX_STORED_BYTES ((uint64_t)4 << 30)

#define N_LANES 8

/* Where a copy went: `depth` slices of `height` rows. */
typedef struct
{
  const char *start;
  size_t width, height, depth, pitch, slice_pitch;
  CUstream stream;
} Destination;

static char folder[PATH_MAX - NAME_MAX], known_folder[PATH_MAX - NAME_MAX];

/* It keeps the chunks of one copy together, and guards the buffer. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char buffer[WF_COPY_CHUNK_BYTES];
static uint64_t stored_bytes;

bool
wf_copies_open (void)
{
  const char *given = getenv (WF_COPIES_VARIABLE), *known = getenv (WF_KNOWN_COPIES_VARIABLE);

  snprintf (folder, sizeof folder, "%s", given != NULL ? given : "");
  snprintf (known_folder, sizeof known_folder, "%s", known != NULL ? known : folder);
  return given != NULL;
}

static bool
write_file (const char *path, int flags, const struct iovec *parts, int n_parts)
{
  const int fd = open (path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0600);
  ssize_t left = fd >= 0 ? writev (fd, parts, n_parts) : -1;

  for (int i = 0; i < n_parts; i++)
    left -= (ssize_t)parts[i].iov_len;
  return fd >= 0 && close (fd) == 0 && left == 0;
}

static void
store (const WfCopyChunk *chunk, const char *bytes)
{
  char path[PATH_MAX];

  snprintf (path, sizeof path, WF_COPY_CHUNK_PATH, known_folder, (unsigned long long)chunk->hash);
  if (stored_bytes >= MAX_STORED_BYTES || access (path, F_OK) == 0)
    return;
  snprintf (path, sizeof path, WF_COPY_CHUNK_PATH, folder, (unsigned long long)chunk->hash);
  if (write_file (path, O_EXCL, &(struct iovec){ (char *)bytes, chunk->length }, 1))
    stored_bytes += chunk->length;
}

/* The lanes do not wait for one another, which makes this as fast as memory. */
static uint64_t
hash (const char *bytes, size_t length)
{
  uint64_t lanes[N_LANES] = { length };
  size_t done = 0;

  for (; done + sizeof lanes <= length; done += sizeof lanes)
    for (size_t i = 0; i < N_LANES; i++)
      lanes[i] = wf_hash_bytes (lanes[i], bytes + done + i * sizeof *lanes, sizeof *lanes);
  return wf_hash_bytes (wf_hash_bytes (0, (const char *)lanes, sizeof lanes), bytes + done,
                        length - done);
}

static void
add_chunk (uint64_t copy_bytes, const char *bytes, size_t length)
{
  WfCopyChunk chunk = { copy_bytes, length, hash (bytes, length) };
  const struct iovec parts[] = { { &chunk, sizeof chunk }, { (char *)bytes, length } };
  char path[PATH_MAX];

  if (length > WF_COPY_INLINE_BYTES)
    store (&chunk, bytes);
  snprintf (path, sizeof path, "%s/" WF_COPIES_JOURNAL, folder);
  if (write_file (path, O_APPEND, parts, length > WF_COPY_INLINE_BYTES ? 1 : 2))
    return;
  snprintf (path, sizeof path, "%s/" WF_COPIES_WHOLE, folder);
  unlink (path);
}

/* A chunk that lies within one row is read where it is. The others are gathered in the buffer. */
static void
add_rows (const Destination *to)
{
  const uint64_t copy_bytes = to->width * to->height * to->depth;
  size_t length = 0;

  pthread_mutex_lock (&lock);
  for (size_t row = 0; row < to->height * to->depth; row++)
    for (size_t done = 0, step; done < to->width; done += step)
      {
        const char *bytes
            = to->start + row / to->height * to->slice_pitch + row % to->height * to->pitch + done;

        step
            = sizeof buffer - length < to->width - done ? sizeof buffer - length : to->width - done;
        if (step < sizeof buffer)
          memcpy (buffer + length, bytes, step);
        length = (length + step) % sizeof buffer;
        if (length == 0)
          add_chunk (copy_bytes, step < sizeof buffer ? buffer : bytes, sizeof buffer);
      }
  if (length > 0)
    add_chunk (copy_bytes, buffer, length);
  pthread_mutex_unlock (&lock);
}

/* Memory that the driver does not know is the host's. */
static bool
is_on_host (CUmemorytype type, CUdeviceptr address)
{
  CUpointer_attribute question = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned found = 0;
  void *answer = &found;

  if (type != CU_MEMORYTYPE_UNIFIED)
    return type == CU_MEMORYTYPE_HOST;
  return wf_cupti.cuPointerGetAttributes (1, &question, &answer, address) == CUDA_SUCCESS
         && (found == 0 || found == CU_MEMORYTYPE_HOST);
}

static const char *
to_pointer (CUdeviceptr address)
{
  return (const char *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* CUDA_MEMCPY2D and CUDA_MEMCPY3D give these members the same names. */
#define FIND_START(copy)                                                                           \
  (is_on_host ((copy)->srcMemoryType, (copy)->srcDevice)                                           \
           || !is_on_host ((copy)->dstMemoryType, (copy)->dstDevice)                               \
       ? NULL                                                                                      \
       : ((copy)->dstMemoryType == CU_MEMORYTYPE_HOST ? (const char *)(copy)->dstHost              \
                                                      : to_pointer ((copy)->dstDevice))            \
             + (copy)->dstY * (copy)->dstPitch + (copy)->dstXInBytes)

static Destination
find_linear (const cuMemcpyAsync_params *copy)
{
  const bool is_back = is_on_host (CU_MEMORYTYPE_UNIFIED, copy->dst)
                       && !is_on_host (CU_MEMORYTYPE_UNIFIED, copy->src);

  return (Destination){ is_back ? to_pointer (copy->dst) : NULL, copy->ByteCount, 1, 1 };
}

static Destination
find_3d (const CUDA_MEMCPY3D *copy)
{
  const size_t slice_pitch = copy->dstHeight * copy->dstPitch;
  const char *start = FIND_START (copy);

  return (Destination){ start != NULL ? start + copy->dstZ * slice_pitch : NULL,
                        copy->WidthInBytes,
                        copy->Height,
                        copy->Depth,
                        copy->dstPitch,
                        slice_pitch };
}

/* A synchronous call has the arguments of its asynchronous twin, without the last. */
static Destination
find_destination (WfCopyCall kind, const CUpti_CallbackData *call, bool is_async)
{
  const cuMemcpyAsync_params *linear = call->functionParams;
  const cuMemcpyAtoHAsync_v2_params *array = call->functionParams;
  const cuMemcpy2DAsync_v2_params *flat = call->functionParams;
  const cuMemcpy3DAsync_v2_params *solid = call->functionParams;
  Destination to
      = kind == WF_COPY_LINEAR       ? find_linear (linear)
        : kind == WF_COPY_FROM_ARRAY ? (Destination){ array->dstHost, array->ByteCount, 1, 1 }
        : kind == WF_COPY_3D         ? find_3d (solid->pCopy)
                             : (Destination){ FIND_START (flat->pCopy), flat->pCopy->WidthInBytes,
                                              flat->pCopy->Height, 1, flat->pCopy->dstPitch };

  if (is_async)
    to.stream = wf_call_resolve_stream (call, kind == WF_COPY_LINEAR       ? linear->hStream
                                              : kind == WF_COPY_FROM_ARRAY ? array->hStream
                                                                           : flat->hStream);
  return to;
}

/* A copy that is being captured into a graph does not happen now. */
static bool
wait_for (CUstream stream)
{
  CUstreamCaptureStatus status;

  return wf_cupti.cuStreamIsCapturing (stream, &status) == CUDA_SUCCESS
         && status == CU_STREAM_CAPTURE_STATUS_NONE
         && wf_cupti.cuStreamSynchronize (stream) == CUDA_SUCCESS;
}

void
wf_copies_add (WfCopyCall kind, const CUpti_CallbackData *call)
{
  const bool is_async = strstr (call->functionName, "Async") != NULL;
  const Destination to = find_destination (kind, call, is_async);

  if (to.start != NULL && wf_outbox_is_ours () && (!is_async || wait_for (to.stream)))
    add_rows (&to);
}

void
wf_copies_add_freed (const CUpti_CallbackData *call)
{
  const CUdeviceptr address = ((const cuMemFree_v2_params *)call->functionParams)->dptr;
  CUpointer_attribute question = CU_POINTER_ATTRIBUTE_IS_MANAGED;
  unsigned is_managed = 0;
  void *answer = &is_managed;
  CUdeviceptr start;
  size_t length;

  if (wf_outbox_is_ours () && !wf_stream_captures_exist ()
      && wf_cupti.cuPointerGetAttributes (1, &question, &answer, address) == CUDA_SUCCESS
      && is_managed && wf_cupti.cuMemGetAddressRange_v2 (&start, &length, address) == CUDA_SUCCESS
      && wf_cupti.cuCtxSynchronize () == CUDA_SUCCESS)
    add_rows (&(Destination){ to_pointer (start), length, 1, 1 });
}
