#include "base/wf-file.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_BYTES (1 << 16)
#define POLL_MS 100

/* A mapped file that a rebuild truncates kills the process, so only large ones are worth it. */
#define MIN_MAPPED_BYTES (16 << 20)

static GBytes *
refuse_size (guint64 limit, const char *what, GError **error)
{
  wf_refuse (error, "larger than the limit of %d GiB for %s", (int)(limit / WF_GIB), what);
  return NULL;
}

static GBytes *
load_stream (int fd, const WfProgress *progress, GError **error)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  struct pollfd ready = { .fd = fd, .events = POLLIN };
  char chunk[CHUNK_BYTES];

  while (wf_progress_check (progress, error))
    {
      gssize n_read;

      if (poll (&ready, 1, POLL_MS) <= 0)
        continue;
      n_read = read (fd, chunk, sizeof chunk);
      if (n_read == 0)
        return g_string_free_to_bytes (g_steal_pointer (&bytes));
      if (n_read < 0 && errno != EINTR && errno != EAGAIN)
        {
          wf_refuse (error, "%s", g_strerror (errno));
          return NULL;
        }
      if (bytes->len + MAX (n_read, 0) >= WF_MAX_STREAM_BYTES)
        return refuse_size (WF_MAX_STREAM_BYTES, "a pipe; name the file instead", error);
      g_string_append_len (bytes, chunk, MAX (n_read, 0));
    }
  return NULL;
}

static GBytes *
load (int fd, const WfProgress *progress, gboolean *out_is_mapped, GError **error)
{
  g_autoptr (GMappedFile) mapped = NULL;
  struct stat status;

  if (fstat (fd, &status) == 0 && S_ISREG (status.st_mode) && status.st_size >= MIN_MAPPED_BYTES
      && lseek (fd, 0, SEEK_CUR) == 0)
    {
      if ((guint64)status.st_size > WF_MAX_FILE_BYTES)
        return refuse_size (WF_MAX_FILE_BYTES, "a file", error);
      mapped = g_mapped_file_new_from_fd (fd, FALSE, NULL);
    }
  *out_is_mapped = mapped != NULL;
  return mapped != NULL ? g_mapped_file_get_bytes (mapped) : load_stream (fd, progress, error);
}

GBytes *
wf_file_load_full (const char *path, const WfProgress *progress, gboolean *out_is_mapped,
                   GError **error)
{
  struct stat status;
  GBytes *bytes = NULL;
  int fd;

  if (g_str_equal (path, "-"))
    return load (STDIN_FILENO, progress, out_is_mapped, error);

  /* Opening a named pipe would otherwise wait for its writer, where nothing can cancel it. */
  fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    {
      wf_refuse (error, "%s", g_strerror (errno));
      return NULL;
    }
  if (fstat (fd, &status) == 0 && (S_ISCHR (status.st_mode) || S_ISBLK (status.st_mode))
      && !isatty (fd) && !g_str_equal (path, "/dev/null"))
    wf_refuse (error, "this is a device, not a file");
  else
    bytes = load (fd, progress, out_is_mapped, error);
  close (fd);
  return bytes;
}

GBytes *
wf_file_load (const char *path, const WfProgress *progress, GError **error)
{
  gboolean is_mapped;

  return wf_file_load_full (path, progress, &is_mapped, error);
}

/* A device or a pipe, such as /dev/stdout, must be written to and not replaced. */
static gboolean
write_through (const char *path, const char *bytes, gsize length)
{
  FILE *file = fopen (path, "we");
  gboolean written;

  if (file == NULL)
    return FALSE;
  written = fwrite (bytes, 1, length, file) == length;
  return fclose (file) == 0 && written;
}

gboolean
wf_file_save (const char *path, const char *bytes, gsize length, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GStatBuf status;
  const gboolean exists = g_stat (path, &status) == 0;
  /* Replace the file that a link points to, and keep the link. */
  g_autofree char *real_path = realpath (path, NULL);

  if (exists && !S_ISREG (status.st_mode)
          ? write_through (path, bytes, length)
          : g_file_set_contents_full (real_path != NULL ? real_path : path, bytes, length,
                                      G_FILE_SET_CONTENTS_CONSISTENT,
                                      exists ? (int)status.st_mode & 0777 : 0666, &cause))
    return TRUE;

  /* GLib's message names its temporary file, and ends in the reason. */
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write %s: %s", path,
               cause == NULL                              ? g_strerror (errno)
               : g_strrstr (cause->message, ": ") != NULL ? g_strrstr (cause->message, ": ") + 2
                                                          : cause->message);
  return FALSE;
}
