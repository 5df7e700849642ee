#pragma once

#include "inject/wf-launch-calls.h"

/* Keeps a copy of each executable graph of the program, as the driver does not show what one holds.
 * A graph is forgotten once it is changed in a way that is not followed here. */

/* The calls that are watched, by what they do to an executable graph. */
typedef enum
{
  WF_GRAPH_READ,
  WF_GRAPH_INSTANTIATE,
  WF_GRAPH_UPDATE,
  WF_GRAPH_SET_KERNEL,
  WF_GRAPH_OTHER,
} WfGraphCall;

typedef struct
{
  CUgraphNode node;
  const char *name; /* NULL unless it is a kernel. */
  WfLaunchArguments launch;
} WfGraphNode;

/* Its nodes are in an order in which they can run one after the other. */
typedef struct
{
  CUgraph copy;
  WfGraphNode *nodes;
  size_t n_nodes;
} WfGraph;

/* Call this after such a @call has succeeded. For WF_GRAPH_OTHER, call it before, because another
 * thread may be given the handle of a destroyed graph at once. */
void wf_graphs_follow (WfGraphCall kind, const CUpti_CallbackData *call);

void wf_graphs_forget_context (CUcontext context);

/* What @exec holds, until it is next changed; NULL if that is not known. */
const WfGraph *wf_graphs_find (CUgraphExec exec);

/* An executable graph of the nodes from @first up to @end, or NULL. */
CUgraphExec wf_graph_instantiate_part (const WfGraph *self, size_t first, size_t end);
