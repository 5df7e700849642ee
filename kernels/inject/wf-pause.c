#include "inject/wf-pause.h"

#include "inject/wf-outbox.h"
#include "inject/wf-timed-waits.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#define LOCK_NS 100000000
#define POLL_US 100

/* A graph with a loop can finish kernels for ever, so even a busy GPU gets only this many times the
 * patience. */
#define BUSY_FACTOR 12

static WfBoard *board;

/* Calls share the lock, and a pause owns it. */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local bool shares_lock, owns_lock;
static _Atomic int64_t blocking_deadline_ns, progress_ns;

static struct
{
  uint64_t start_ns; /* By CUPTI's clock. */
  int64_t charged_until_ns, charged_ns;
} current;

int64_t
wf_get_time_ns (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static struct timespec
get_lock_deadline (void)
{
  const int64_t ns = wf_get_time_ns () + LOCK_NS;

  return (struct timespec){ ns / 1000000000, ns % 1000000000 };
}

void
wf_pause_init (WfBoard *shared)
{
  board = shared;
}

static bool
has_passed (int64_t deadline_ns)
{
  return deadline_ns != 0 && wf_get_time_ns () > deadline_ns;
}

void
wf_pause_enter_call (void)
{
  while (board != NULL && !owns_lock && !shares_lock && wf_outbox_is_ours ()
         && !has_passed (blocking_deadline_ns))
    {
      const struct timespec deadline = get_lock_deadline ();

      shares_lock = pthread_rwlock_clockrdlock (&lock, CLOCK_MONOTONIC, &deadline) == 0;
    }
}

void
wf_pause_leave_call (void)
{
  if (shares_lock)
    pthread_rwlock_unlock (&lock);
  shares_lock = false;
}

bool
wf_pause_begin (void)
{
  const struct timespec deadline = get_lock_deadline ();

  if (pthread_rwlock_clockwrlock (&lock, CLOCK_MONOTONIC, &deadline) != 0)
    return false;
  owns_lock = true;
  wf_cupti.cuptiGetTimestamp (&current.start_ns);
  current.charged_until_ns = wf_get_time_ns ();
  current.charged_ns = 0;
  return true;
}

int64_t
wf_pause_charge (void)
{
  const int64_t ns = wf_get_time_ns () - current.charged_until_ns;

  board->added_ns += ns;
  current.charged_until_ns += ns;
  return current.charged_ns += ns;
}

void
wf_pause_end (void)
{
  WfPause *pause = &board->pauses[board->n_pauses++ % WF_BOARD_PAUSES];
  uint64_t end_ns = 0;

  wf_pause_charge ();
  wf_cupti.cuptiGetTimestamp (&end_ns);
  pause->start_ns = current.start_ns;
  pause->end_ns = end_ns;
  owns_lock = false;
  pthread_rwlock_unlock (&lock);
}

CUresult
wf_pause_wait_for_gpu (CUcontext context, CUstream stream, int64_t patience_ns)
{
  const int64_t start_ns = wf_get_time_ns ();
  CUevent event;
  CUresult result = wf_cupti.cuEventCreate (&event, CU_EVENT_DISABLE_TIMING);

  if (result != CUDA_SUCCESS)
    return result;
  wf_pause_charge ();
  result = wf_cupti.cuCtxRecordEvent != NULL ? wf_cupti.cuCtxRecordEvent (context, event)
                                             : wf_cupti.cuEventRecord (event, stream);
  if (result == CUDA_SUCCESS)
    while ((result = wf_cupti.cuEventQuery (event)) == CUDA_ERROR_NOT_READY
           && !has_passed ((progress_ns > start_ns ? progress_ns : start_ns) + patience_ns)
           && !has_passed (start_ns + BUSY_FACTOR * patience_ns))
      usleep (POLL_US);
  wf_cupti.cuEventDestroy_v2 (event);
  if (result == CUDA_SUCCESS)
    current.charged_until_ns = wf_get_time_ns ();
  return result;
}

void
wf_pause_enter_blocking (int64_t patience_ns)
{
  blocking_deadline_ns = wf_get_time_ns () + patience_ns;
}

bool
wf_pause_leave_blocking (void)
{
  return !has_passed (atomic_exchange (&blocking_deadline_ns, 0));
}

/* A kernel that waited for the paused process was still running when the pause ended. */
uint64_t
wf_pause_note_kernel (uint64_t start_ns, uint64_t end_ns)
{
  uint64_t delay_ns = 0;

  if (board == NULL)
    return 0;
  progress_ns = wf_get_time_ns ();
  for (int i = 0; i < WF_BOARD_PAUSES; i++)
    {
      const uint64_t from_ns = board->pauses[i].start_ns, to_ns = board->pauses[i].end_ns;

      if (start_ns < to_ns && to_ns < end_ns && from_ns < to_ns)
        delay_ns += to_ns - (from_ns > start_ns ? from_ns : start_ns);
    }
  return delay_ns;
}
