#include "wf-remote.h"

#include "base/wf-error.h"
#include "run/wf-ssh.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_MS 100
#define CHUNK_BYTES 65536
#define MAX_PENDING_BYTES (64 << 20)

typedef struct
{
  const WfRemote *remote;
  WfStream *stream; /* Takes each whole line; without it, `pending` keeps all. */
  GString *pending;
  int status; /* Of ssh, once it has ended; -1 for a signal. */
} Call;

gboolean
wf_remote_check (const WfRemote *self, GError **error)
{
  g_auto (GStrv) argv = NULL;

  if (self->host == NULL)
    return self->program == NULL || wf_refuse (error, "--remote-program needs --host");
  argv = wf_ssh_dup_argv (self->host, self->program, WF_SSH_VALIDATE, error);
  return argv != NULL;
}

/* Our input was fine, so an answer that cannot be read is the server's fault. */
static gboolean
blame_server (const WfRemote *remote, GError *cause, GError **error)
{
  if (cause->code == WF_ERROR_INPUT)
    {
      g_prefix_error (&cause, "the answer from %s cannot be read: ", remote->host);
      cause->code = WF_ERROR_UNAVAILABLE;
    }
  g_propagate_error (error, cause);
  return FALSE;
}

static gboolean
pass_lines (const Call *call, GError **error)
{
  char *start = call->pending->str, *stop;
  const char *end = start + call->pending->len;
  GError *cause = NULL;

  while (call->stream != NULL && (stop = memchr (start, '\n', end - start)) != NULL)
    {
      *stop = '\0';
      /* What follows the closing line comes from a logout script. */
      if (call->stream->results->state <= WF_RESULTS_OPEN
          && !wf_stream_put (call->stream, start, &cause))
        return blame_server (call->remote, cause, error);
      start = stop + 1;
    }
  g_string_erase (call->pending, 0, start - call->pending->str);
  return call->pending->len <= MAX_PENDING_BYTES
         || wf_device_fail (error, "the answer from %s has no end", call->remote->host);
}

static gboolean
receive (const Call *call, int fd, GError **error)
{
  g_autofree char *chunk = g_malloc (CHUNK_BYTES);

  while (wf_progress_check (call->stream != NULL ? call->stream->progress : NULL, error))
    {
      struct pollfd wait = { fd, POLLIN };
      gssize length;

      if (poll (&wait, 1, POLL_MS) <= 0)
        continue;
      length = read (fd, chunk, CHUNK_BYTES);
      if (length == 0 || (length < 0 && errno != EINTR))
        return TRUE;
      g_string_append_len (call->pending, chunk, MAX (length, 0));
      if (!pass_lines (call, error))
        return FALSE;
    }
  return FALSE;
}

/* A file rather than a pipe, so that nothing blocks when ssh does not read it. */
static FILE *
open_input (const GString *input, GError **error)
{
  FILE *file = tmpfile ();

  if (file != NULL && fwrite (input->str, 1, input->len, file) == input->len && fflush (file) == 0
      && fseek (file, 0, SEEK_SET) == 0)
    return file;
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write a temporary file: %s",
               g_strerror (errno));
  g_clear_pointer (&file, fclose);
  return NULL;
}

/* When ssh is ended early, the server's warpfit ends with the next line that it cannot write. */
static gboolean
call_ssh (Call *call, WfSshTask task, const GString *input, GError **error)
{
  g_auto (GStrv) argv = wf_ssh_dup_argv (call->remote->host, call->remote->program, task, error);
  FILE *file = argv != NULL ? open_input (input, error) : NULL;
  g_autoptr (GError) cause = NULL;
  int output, status = 0;
  gboolean received;
  GPid pid;

  if (file == NULL)
    return FALSE;
  g_spawn_async_with_pipes_and_fds (
      NULL, (const char *const *)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
      NULL, fileno (file), -1, -1, NULL, NULL, 0, &pid, NULL, &output, NULL, &cause);
  fclose (file);
  if (cause != NULL)
    return wf_device_fail (error, "--host needs the ssh program: %s", cause->message);

  received = receive (call, output, error);
  if (!received)
    kill (pid, SIGKILL);
  close (output);
  while (waitpid (pid, &status, 0) < 0 && errno == EINTR)
    continue;
  call->status = WIFEXITED (status) ? WEXITSTATUS (status) : -1;
  return received;
}

gboolean
wf_remote_run (const WfRemote *self, const WfRequest *request, const WfCatalog *catalog,
               WfStream *stream, GError **error)
{
  g_autoptr (GString) input = wf_request_write (request, catalog);
  g_autoptr (GString) pending = g_string_new (NULL);
  Call call = { self, stream, pending };
  const gboolean received = call_ssh (&call, WF_SSH_VALIDATE, input, error);

  if (received && stream->results->state == WF_RESULTS_COMPLETE)
    return TRUE;

  /* Ctrl+C reaches ssh as well, which is then no fault of the connection. */
  if (!wf_progress_check (stream->progress, received ? error : NULL))
    {
      wf_stream_close (stream, NULL, NULL, NULL);
      return FALSE;
    }
  return received && wf_ssh_explain (self->host, self->program, call.status, error);
}

GArray *
wf_remote_list (const WfRemote *self, GError **error)
{
  g_autoptr (GString) input = g_string_new (NULL);
  g_autoptr (GString) answer = g_string_new (NULL);
  Call call = { self, NULL, answer };
  GError *cause = NULL;
  GArray *devices;

  if (!call_ssh (&call, WF_SSH_LIST_DEVICES, input, error)
      || (call.status != 0 && !wf_ssh_explain (self->host, self->program, call.status, error)))
    return NULL;
  devices = wf_devices_read (answer->str, answer->len, &cause);
  if (devices == NULL)
    blame_server (self, cause, error);
  return devices;
}
