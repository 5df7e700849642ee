#include "inject/wf-offers.h"

#include "inject/wf-activity.h"
#include "inject/wf-callers.h"
#include "inject/wf-outbox.h"
#include "inject/wf-pause.h"
#include "inject/wf-snapshot.h"
#include "inject/wf-stream-captures.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A program can queue its whole work before any of it has run. So before an offer the GPU gets this
 * long to catch up, and Warpfit then knows the times of the earlier launches. */
#define CATCH_UP_NS 50000000

#define LOADING_NS 5000000000
#define ANSWER_NS 10000000000
#define ANSWER_POLL_US 100

/* After an offer that could not be made or was not answered, none is tried for this many times as
 * long as it took. */
#define REST_FACTOR 10

static char folder[PATH_MAX - NAME_MAX];
static WfBoard *board;
static void (*send_records) (void);
static _Atomic int64_t resting_until_ns;
static _Thread_local WfSnapshot *snapshot;

void
wf_offers_open (void (*send) (void))
{
  const char *given = getenv (WF_BOARD_VARIABLE);
  char path[PATH_MAX];
  WfBoard *mapped;
  int fd;

  if (given == NULL || strlen (given) >= sizeof folder)
    return;
  snprintf (folder, sizeof folder, "%s", given);
  snprintf (path, sizeof path, "%s/" WF_BOARD_FILE, folder);
  fd = open (path, O_RDWR | O_CLOEXEC);
  if (fd < 0)
    return;
  mapped = mmap (NULL, sizeof *mapped, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  close (fd);
  board = mapped != MAP_FAILED ? mapped : NULL;
  send_records = send;
  wf_pause_init (board);
}

static bool
is_due (const char *name, const WfSpoolSetup *setup)
{
  const uint64_t kernel = wf_hash_name (name);
  const uint64_t configuration = wf_board_hash_configuration (kernel, setup);

  return board->kernel_countdowns[kernel % WF_BOARD_COUNTDOWNS]-- <= 0
         && board->countdowns[configuration % WF_BOARD_COUNTDOWNS]-- <= 0
         && wf_get_time_ns () >= resting_until_ns;
}

static void
rest (int64_t since_ns)
{
  const int64_t now_ns = wf_get_time_ns ();

  resting_until_ns = now_ns + REST_FACTOR * (now_ns - since_ns);
}

/* Returns the number of the capture that Warpfit wants, or 0. */
static uint32_t
ask (const char *name, const WfSpoolSetup *setup)
{
  const int64_t start_ns = wf_get_time_ns ();
  const uint32_t ticket = ++board->n_offers;
  WfOffer *offer = &board->offers[ticket % WF_BOARD_OFFERS];

  offer->setup = *setup;
  snprintf (offer->name, sizeof offer->name, "%s", name);
  offer->asked = ticket;
  while (offer->answered != ticket)
    if (wf_get_time_ns () - start_ns < ANSWER_NS && wf_outbox_check_reader ())
      usleep (ANSWER_POLL_US);
    else
      {
        rest (start_ns);
        return 0;
      }
  return offer->capture <= WF_BOARD_CAPTURES ? offer->capture : 0;
}

static void
offer (const CUpti_CallbackData *call, WfLaunchArguments *launch)
{
  char path[PATH_MAX];
  uint32_t number;

  wf_pause_wait_for_gpu (call->context, launch->stream, CATCH_UP_NS);
  send_records ();
  wf_pause_enter_blocking (LOADING_NS);
  wf_launch_call_read_function (launch);
  number = wf_pause_leave_blocking () && launch->function != NULL
               ? ask (call->symbolName, &launch->setup)
               : 0;
  if (number == 0)
    return;
  wf_activity_mark (call->correlationId, number);
  snprintf (path, sizeof path, "%s/%u", folder, number);
  snapshot = wf_snapshot_begin (&board->requests[number], path, call->context, launch);
}

void
wf_offers_begin_launch (WfLaunchCall kind, const CUpti_CallbackData *call)
{
  WfLaunchArguments launch = { 0 };
  int64_t start_ns;

  if (board == NULL || call->symbolName == NULL || snapshot != NULL)
    return;
  wf_callers_note_launch (call->symbolName);
  wf_launch_call_read (kind, call, &launch);
  if (wf_stream_captures_exist () || !is_due (call->symbolName, &launch.setup)
      || !wf_outbox_is_ours () || !wf_outbox_check_reader ())
    return;
  start_ns = wf_get_time_ns ();
  if (!wf_pause_begin ())
    {
      rest (start_ns);
      return;
    }
  /* Another thread may have begun a stream capture before the pause. */
  if (!wf_stream_captures_exist ())
    offer (call, &launch);
  if (snapshot == NULL)
    wf_pause_end ();
}

void
wf_offers_end_launch (int error)
{
  if (board == NULL || snapshot == NULL)
    return;
  if (wf_snapshot_end (snapshot, error))
    send_records ();
  snapshot = NULL;
  wf_pause_end ();
}
