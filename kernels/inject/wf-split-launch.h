#pragma once

#include "capture/wf-board-format.h"
#include "inject/wf-graphs.h"

/* Runs one launch of a graph in parts, so that some of its kernels run alone and can be captured.
 * Each node still runs once, and after all that it depends on. This takes place during a pause of
 * wf-pause.h. */

#define WF_MAX_SPLIT_CAPTURES 16

typedef struct
{
  size_t node; /* Its index in the graph. */
  uint32_t number;
  WfCaptureRequest *request;
} WfNodeCapture;

typedef struct
{
  const WfGraph *graph;
  const char *folder;                            /* That of the board. */
  WfNodeCapture captures[WF_MAX_SPLIT_CAPTURES]; /* In the order of their nodes. */
  size_t n_captures;

  /* Private. The odd parts are the captured kernels, and an even one is NULL if it is empty. */
  CUgraphExec parts[2 * WF_MAX_SPLIT_CAPTURES + 1], stand_in;
  CUevent event;
} WfSplitLaunch;

/* Call this before the program's @call of cuGraphLaunch(). If it returns false, that call goes on
 * as it is, and the requests say why. */
bool wf_split_launch_begin (WfSplitLaunch *self, const CUpti_CallbackData *call);

/* Otherwise call this after it. */
void wf_split_launch_end (WfSplitLaunch *self, const CUpti_CallbackData *call);
