#include "base/wf-output.h"

#include "base/wf-error.h"
#include "base/wf-guard.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAINED_BYTES (1 << 20)
#define MAX_LINKS 40

/* Linux sets it since 5.8, and older headers lack it. */
#ifndef STATX_ATTR_MOUNT_ROOT
#define STATX_ATTR_MOUNT_ROOT 0x2000
#endif

WfOutput *
wf_output_new (const char *path, WfProgress *progress)
{
  const WfOutput output
      = { g_string_new (NULL), g_strdup (path), .progress = progress, .fd = -1, .guard_fd = -1 };

  return g_memdup2 (&output, sizeof output);
}

void
wf_output_free (WfOutput *self)
{
  if (self->fd >= 0)
    close (self->fd);
  if (self->temporary != NULL)
    unlink (self->temporary);
  if (self->guard_fd >= 0)
    close (self->guard_fd);
  if (self->target != NULL)
    wf_progress_release (self->progress);
  if (self->text != NULL)
    g_string_free (self->text, TRUE);
  g_free (self->path);
  g_free (self->target);
  g_free (self->temporary);
  g_free (self);
}

/* Follows the symbolic links at @path and returns the final path, which need not exist. If they
 * lead to one of this process's descriptors, as /dev/stdout does, @out_fd is set to it; otherwise
 * it is set to -1. */
static char *
follow_links (const char *path, int *out_fd)
{
  g_autofree char *descriptors = realpath ("/proc/self/fd", NULL);
  char *place = g_strdup (path);

  *out_fd = -1;
  for (int i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *link = g_file_read_link (place, NULL);
      g_autofree char *folder = g_path_get_dirname (place);
      g_autofree char *real_folder = realpath (folder, NULL);
      g_autofree char *name = g_path_get_basename (place);

      if (link == NULL)
        break;
      if (descriptors != NULL && g_strcmp0 (real_folder, descriptors) == 0)
        {
          *out_fd = (int)g_ascii_strtoll (name, NULL, 10);
          break;
        }
      g_free (place);
      place = g_path_is_absolute (link) ? g_strdup (link) : g_build_filename (folder, link, NULL);
    }
  return place;
}

gboolean
wf_output_is_file (const char *path)
{
  struct stat status;
  int fd;

  if (path == NULL || *path == '\0' || g_str_equal (path, "-"))
    return FALSE;
  g_free (follow_links (path, &fd));
  return fd < 0 && (stat (path, &status) != 0 || S_ISREG (status.st_mode));
}

char *
wf_output_dup_real_path (const char *path)
{
  int fd;
  g_autofree char *target = follow_links (path, &fd);
  g_autofree char *whole = NULL;

  /* The longest start of the path that exists is resolved, and the rest is taken as it is. */
  for (gsize length = strlen (target); length > 0 && whole == NULL; length--)
    if (target[length] == '/' || target[length] == '\0')
      {
        g_autofree char *start = g_strndup (target, length);
        g_autofree char *real = realpath (start, NULL);

        whole = real != NULL ? g_build_filename (real, target + length, NULL) : NULL;
      }
  return g_canonicalize_filename (whole != NULL ? whole : target, NULL);
}

/* Creates the temporary file that will replace @target. @old is the status of @target, or NULL if
 * it does not exist. */
static int
open_temporary (WfOutput *self, const char *target, const struct stat *old)
{
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *path = wf_guarded_path_new (folder, ".warpfit-", &self->guard_fd);
  int fd;

  self->target = g_strdup (target);
  wf_progress_hold (self->progress);
  fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
             old != NULL || self->is_private ? 0600 : 0666);
  if (fd < 0)
    return fd;
  self->temporary = g_steal_pointer (&path);

  /* Copy the owner and mode as far as possible, and ignore failures: only root can change a file's
   * owner, and some file systems have neither owners nor modes. */
  if (old != NULL && fchown (fd, old->st_uid, old->st_gid) != 0)
    (void)!fchown (fd, (uid_t)-1, old->st_gid);
  if (old != NULL)
    fchmod (fd, old->st_mode & (self->is_private ? S_IRWXU : ALLPERMS));
  return fd;
}

/* -1, with errno set, if it fails. */
static int
open_destination (WfOutput *self)
{
  int own_fd = STDOUT_FILENO;
  g_autofree char *target
      = g_str_equal (self->path, "-") ? NULL : follow_links (self->path, &own_fd);
  struct stat old;

  if (target == NULL || own_fd >= 0)
    return fcntl (own_fd, F_DUPFD_CLOEXEC, 0);
  if (stat (self->path, &old) != 0)
    return errno == ENOENT ? open_temporary (self, target, NULL) : -1;
  if (!S_ISREG (old.st_mode))
    return open (self->path, O_WRONLY | O_CLOEXEC);
  /* A rename would replace even a write-protected file, so check the permission first. */
  return access (target, W_OK) == 0 ? open_temporary (self, target, &old) : -1;
}

static gboolean
is_sound (const WfOutput *self)
{
  return self->failure == 0 && wf_progress_check (self->progress, NULL);
}

static void
write_bytes (WfOutput *self, const char *bytes, gsize length)
{
  if (self->fd < 0 && is_sound (self))
    {
      self->fd = open_destination (self);
      self->failure = self->fd < 0 ? errno : 0;
    }
  for (gsize done = 0; done < length && is_sound (self);)
    {
      const gssize written = write (self->fd, bytes + done, length - done);

      if (written < 0 && errno != EINTR)
        self->failure = errno;
      done += MAX (written, 0);
    }
}

gboolean
wf_output_drain (WfOutput *self)
{
  if (self->path != NULL && self->text->len >= DRAINED_BYTES)
    {
      write_bytes (self, self->text->str, self->text->len);
      g_string_truncate (self->text, 0);
    }
  return is_sound (self);
}

static gboolean
check_failure (const WfOutput *self, GError **error)
{
  const gboolean is_stdout = g_str_equal (self->path, "-");

  /* It is not an error if a reader such as head closes the pipe early. */
  if (self->failure == 0 || (is_stdout && self->failure == EPIPE))
    return TRUE;
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write %s: %s",
               is_stdout ? "the output" : self->path, g_strerror (self->failure));
  return FALSE;
}

gboolean
wf_output_finish (WfOutput *self, GError **error)
{
  write_bytes (self, self->text->str, self->text->len);
  if (!wf_progress_check (self->progress, error))
    return FALSE;
  if (self->failure == 0 && self->temporary != NULL)
    {
      if (fsync (self->fd) == 0 && rename (self->temporary, self->target) == 0)
        g_clear_pointer (&self->temporary, g_free);
      else
        self->failure = errno;
    }
  return check_failure (self, error);
}

gboolean
wf_output_save (const char *path, const char *bytes, gsize length, WfProgress *progress,
                GError **error)
{
  g_autoptr (WfOutput) output = wf_output_new (path, progress);

  write_bytes (output, bytes, length);
  return wf_output_finish (output, error);
}

gboolean
wf_output_save_private (const char *path, const char *bytes, gsize length, GError **error)
{
  g_autoptr (WfOutput) output = wf_output_new (path, NULL);

  output->is_private = TRUE;
  write_bytes (output, bytes, length);
  return wf_output_finish (output, error);
}

/* The errno with which a rename onto @target would fail, or 0. */
static int
predict_rename (const char *target)
{
  struct statx status;

  if (*target == '\0')
    return ENOENT;
  if (statx (AT_FDCWD, target, 0, STATX_TYPE, &status) != 0 || !S_ISREG (status.stx_mode))
    return 0;
  /* A container often has a single file mounted. */
  if (status.stx_attributes & STATX_ATTR_MOUNT_ROOT)
    return EBUSY;
  /* rmdir() cannot remove a file, but Linux first checks that it would be allowed to. It is not for
   * an append-only file, or for another user's in a folder such as /tmp. */
  return rmdir (target) != 0 && errno == EPERM ? EPERM : 0;
}

gboolean
wf_output_check (const char *path, WfProgress *progress, GError **error)
{
  g_autoptr (WfOutput) self = wf_output_new (path, progress);
  struct stat status;

  /* Opening a pipe would wait for its reader, and closing it would end that reader's input. */
  if (stat (path, &status) == 0 && S_ISFIFO (status.st_mode))
    {
      self->failure = access (path, W_OK) == 0 ? 0 : errno;
      return check_failure (self, error);
    }
  self->fd = open_destination (self);
  /* A byte in the temporary file shows a full disk. */
  if (self->fd < 0 || (self->temporary != NULL && write (self->fd, "", 1) < 0))
    self->failure = errno;
  else if (self->temporary != NULL)
    self->failure = predict_rename (self->target);
  else if ((fcntl (self->fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
    self->failure = EBADF;
  return check_failure (self, error);
}
