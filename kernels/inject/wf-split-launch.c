/* A callback cannot cancel the program's call, so it hands the driver a stand-in: a graph that only
 * records an event. CUPTI does not promise that a changed argument is heeded. So the parts run only
 * if that event was recorded, and otherwise the program's own graph has run. Whatever may fail is
 * done before the exchange. */

#include "inject/wf-split-launch.h"

#include "inject/wf-activity.h"
#include "inject/wf-pause.h"
#include "inject/wf-snapshot.h"

static size_t
count_parts (const WfSplitLaunch *self)
{
  return 2 * self->n_captures + 1;
}

static bool
make_parts (WfSplitLaunch *self)
{
  for (size_t i = 0, first = 0; i < count_parts (self); i++)
    {
      const size_t end
          = i + 1 < count_parts (self) ? self->captures[i / 2].node + i % 2 : self->graph->n_nodes;

      self->parts[i] = first < end ? wf_graph_instantiate_part (self->graph, first, end) : NULL;
      if (first < end && self->parts[i] == NULL)
        return false;
      first = end;
    }
  return true;
}

/* An event that was never recorded has no time, not even one that is yet to come. */
static bool
is_recorded (CUevent event)
{
  float ms;

  return wf_cupti.cuEventElapsedTime (&ms, event, event) != CUDA_ERROR_INVALID_HANDLE;
}

static bool
make_stand_in (WfSplitLaunch *self)
{
  CUgraphNode node;
  CUgraph graph;
  bool is_made;

  if (wf_cupti.cuEventCreate (&self->event, CU_EVENT_DEFAULT) != CUDA_SUCCESS
      || wf_cupti.cuGraphCreate (&graph, 0) != CUDA_SUCCESS)
    return false;
  is_made = wf_cupti.cuGraphAddEventRecordNode (&node, graph, NULL, 0, self->event) == CUDA_SUCCESS
            && wf_cupti.cuGraphInstantiateWithFlags (&self->stand_in, graph, 0) == CUDA_SUCCESS;
  wf_cupti.cuGraphDestroy (graph);
  return is_made && !is_recorded (self->event);
}

/* The captures that were not begun end with that @state. */
static void
finish (const WfSplitLaunch *self, WfCaptureState state)
{
  for (size_t i = 0; i < count_parts (self); i++)
    if (self->parts[i] != NULL)
      wf_cupti.cuGraphExecDestroy (self->parts[i]);
  if (self->stand_in != NULL)
    wf_cupti.cuGraphExecDestroy (self->stand_in);
  if (self->event != NULL)
    wf_cupti.cuEventDestroy_v2 (self->event);
  for (size_t i = 0; i < self->n_captures; i++)
    if (self->captures[i].request->state == WF_CAPTURE_REQUESTED)
      self->captures[i].request->state = state;
}

static CUstream
get_stream (const CUpti_CallbackData *call)
{
  return wf_call_resolve_stream (call,
                                 ((const cuGraphLaunch_params *)call->functionParams)->hStream);
}

/* The launches of one graph wait for each other, even in different streams. The parts are other
 * graphs, so this wait comes before them and after them. */
static bool
wait_for_gpu (const WfSplitLaunch *self, const CUpti_CallbackData *call)
{
  return wf_pause_wait_for_gpu (call->context, get_stream (call),
                                self->captures->request->patience_ns)
         == CUDA_SUCCESS;
}

bool
wf_split_launch_begin (WfSplitLaunch *self, const CUpti_CallbackData *call)
{
  if (!wait_for_gpu (self, call))
    finish (self, WF_CAPTURE_STALLED);
  else if (!make_parts (self) || !make_stand_in (self))
    finish (self, WF_CAPTURE_WHOLE_GRAPH);
  else
    {
      ((cuGraphLaunch_params *)call->functionParams)->hGraph = self->stand_in;
      wf_pause_enter_blocking (self->captures->request->patience_ns);
      return true;
    }
  return false;
}

/* The captures of one launch were granted the same room on the disk, so @used_bytes counts what the
 * earlier ones took. Returns false if the GPU is stalled. */
static bool
capture (const WfSplitLaunch *self, size_t index, const CUpti_CallbackData *call,
         int64_t *used_bytes, CUresult *out_result)
{
  const WfNodeCapture *wanted = &self->captures[index];
  WfLaunchArguments launch = self->graph->nodes[wanted->node].launch;
  CUgraphExec part = self->parts[2 * index + 1];
  WfSnapshot *snapshot;
  uint32_t graph_id = 0;

  launch.stream = get_stream (call);
  wanted->request->max_disk_bytes -= *used_bytes;
  wf_cupti.cuptiGetGraphExecId (part, &graph_id);
  wf_activity_mark_graph (graph_id, wanted->number);
  snapshot
      = wf_snapshot_begin (wanted->request, self->folder, wanted->number, call->context, &launch);
  *out_result = wf_cupti.cuGraphLaunch (part, launch.stream);
  if (snapshot != NULL)
    wf_snapshot_end (snapshot, *out_result);
  *used_bytes += wanted->request->disk_bytes;
  return wanted->request->state != WF_CAPTURE_STALLED;
}

static CUresult
run_parts (const WfSplitLaunch *self, const CUpti_CallbackData *call)
{
  CUresult result = CUDA_SUCCESS;
  int64_t used_bytes = 0;
  bool may_wait = true;

  for (size_t i = 0; i < count_parts (self) && result == CUDA_SUCCESS; i++)
    if (i % 2 == 1 && may_wait)
      may_wait = capture (self, i / 2, call, &used_bytes, &result);
    else if (self->parts[i] != NULL)
      {
        wf_pause_enter_blocking (self->captures->request->patience_ns);
        result = wf_cupti.cuGraphLaunch (self->parts[i], get_stream (call));
        may_wait &= wf_pause_leave_blocking ();
      }
  if (may_wait)
    wait_for_gpu (self, call);
  return result;
}

/* A part fails to launch only where the whole would have, so the program gets its error. */
void
wf_split_launch_end (WfSplitLaunch *self, const CUpti_CallbackData *call)
{
  CUresult *result = call->functionReturnValue;
  const bool was_exchanged = *result == CUDA_SUCCESS && is_recorded (self->event);

  wf_pause_leave_blocking ();
  if (was_exchanged)
    *result = run_parts (self, call);
  finish (self, was_exchanged ? WF_CAPTURE_STALLED : WF_CAPTURE_WHOLE_GRAPH);
}
