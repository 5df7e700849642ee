/* The library that the driver loads into a traced program. It must leave that program as it is: it
 * prints nothing, handles no signal, keeps no descriptor, and needs only libc. */

#include "inject/wf-activity.h"
#include "inject/wf-callbacks.h"
#include "inject/wf-cupti.h"
#include "inject/wf-offers.h"
#include "inject/wf-outbox.h"
#include "inject/wf-timed-waits.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define ROUND_MS 100

/* At exit: how long kernels that still run are waited for, and how long all the rest may take. */
#define UNFINISHED_MS 1000
#define UNFINISHED_POLL_MS 2
#define EXIT_MS 10000

/* How long a launch waits for the records of the kernels before it to be sent. */
#define HURRY_MS 200

static sem_t has_work, has_sent, has_finished;
static atomic_bool is_exiting;

static bool
wait_for (sem_t *semaphore, long ms)
{
  struct timespec deadline;
  int result;

  clock_gettime (CLOCK_MONOTONIC, &deadline);
  ms += deadline.tv_nsec / 1000000;
  deadline = (struct timespec){ deadline.tv_sec + ms / 1000, ms % 1000 * 1000000 };
  do
    result = sem_clockwait (semaphore, CLOCK_MONOTONIC, &deadline);
  while (result != 0 && errno == EINTR);
  return result == 0;
}

static int64_t
count_unrecorded (void)
{
  const int64_t n = wf_callbacks_count () - wf_activity_count ();

  return n > 0 ? n : 0;
}

/* Reports how many launches still wait for their records, so that Warpfit knows what is missing if
 * the program dies now. */
static void
tell_backlog (int64_t n_launches)
{
  static int64_t n_told;

  if (n_launches != n_told)
    wf_outbox_tell (WF_FRAME_BACKLOG, n_launches - n_told, NULL);
  n_told = n_launches;
}

static void
finish (void)
{
  wf_callbacks_finish ();
  for (int ms = 0; ms < UNFINISHED_MS && (wf_activity_collect () || count_unrecorded () > 0);
       ms += UNFINISHED_POLL_MS)
    usleep (UNFINISHED_POLL_MS * 1000);
  wf_activity_finish ();
  if (count_unrecorded () > 0)
    wf_outbox_tell (WF_FRAME_DROPPED, count_unrecorded (), NULL);
  tell_backlog (0);
  wf_outbox_send ();
  if (wf_callbacks_saw_launch ())
    wf_outbox_tell (WF_FRAME_ENDED, 0, NULL);
}

static void *
run_courier (void *unused)
{
  while (!is_exiting)
    {
      const bool is_awaited = wait_for (&has_work, ROUND_MS);

      wf_outbox_check_reader ();
      /* A record in a buffer that CUPTI still holds takes two passes. */
      if (wf_activity_collect () && is_awaited)
        wf_activity_collect ();
      tell_backlog (count_unrecorded ());
      wf_outbox_send ();
      if (is_awaited)
        sem_post (&has_sent);
    }
  finish ();
  sem_post (&has_finished);
  return NULL;
}

/* CUPTI is not flushed from inside its own callback, so this too is left to our thread. */
static void
send_records (void)
{
  while (sem_trywait (&has_sent) == 0)
    continue;
  sem_post (&has_work);
  wait_for (&has_sent, HURRY_MS);
}

/* The last records are sent by our own thread, and this only waits for it, with a time limit. A
 * signal handler may call exit() while CUPTI holds its locks, and calling CUPTI from here would
 * then hang the program. */
static void
on_program_exit (void)
{
  if (!wf_outbox_is_ours ())
    return;
  is_exiting = true;
  sem_post (&has_work);
  wait_for (&has_finished, EXIT_MS);
}

/* Starts the thread that sends the records. It blocks all signals, so that they still go to the
 * program's own threads. */
static void
start_courier (void)
{
  sigset_t all, before;
  pthread_t thread;

  sem_init (&has_work, 0, 0);
  sem_init (&has_sent, 0, 0);
  sem_init (&has_finished, 0, 0);
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  if (pthread_create (&thread, NULL, run_courier, NULL) == 0)
    {
      pthread_setname_np (thread, "warpfit");
      pthread_detach (thread);
      atexit (on_program_exit);
    }
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

static void
attach (void)
{
  if (!wf_outbox_open ())
    return;
  wf_outbox_tell (WF_FRAME_ATTACHED, 0, NULL);
  wf_offers_open (send_records);
  if (wf_cupti_load () && wf_callbacks_start () && wf_activity_start ())
    start_courier ();
}

__attribute__ ((visibility ("default"))) int InitializeInjection (void);

/* The driver calls this as CUDA starts. It always reports success, so that the program runs even if
 * it cannot be traced. */
int
InitializeInjection (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  const int saved_errno = errno;

  pthread_once (&once, attach);
  errno = saved_errno;
  return 1;
}
