#include "inject/wf-offers.h"

#include "inject/wf-activity.h"
#include "inject/wf-callers.h"
#include "inject/wf-outbox.h"
#include "inject/wf-pause.h"
#include "inject/wf-snapshot.h"
#include "inject/wf-split-launch.h"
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
static _Thread_local WfSplitLaunch *split_launch;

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

static bool
begin_pause (const CUpti_CallbackData *call, CUstream stream)
{
  const int64_t start_ns = wf_get_time_ns ();

  if (!wf_outbox_is_ours () || !wf_outbox_check_reader ())
    return false;
  if (!wf_pause_begin ())
    {
      rest (start_ns);
      return false;
    }
  /* Another thread may have begun a stream capture before the pause. */
  if (wf_stream_captures_exist ())
    {
      wf_pause_end ();
      return false;
    }
  wf_pause_wait_for_gpu (call->context, stream, CATCH_UP_NS);
  send_records ();
  return true;
}

void
wf_offers_begin_launch (WfLaunchCall kind, const CUpti_CallbackData *call)
{
  WfLaunchArguments launch = { 0 };
  uint32_t number;

  if (board == NULL || call->symbolName == NULL)
    return;
  wf_callers_note_launch (call->symbolName);
  wf_launch_call_read (kind, call, &launch);
  if (wf_stream_captures_exist () || !is_due (call->symbolName, &launch.setup)
      || !begin_pause (call, launch.stream))
    return;
  wf_pause_enter_blocking (LOADING_NS);
  wf_launch_call_read_function (&launch);
  number = wf_pause_leave_blocking () && launch.function != NULL
               ? ask (call->symbolName, &launch.setup)
               : 0;
  if (number != 0)
    {
      wf_activity_mark (call->correlationId, number);
      snapshot
          = wf_snapshot_begin (&board->requests[number], folder, number, call->context, &launch);
    }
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

void
wf_offers_follow_graph (WfGraphCall kind, const CUpti_CallbackData *call)
{
  if (board != NULL && wf_outbox_is_ours ())
    wf_graphs_follow (kind, call);
}

/* Offers each kernel of the graph that is due, and returns whether that took a pause. */
static bool
offer_nodes (WfSplitLaunch *split, const CUpti_CallbackData *call, CUstream stream)
{
  bool is_paused = false;

  for (size_t i = 0; i < split->graph->n_nodes && split->n_captures < WF_MAX_SPLIT_CAPTURES; i++)
    {
      const WfGraphNode *node = &split->graph->nodes[i];
      uint32_t number;

      if (node->name == NULL || !is_due (node->name, &node->launch.setup))
        continue;
      if (!is_paused && !begin_pause (call, stream))
        break;
      is_paused = true;
      number = ask (node->name, &node->launch.setup);
      if (number != 0)
        split->captures[split->n_captures++]
            = (WfNodeCapture){ i, number, &board->requests[number] };
    }
  return is_paused;
}

void
wf_offers_begin_graph (const CUpti_CallbackData *call)
{
  static _Thread_local WfSplitLaunch split;
  const cuGraphLaunch_params *arguments = call->functionParams;

  if (board == NULL || wf_stream_captures_exist () || !wf_outbox_is_ours ())
    return;
  split = (WfSplitLaunch){ wf_graphs_find (arguments->hGraph), folder };
  if (split.graph == NULL
      || !offer_nodes (&split, call, wf_call_resolve_stream (call, arguments->hStream)))
    return;
  if (split.n_captures > 0 && wf_split_launch_begin (&split, call))
    split_launch = &split;
  else
    wf_pause_end ();
}

void
wf_offers_end_graph (const CUpti_CallbackData *call)
{
  if (split_launch == NULL)
    return;
  wf_split_launch_end (split_launch, call);
  split_launch = NULL;
  send_records ();
  wf_pause_end ();
}
