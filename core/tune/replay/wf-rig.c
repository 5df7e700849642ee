#include "tune/replay/wf-rig.h"

#include "base/wf-process.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define POLL_MS 50

/* How often to start a replayer whose capture's addresses are taken. Each new process has its
 * libraries at other addresses, so a retry may succeed. */
#define MAX_STARTS 6

typedef struct
{
  WfOrder order;
  gint64 limit_us;
} Preparation;

struct WfRig
{
  GStrv command;
  gint64 deadline_us;
  const WfProgress *progress;
  GArray *preparations;
  gboolean has_stopped;

  /* These are valid while a replayer runs. The thread waits for it to exit. */
  GThread *thread;
  int fd, its_fd;
  WfProgress life;
};

WfRig *
wf_rig_new (const char *const *command, gint64 deadline_us, const WfProgress *progress)
{
  const WfRig rig = { g_strdupv ((GStrv)command), deadline_us, progress,
                      g_array_new (FALSE, FALSE, sizeof (Preparation)) };

  return g_memdup2 (&rig, sizeof rig);
}

/* The replayer gets its own process group, so that Ctrl+C reaches only the tuner. What the kernel
 * prints is dropped. */
static gpointer
run_process (gpointer data)
{
  const WfRig *self = data;
  WfProcess process
      = { (const char *const *)self->command, .input_fd = self->its_fd, .has_own_group = TRUE };
  g_auto (WfProcessOutcome) outcome = { 0 };

  wf_process_run (&process, &self->life, &outcome, NULL);
  close (self->its_fd);
  return NULL;
}

static gboolean
start_process (WfRig *self)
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
end_process (WfRig *self, gboolean is_busy)
{
  if (self->thread == NULL)
    return;
  close (self->fd);
  if (is_busy)
    wf_progress_cancel (&self->life);
  g_thread_join (g_steal_pointer (&self->thread));
}

void
wf_rig_rest (WfRig *self)
{
  end_process (self, FALSE);
}

void
wf_rig_free (WfRig *self)
{
  end_process (self, FALSE);
  g_strfreev (self->command);
  g_array_unref (self->preparations);
  g_free (self);
}

static gboolean
must_stop (WfRig *self)
{
  self->has_stopped
      |= g_get_monotonic_time () >= self->deadline_us || !wf_progress_check (self->progress, NULL);
  return self->has_stopped;
}

static WfAnswer
exchange (WfRig *self, const WfOrder *order, gint64 limit_us)
{
  const WfAnswer lost = { WF_VARIANT_FAULTED, "the replaying process ended", .is_last = TRUE };
  const gint64 end_us = g_get_monotonic_time () + limit_us;
  WfAnswer answer;

  if (self->thread == NULL && !start_process (self))
    return lost;
  send (self->fd, order, sizeof *order, MSG_NOSIGNAL);
  while (poll (&(struct pollfd){ self->fd, POLLIN }, 1, POLL_MS) <= 0)
    if (must_stop (self) || g_get_monotonic_time () >= end_us)
      {
        end_process (self, TRUE);
        return (WfAnswer){ WF_VARIANT_TIMED_OUT, "it did not finish", .is_last = TRUE };
      }
  if (recv (self->fd, &answer, sizeof answer, 0) != sizeof answer)
    answer = lost;
  if (answer.is_last)
    end_process (self, FALSE);
  return answer;
}

static WfAnswer
exchange_with_retries (WfRig *self, const WfOrder *order, gint64 limit_us)
{
  WfAnswer answer = exchange (self, order, limit_us);

  for (int i = 1; i < MAX_STARTS && answer.may_retry; i++)
    answer = exchange (self, order, limit_us);
  return answer;
}

static void
prepare_again (WfRig *self)
{
  for (guint i = 0; i < self->preparations->len && !self->has_stopped; i++)
    {
      const Preparation *step = &g_array_index (self->preparations, Preparation, i);
      const WfAnswer answer = exchange_with_retries (self, &step->order, step->limit_us);

      self->has_stopped |= !wf_variant_result_passes (answer.result);
    }
}

WfAnswer
wf_rig_ask (WfRig *self, const WfOrder *order, gint64 limit_us)
{
  WfAnswer answer;

  if (!must_stop (self) && self->thread == NULL)
    prepare_again (self);
  if (self->has_stopped)
    return (WfAnswer){ WF_VARIANT_TIMED_OUT };
  answer = exchange_with_retries (self, order, limit_us);
  if (order->kind <= WF_ORDER_RECORD && wf_variant_result_passes (answer.result))
    g_array_append_vals (self->preparations, &(Preparation){ *order, limit_us }, 1);
  return answer;
}

gboolean
wf_rig_has_stopped (const WfRig *self)
{
  return self->has_stopped;
}
