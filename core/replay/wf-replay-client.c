#include "replay/wf-replay-client.h"

#include "base/wf-process.h"
#include "toolchain/wf-compiler.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/* A kernel that records its footprint is far slower, and the driver has to compile it. */
#define RECORDING_US 10000000
#define RECORDING_FACTOR 2000

#define POLL_MS 50

/* How often to start a replayer whose capture's addresses are taken. Each new process has its
 * libraries at other addresses, so a retry may succeed. */
#define MAX_STARTS 6

typedef struct
{
  WfReplayRequest request;
  gint64 limit_us;
} Preparation;

struct WfReplayClient
{
  GStrv command;
  gint64 deadline_us;
  WfProgress *progress;
  GArray *preparations;
  gboolean has_stopped;

  /* These are valid while a replayer runs. The thread waits for it to exit. */
  GThread *thread;
  int fd, its_fd;
  WfProgress life;
};

WfReplayClient *
wf_replay_client_new (const char *const *command, gint64 deadline_us, WfProgress *progress)
{
  const WfReplayClient client = { g_strdupv ((GStrv)command), deadline_us, progress,
                                  g_array_new (FALSE, FALSE, sizeof (Preparation)) };

  return g_memdup2 (&client, sizeof client);
}

/* The replayer gets its own process group, so that Ctrl+C reaches only the tuner. What the kernel
 * prints is dropped. */
static gpointer
run_process (gpointer data)
{
  const WfReplayClient *self = data;
  WfProcess process
      = { (const char *const *)self->command, .input_fd = self->its_fd, .has_own_group = TRUE };
  g_auto (WfProcessOutcome) outcome = { 0 };

  wf_process_run (&process, &self->life, &outcome, NULL);
  close (self->its_fd);
  return NULL;
}

static gboolean
start_process (WfReplayClient *self)
{
  int fds[2];

  if (socketpair (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, fds) != 0)
    return FALSE;
  self->fd = fds[0];
  self->its_fd = fds[1];
  self->life = (WfProgress){ 0 };
  self->thread = g_thread_new ("replay", run_process, self);
  return TRUE;
}

/* Only a busy replayer is killed. An idle one exits when its socket closes, which is quicker. */
static void
end_process (WfReplayClient *self, gboolean is_busy)
{
  if (self->thread == NULL)
    return;
  close (self->fd);
  if (is_busy)
    wf_progress_cancel (&self->life);
  g_thread_join (g_steal_pointer (&self->thread));
}

void
wf_replay_client_disconnect (WfReplayClient *self)
{
  end_process (self, FALSE);
}

void
wf_replay_client_free (WfReplayClient *self)
{
  end_process (self, FALSE);
  g_strfreev (self->command);
  g_array_unref (self->preparations);
  g_free (self);
}

static gboolean
must_stop (WfReplayClient *self)
{
  self->has_stopped
      |= g_get_monotonic_time () >= self->deadline_us || !wf_progress_check (self->progress, NULL);
  return self->has_stopped;
}

static WfReplayReply
exchange (WfReplayClient *self, const WfReplayRequest *request, gint64 limit_us)
{
  const WfReplayReply lost = { WF_VARIANT_FAULTED, "the replaying process ended", .is_last = TRUE };
  const gint64 end_us = g_get_monotonic_time () + limit_us;
  WfReplayReply reply;

  if (self->thread == NULL && !start_process (self))
    return lost;
  send (self->fd, request, sizeof *request, MSG_NOSIGNAL);
  while (poll (&(struct pollfd){ self->fd, POLLIN }, 1, POLL_MS) <= 0)
    if (must_stop (self) || g_get_monotonic_time () >= end_us)
      {
        end_process (self, TRUE);
        return (WfReplayReply){ WF_VARIANT_TIMED_OUT, "it did not finish", .is_last = TRUE };
      }
  if (recv (self->fd, &reply, sizeof reply, 0) != sizeof reply)
    reply = lost;
  if (reply.is_last)
    end_process (self, FALSE);
  return reply;
}

static WfReplayReply
exchange_with_retries (WfReplayClient *self, const WfReplayRequest *request, gint64 limit_us)
{
  WfReplayReply reply = exchange (self, request, limit_us);

  for (int i = 1; i < MAX_STARTS && reply.may_retry; i++)
    reply = exchange (self, request, limit_us);
  return reply;
}

static void
prepare_again (WfReplayClient *self)
{
  for (guint i = 0; i < self->preparations->len && !self->has_stopped; i++)
    {
      const Preparation *step = &g_array_index (self->preparations, Preparation, i);
      const WfReplayReply reply = exchange_with_retries (self, &step->request, step->limit_us);

      self->has_stopped |= !wf_variant_result_passes (reply.result);
    }
}

WfReplayReply
wf_replay_client_send (WfReplayClient *self, const WfReplayRequest *request, gint64 limit_us)
{
  WfReplayReply reply;

  if (!must_stop (self) && self->thread == NULL)
    prepare_again (self);
  if (self->has_stopped)
    return (WfReplayReply){ WF_VARIANT_TIMED_OUT };
  reply = exchange_with_retries (self, request, limit_us);
  if (request->kind <= WF_REPLAY_RECORD && wf_variant_result_passes (reply.result))
    g_array_append_vals (self->preparations, &(Preparation){ *request, limit_us }, 1);
  return reply;
}

static WfReplayReply
send_code (WfReplayClient *self, const WfReplayRequest *request, const char *code, gsize length,
           gint64 limit_us)
{
  return g_file_set_contents_full (request->path, code, (gssize)length, G_FILE_SET_CONTENTS_NONE,
                                   0600, NULL)
             ? wf_replay_client_send (self, request, limit_us)
             : (WfReplayReply){ WF_VARIANT_NOT_BUILT };
}

WfReplayReply
wf_replay_client_send_ptx (WfReplayClient *self, WfReplayRequest request, const WfLaunch *launch,
                           const char *ptx, const char *folder, gint64 limit_us)
{
  const char *const entries[] = { launch->build.name, NULL };
  const char *stem = request.kind == WF_REPLAY_METER ? "meter" : "footprint";
  WfCompileCommand command = { "instrumented.ptx", NULL, { request.cc }, ptx, entries };
  g_auto (WfCompiled) compiled = { 0 };
  WfReplayReply reply;

  g_snprintf (request.path, sizeof request.path, "%s/%s.ptx", folder, stem);
  reply = send_code (self, &request, ptx, strlen (ptx), limit_us);
  if (launch->build.arch != NULL)
    wf_code_parse (launch->build.arch, &command.target);
  if (reply.result != WF_VARIANT_NOT_BUILT
      || !wf_compile (&command, self->progress, &compiled, NULL))
    return reply;
  g_snprintf (request.path, sizeof request.path, "%s/%s.cubin", folder, stem);
  return send_code (self, &request, g_bytes_get_data (compiled.code, NULL),
                    g_bytes_get_size (compiled.code), limit_us);
}

gint64
wf_replay_get_recording_limit_us (gint64 launch_ns, guint64 memory_bytes)
{
  return RECORDING_US
         + RECORDING_FACTOR * (CLAMP (launch_ns, 0, G_MAXINT64 / RECORDING_FACTOR) / 1000)
         + 2 * (gint64)(memory_bytes / WF_REPLAY_BYTES_PER_US);
}

gboolean
wf_replay_client_has_stopped (const WfReplayClient *self)
{
  return self->has_stopped;
}
