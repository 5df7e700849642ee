#include "inject/wf-graphs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* The size of a CUgraphEdgeData, which the headers of CUDA 12.0 lack. */
#define EDGE_DATA_BYTES 8

typedef struct Entry
{
  LIST_ENTRY (Entry) link;
  CUcontext context;
  CUgraphExec exec; /* NULL once its context is gone. */
  WfGraph graph;    /* Its nodes are listed when it is first launched. */
} Entry;

/* The lock guards only the list, because a program may not use one graph in two threads at once. */
static LIST_HEAD (, Entry) entries = LIST_HEAD_INITIALIZER (entries);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static Entry *
find_entry (CUgraphExec exec)
{
  Entry *entry;

  pthread_mutex_lock (&lock);
  for (entry = LIST_FIRST (&entries); entry != NULL && entry->exec != exec;)
    entry = LIST_NEXT (entry, link);
  pthread_mutex_unlock (&lock);
  return exec != NULL ? entry : NULL;
}

static void
forget (Entry *entry)
{
  if (entry == NULL)
    return;
  pthread_mutex_lock (&lock);
  LIST_REMOVE (entry, link);
  pthread_mutex_unlock (&lock);
  wf_cupti.cuGraphDestroy (entry->graph.copy);
  free (entry->graph.nodes);
  free (entry);
}

/* The driver clones no graph with conditional or memory nodes. One that can be launched from the
 * GPU may refer to itself, so it is left alone too. */
static void
remember (CUcontext context, CUgraphExec exec, CUgraph source)
{
  Entry *entry = calloc (1, sizeof *entry);
  cuuint64_t flags = 0;

  if (entry == NULL || wf_cupti.cuGraphExecGetFlags (exec, &flags) != CUDA_SUCCESS
      || (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
      || wf_cupti.cuGraphClone (&entry->graph.copy, source) != CUDA_SUCCESS)
    {
      free (entry);
      return;
    }
  entry->context = context;
  entry->exec = exec;
  pthread_mutex_lock (&lock);
  LIST_INSERT_HEAD (&entries, entry, link);
  pthread_mutex_unlock (&lock);
}

static bool
set_kernel (Entry *entry, const cuGraphExecKernelNodeSetParams_v2_params *change)
{
  CUgraphNode node;

  free (entry->graph.nodes);
  entry->graph.nodes = NULL;
  return wf_cupti.cuGraphNodeFindInClone (&node, change->hNode, entry->graph.copy) == CUDA_SUCCESS
         && wf_cupti.cuGraphKernelNodeSetParams_v2 (node, change->nodeParams) == CUDA_SUCCESS;
}

/* Each kind of instantiation starts with the same two arguments, and so does each kind of update.
 * All the other calls start with the executable graph. */
void
wf_graphs_follow (WfGraphCall kind, const CUpti_CallbackData *call)
{
  const cuGraphInstantiateWithFlags_params *made = call->functionParams;
  const cuGraphExecUpdate_v2_params *update = call->functionParams;
  CUgraphExec exec = kind == WF_GRAPH_INSTANTIATE ? *made->phGraphExec : update->hGraphExec;
  Entry *entry = find_entry (exec);
  const bool was_known = entry != NULL;

  if (kind == WF_GRAPH_READ || wf_cupti.cuCtxRecordEvent == NULL
      || wf_cupti.cuptiGetGraphExecId == NULL
      || (kind == WF_GRAPH_SET_KERNEL && was_known && set_kernel (entry, call->functionParams)))
    return;
  forget (entry);
  if (kind == WF_GRAPH_INSTANTIATE)
    remember (call->context, exec, made->hGraph);
  else if (kind == WF_GRAPH_UPDATE && was_known)
    remember (call->context, exec, update->hGraph);
}

/* The copies are left to the driver, which may not be called while it destroys a context. */
void
wf_graphs_forget_context (CUcontext context)
{
  pthread_mutex_lock (&lock);
  for (Entry *entry = LIST_FIRST (&entries); entry != NULL; entry = LIST_NEXT (entry, link))
    entry->exec = entry->context == context ? NULL : entry->exec;
  pthread_mutex_unlock (&lock);
}

static int
compare_nodes (const void *first, const void *second)
{
  return memcmp (first, second, sizeof (CUgraphNode));
}

static size_t
find_index (const CUgraphNode *sorted, size_t n_nodes, CUgraphNode node)
{
  const CUgraphNode *found = bsearch (&node, sorted, n_nodes, sizeof (CUgraphNode), compare_nodes);

  return found != NULL ? (size_t)(found - sorted) : 0;
}

typedef struct
{
  size_t n_waiting;  /* The nodes before it that are not yet listed. */
  size_t first_edge; /* Of those that leave it. Edges are counted from 1. */
} Vertex;

/* Lists the @sorted nodes in `nodes`, each after all that it depends on. */
static bool
order_nodes (WfGraph *self, const CUgraphNode *sorted, size_t n_edges)
{
  CUgraphNode *from = calloc (2 * n_edges + 1, sizeof (CUgraphNode)), *to = from + n_edges;
  Vertex *vertices = calloc (self->n_nodes, sizeof *vertices);
  size_t *next_edges = calloc (n_edges + 1, sizeof *next_edges), n_listed = 0;
  void *edge_data = calloc (n_edges + 1, EDGE_DATA_BYTES);
  const bool has_edges
      = from != NULL && vertices != NULL && next_edges != NULL && edge_data != NULL
        && (n_edges == 0
            || wf_cupti.cuGraphGetEdges_v2 (self->copy, from, to, edge_data, &n_edges)
                   == CUDA_SUCCESS);

  for (size_t edge = 1; has_edges && edge <= n_edges; edge++)
    {
      Vertex *start = &vertices[find_index (sorted, self->n_nodes, from[edge - 1])];

      next_edges[edge] = start->first_edge;
      start->first_edge = edge;
      vertices[find_index (sorted, self->n_nodes, to[edge - 1])].n_waiting++;
    }
  for (size_t i = 0; has_edges && i < self->n_nodes; i++)
    if (vertices[i].n_waiting == 0)
      self->nodes[n_listed++].node = sorted[i];
  for (size_t i = 0; i < n_listed; i++)
    for (size_t edge = vertices[find_index (sorted, self->n_nodes, self->nodes[i].node)].first_edge;
         edge != 0; edge = next_edges[edge])
      if (--vertices[find_index (sorted, self->n_nodes, to[edge - 1])].n_waiting == 0)
        self->nodes[n_listed++].node = to[edge - 1];
  free (from);
  free (vertices);
  free (next_edges);
  free (edge_data);
  return n_listed == self->n_nodes;
}

static bool
list_nodes (WfGraph *self)
{
  CUgraphNode *sorted = NULL;
  size_t n_edges = 0;
  bool is_listed
      = wf_cupti.cuGraphGetNodes (self->copy, NULL, &self->n_nodes) == CUDA_SUCCESS
        && self->n_nodes > 0
        && wf_cupti.cuGraphGetEdges_v2 (self->copy, NULL, NULL, NULL, &n_edges) == CUDA_SUCCESS;

  if (is_listed)
    {
      sorted = calloc (self->n_nodes, sizeof (CUgraphNode));
      self->nodes = calloc (self->n_nodes, sizeof *self->nodes);
      is_listed = sorted != NULL && self->nodes != NULL
                  && wf_cupti.cuGraphGetNodes (self->copy, sorted, &self->n_nodes) == CUDA_SUCCESS;
    }
  if (is_listed)
    {
      qsort (sorted, self->n_nodes, sizeof (CUgraphNode), compare_nodes);
      is_listed = order_nodes (self, sorted, n_edges);
    }
  for (size_t i = 0; is_listed && i < self->n_nodes; i++)
    self->nodes[i].name = wf_launch_node_read (self->nodes[i].node, &self->nodes[i].launch);
  free (sorted);
  return is_listed;
}

const WfGraph *
wf_graphs_find (CUgraphExec exec)
{
  Entry *entry = find_entry (exec);

  if (entry != NULL && (entry->graph.nodes != NULL || list_nodes (&entry->graph)))
    return &entry->graph;
  forget (entry);
  return NULL;
}

/* In that order, every path between two nodes of the part lies within the part. */
CUgraphExec
wf_graph_instantiate_part (const WfGraph *self, size_t first, size_t end)
{
  CUgraphExec exec = NULL;
  bool is_cut = true;
  CUgraphNode node;
  CUgraph part;

  if (wf_cupti.cuGraphClone (&part, self->copy) != CUDA_SUCCESS)
    return NULL;
  for (size_t i = 0; i < self->n_nodes && is_cut; i++)
    if (i < first || i >= end)
      is_cut = wf_cupti.cuGraphNodeFindInClone (&node, self->nodes[i].node, part) == CUDA_SUCCESS
               && wf_cupti.cuGraphDestroyNode (node) == CUDA_SUCCESS;
  if (!is_cut || wf_cupti.cuGraphInstantiateWithFlags (&exec, part, 0) != CUDA_SUCCESS)
    exec = NULL;
  wf_cupti.cuGraphDestroy (part);
  return exec;
}
