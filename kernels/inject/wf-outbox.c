#include "inject/wf-outbox.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define BATCH_BYTES (1 << 20)
#define MAX_NAME_BYTES 65536
#define N_RECENT_NAMES 1021

/* A program that loads all its libraries' kernels at once must not fill the disk. */
#define MAX_CODE_BYTES ((size_t)4 << 30)

static struct
{
  char folder[PATH_MAX - NAME_MAX];
  pid_t pid;
  /* Part of each file's name, because process IDs are reused and repeat among containers. */
  uint64_t started_ns;
  atomic_uint n_files;
  atomic_size_t code_bytes;
  atomic_bool is_abandoned;
} spool;

static struct
{
  char bytes[BATCH_BYTES];
  size_t length;
  int64_t n_launches, n_unsent;
  /* The offsets of the names in this batch, hashed by the address that each was copied from. */
  uint32_t recent_names[N_RECENT_NAMES];
  WfSpoolDevice devices[WF_SPOOL_MAX_DEVICES];
  bool has_device[WF_SPOOL_MAX_DEVICES];
} batch;

static pthread_mutex_t batch_lock = PTHREAD_MUTEX_INITIALIZER;

bool
wf_outbox_open (void)
{
  const char *folder = getenv (WF_SPOOL_VARIABLE);
  struct timespec now;

  if (folder == NULL || strlen (folder) >= sizeof spool.folder)
    return false;
  snprintf (spool.folder, sizeof spool.folder, "%s", folder);
  clock_gettime (CLOCK_MONOTONIC, &now);
  spool.started_ns = (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
  spool.pid = getpid ();
  return wf_outbox_check_reader ();
}

bool
wf_outbox_is_ours (void)
{
  return getpid () == spool.pid;
}

/* Warpfit holds a lock on the folder for as long as it lives. If we can take the lock, or the
 * folder is gone, Warpfit has ended. */
bool
wf_outbox_check_reader (void)
{
  const int fd = open (spool.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  if (fd >= 0 ? flock (fd, LOCK_SH | LOCK_NB) == 0 : errno == ENOENT)
    spool.is_abandoned = true;
  if (fd >= 0)
    close (fd);
  return !spool.is_abandoned;
}

static bool
write_all (int fd, const char *bytes, size_t length)
{
  while (length > 0)
    {
      const ssize_t written = write (fd, bytes, length);

      if (written < 0 && errno != EINTR)
        return false;
      bytes += written > 0 ? written : 0;
      length -= written > 0 ? written : 0;
    }
  return true;
}

/* Call this after a write has failed. Returns false. */
static bool
report_failure (void)
{
  char path[PATH_MAX];

  if (errno != ENOSPC && errno != EDQUOT)
    return false;
  snprintf (path, sizeof path, "%s/" WF_SPOOL_ROOM, spool.folder);
  unlink (path);
  return false;
}

/* Writes a file under a temporary name, and renames it to @path once it is whole. If @path is NULL,
 * the file is named as a batch. */
static bool
publish (const char *path, const char *bytes, size_t length)
{
  char draft[PATH_MAX - sizeof WF_SPOOL_BATCH], own_path[PATH_MAX];
  struct rlimit limit;
  bool is_done;
  int fd;

  /* Writing beyond RLIMIT_FSIZE would raise SIGXFSZ in the program. */
  if (spool.is_abandoned || (getrlimit (RLIMIT_FSIZE, &limit) == 0 && length > limit.rlim_cur))
    return false;
  snprintf (draft, sizeof draft, "%s/%" PRIx64 "-%d-%010u", spool.folder, spool.started_ns,
            spool.pid, spool.n_files++);
  snprintf (own_path, sizeof own_path, "%s" WF_SPOOL_BATCH, draft);
  fd = open (draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    return report_failure ();
  is_done = write_all (fd, bytes, length);
  is_done = (close (fd) == 0 && is_done && rename (draft, path != NULL ? path : own_path) == 0)
            || report_failure ();
  if (!is_done)
    unlink (draft);
  return is_done;
}

/* Appends a frame to the batch, and returns the offset of its payload. If @is_text, at least one
 * zero follows the payload. */
static uint32_t
append (WfFrameKind kind, const void *payload, size_t length, bool is_text)
{
  const size_t padded = (length + is_text + WF_FRAME_ALIGNMENT - 1) & -(size_t)WF_FRAME_ALIGNMENT;
  const WfFrame frame = { kind, padded };
  const size_t offset = batch.length + sizeof frame;

  memcpy (batch.bytes + batch.length, &frame, sizeof frame);
  memcpy (batch.bytes + offset, payload, length);
  memset (batch.bytes + offset + length, 0, padded - length);
  batch.length = offset + padded;
  return offset;
}

static void
send_batch (void)
{
  if (batch.length == 0 && batch.n_unsent == 0)
    return;
  if (batch.n_unsent > 0)
    append (WF_FRAME_DROPPED, &(WfSpoolEvent){ batch.n_unsent }, sizeof (WfSpoolEvent), false);
  batch.n_unsent
      = publish (NULL, batch.bytes, batch.length) ? 0 : batch.n_unsent + batch.n_launches;
  batch.length = batch.n_launches = 0;
  memset (batch.recent_names, 0, sizeof batch.recent_names);
  memset (batch.has_device, 0, sizeof batch.has_device);
}

static uint32_t
add_name (const char *name)
{
  uint32_t *offset = &batch.recent_names[(uintptr_t)name % N_RECENT_NAMES];

  if (*offset == 0 || strncmp (batch.bytes + *offset, name, MAX_NAME_BYTES) != 0)
    *offset = append (WF_FRAME_NAME, name, strnlen (name, MAX_NAME_BYTES), true);
  return *offset;
}

void
wf_outbox_add_device (const WfSpoolDevice *device)
{
  if ((unsigned)device->index >= WF_SPOOL_MAX_DEVICES)
    return;
  pthread_mutex_lock (&batch_lock);
  batch.devices[device->index] = *device;
  batch.has_device[device->index] = false;
  pthread_mutex_unlock (&batch_lock);
}

void
wf_outbox_add_launch (const WfSpoolLaunch *launch, const char *name)
{
  const unsigned device = launch->setup.device;
  WfSpoolLaunch copy = *launch;

  pthread_mutex_lock (&batch_lock);
  if (device < WF_SPOOL_MAX_DEVICES && !batch.has_device[device])
    {
      append (WF_FRAME_DEVICE, &batch.devices[device], sizeof (WfSpoolDevice), false);
      batch.has_device[device] = true;
    }
  copy.setup.name = add_name (name != NULL ? name : "");
  append (WF_FRAME_LAUNCH, &copy, sizeof copy, false);
  batch.n_launches++;
  /* This leaves room for the longest name and all else that one call adds. */
  if (batch.length > BATCH_BYTES - 2 * MAX_NAME_BYTES)
    send_batch ();
  pthread_mutex_unlock (&batch_lock);
}

void
wf_outbox_send (void)
{
  pthread_mutex_lock (&batch_lock);
  send_batch ();
  pthread_mutex_unlock (&batch_lock);
}

void
wf_outbox_tell (WfFrameKind kind, int64_t number, const char *text)
{
  WfSpoolEvent event = { number };

  snprintf (event.text, sizeof event.text, "%s", text != NULL ? text : "");
  pthread_mutex_lock (&batch_lock);
  append (kind, &event, sizeof event, false);
  send_batch ();
  pthread_mutex_unlock (&batch_lock);
}

void
wf_outbox_save_code (const char *suffix, const char *bytes, size_t length)
{
  char path[PATH_MAX];

  snprintf (path, sizeof path, "%s/%zx-%" PRIx64 "%s", spool.folder, length,
            wf_hash_bytes (0, bytes, length), suffix);
  if (access (path, F_OK) != 0
      && atomic_fetch_add (&spool.code_bytes, length) + length <= MAX_CODE_BYTES)
    publish (path, bytes, length);
}
