#include "base/wf-rewind.h"

#include "base/wf-error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

#define POLL_MS 50

struct WfRewind
{
  off_t start; /* The initial offset of stdin if it is a file; otherwise -1. */
  int copy_fd, pipe[2];
  GThread *thread;
  int is_done;
  guint n_runs;
};

static gboolean
wait_for (const WfRewind *self, int fd, short event)
{
  while (!g_atomic_int_get (&self->is_done))
    if (poll (&(struct pollfd){ fd, event }, 1, POLL_MS) > 0)
      return TRUE;
  return FALSE;
}

/* Forwards stdin to the first run and saves a copy. Chunks are PIPE_BUF bytes, which a writable
 * pipe accepts whole. A failure to save the copy is ignored, so that the first run still gets all
 * its input. */
static gpointer
pass_on (gpointer data)
{
  WfRewind *self = data;
  char chunk[PIPE_BUF];

  while (wait_for (self, self->pipe[1], POLLOUT) && wait_for (self, STDIN_FILENO, POLLIN))
    {
      const gssize length = read (STDIN_FILENO, chunk, sizeof chunk);

      if (length < 0 && (errno == EINTR || errno == EAGAIN))
        continue;
      if (length <= 0 || write (self->pipe[1], chunk, length) != length)
        break;
      (void)!write (self->copy_fd, chunk, length);
    }
  close (self->pipe[1]);
  return NULL;
}

WfRewind *
wf_rewind_new (GError **error)
{
  WfRewind *self = g_new0 (WfRewind, 1);
  g_autofree char *path = NULL;
  g_autoptr (GError) cause = NULL;

  self->start = lseek (STDIN_FILENO, 0, SEEK_CUR);
  if (self->start >= 0 || isatty (STDIN_FILENO))
    return self;
  self->copy_fd = g_file_open_tmp ("warpfit-XXXXXX", &path, &cause);
  if (self->copy_fd < 0 || unlink (path) != 0 || fcntl (self->copy_fd, F_SETFD, FD_CLOEXEC) != 0
      || !g_unix_open_pipe (self->pipe, FD_CLOEXEC, &cause))
    {
      g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot keep the program's input: %s",
                   cause != NULL ? cause->message : g_strerror (errno));
      g_clear_pointer (&self, wf_rewind_free);
    }
  else
    self->thread = g_thread_new ("input", pass_on, self);
  return self;
}

static void
stop_copying (WfRewind *self)
{
  if (self->thread == NULL)
    return;
  g_atomic_int_set (&self->is_done, TRUE);
  g_thread_join (g_steal_pointer (&self->thread));
  close (self->pipe[0]);
}

void
wf_rewind_free (WfRewind *self)
{
  stop_copying (self);
  if (self->copy_fd > 0)
    close (self->copy_fd);
  g_free (self);
}

int
wf_rewind_start (WfRewind *self)
{
  if (self->n_runs++ == 0)
    return self->pipe[0];
  stop_copying (self);
  lseek (self->copy_fd, MAX (self->start, 0), SEEK_SET);
  return self->copy_fd;
}
