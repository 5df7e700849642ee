/* The program stays in our process group, so that it keeps the terminal. Ctrl+C and `timeout`
 * signal the whole group and `kill` signals only us, but a handler cannot tell which happened. So
 * an idle `cat`, the sentinel, runs in the group. If a signal kills it, that signal has reached the
 * program too, and is not relayed. */

#include "wf-cli-relay.h"

#include "wf-cli.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long to wait after a signal before checking whether the sentinel has died. */
#define SENTINEL_US 100000

static const int relayed[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 };

static volatile sig_atomic_t is_pending[NSIG], was_interrupted;

static struct
{
  GPid pid;
  int input_fd;
} sentinel;

static void
on_signal (int number)
{
  is_pending[number] = TRUE;
  was_interrupted = was_interrupted || (number != SIGUSR1 && number != SIGUSR2);
}

static void
forbid_core (gpointer unused)
{
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 });
}

static void
start_sentinel (void)
{
  static const char *const argv[] = { "cat", NULL };

  if (!g_spawn_async_with_pipes (
          NULL, (char **)argv, NULL,
          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES
              | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
          forbid_core, NULL, &sentinel.pid, &sentinel.input_fd, NULL, NULL, NULL))
    sentinel.pid = 0;
}

void
wf_relay_start (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (relayed); i++)
    {
      const struct sigaction action = {
        .sa_handler = wf_cli_was_ignoring (relayed[i]) ? SIG_IGN : on_signal,
        .sa_flags = SA_RESTART,
      };

      sigaction (relayed[i], &action, NULL);
    }
  /* If SIGCHLD were inherited as ignored, waitpid() could not give the program's exit status. */
  signal (SIGCHLD, SIG_DFL);
  start_sentinel ();
}

static gboolean
reached_group (void)
{
  g_usleep (SENTINEL_US);
  if (sentinel.pid == 0 || waitpid (sentinel.pid, NULL, WNOHANG) == 0)
    return FALSE;
  close (sentinel.input_fd);
  start_sentinel ();
  return TRUE;
}

void
wf_relay_pass_on (GPid pid)
{
  gboolean has_any = FALSE, has_reached;

  for (gsize i = 0; i < G_N_ELEMENTS (relayed); i++)
    has_any |= is_pending[relayed[i]];
  if (!has_any)
    return;
  has_reached = reached_group ();
  for (gsize i = 0; i < G_N_ELEMENTS (relayed); i++)
    if (is_pending[relayed[i]])
      {
        is_pending[relayed[i]] = FALSE;
        if (!has_reached)
          kill (pid, relayed[i]);
      }
}

gboolean
wf_relay_was_interrupted (void)
{
  return was_interrupted;
}

void
wf_relay_stop (void)
{
  if (sentinel.pid == 0)
    return;
  kill (sentinel.pid, SIGKILL);
  close (sentinel.input_fd);
  waitpid (sentinel.pid, NULL, 0);
  sentinel.pid = 0;
}
