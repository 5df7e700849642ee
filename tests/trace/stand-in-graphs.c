/* The stand-in driver's graphs. The program's graph is a chain of a step on the host, a kernel and
 * another step, whose nodes lie in memory in the opposite order. STAND_IN_IGNORES_EXCHANGE makes a
 * launch keep the graph that it was given, whatever a callback does to its arguments. */

#include "stand-in.h"

#include <stdlib.h>

#if CUDA_VERSION < 12030
typedef void CUgraphEdgeData;
CUresult cuFuncGetName (const char **name, CUfunction hfunc);
CUresult cuGraphGetEdges_v2 (CUgraph hGraph, CUgraphNode *from, CUgraphNode *to, void *edgeData,
                             size_t *numEdges);
CUptiResult cuptiGetGraphExecId (CUgraphExec graphExec, uint32_t *pId);
#endif

#define N_NODES 3
#define KERNEL_NODE 1
#define MAX_GRAPHS 256

typedef struct
{
  bool is_present;
  int step;
} Node;

typedef struct
{
  Node nodes[N_NODES];
  bool records_event;
} Graph;

static Graph graphs[MAX_GRAPHS];
static int n_graphs = 1, n_steps;
static const StandInLaunch *kernel;
static bool is_recorded;

static Graph *
copy_graph (const void *graph)
{
  if (n_graphs == MAX_GRAPHS)
    abort ();
  graphs[n_graphs] = *(const Graph *)graph;
  return &graphs[n_graphs++];
}

static CUgraphNode
get_node (const void *graph, int step)
{
  return (CUgraphNode) & ((const Graph *)graph)->nodes[N_NODES - 1 - step];
}

CUresult
cuGraphCreate (CUgraph *phGraph, unsigned int flags)
{
  *phGraph = (CUgraph)copy_graph (&graphs[0]);
  return CUDA_SUCCESS;
}

CUresult
cuGraphClone (CUgraph *phGraphClone, CUgraph originalGraph)
{
  *phGraphClone = (CUgraph)copy_graph (originalGraph);
  return CUDA_SUCCESS;
}

CUresult
cuGraphInstantiateWithFlags (CUgraphExec *phGraphExec, CUgraph hGraph, unsigned long long flags)
{
  *phGraphExec = (CUgraphExec)copy_graph (hGraph);
  return CUDA_SUCCESS;
}

CUresult
cuGraphDestroy (CUgraph hGraph)
{
  *(Graph *)hGraph = graphs[0];
  return CUDA_SUCCESS;
}

CUresult
cuGraphExecDestroy (CUgraphExec hGraphExec)
{
  return cuGraphDestroy ((CUgraph)hGraphExec);
}

CUresult
cuGraphExecGetFlags (CUgraphExec hGraphExec, cuuint64_t *flags)
{
  *flags = 0;
  return CUDA_SUCCESS;
}

CUptiResult
cuptiGetGraphExecId (CUgraphExec graphExec, uint32_t *pId)
{
  *pId = (Graph *)graphExec - graphs;
  return CUPTI_SUCCESS;
}

CUresult
cuGraphGetNodes (CUgraph hGraph, CUgraphNode *nodes, size_t *numNodes)
{
  for (int i = 0; nodes != NULL && i < N_NODES; i++)
    nodes[i] = get_node (hGraph, N_NODES - 1 - i);
  *numNodes = N_NODES;
  return CUDA_SUCCESS;
}

CUresult
cuGraphGetEdges_v2 (CUgraph hGraph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *edgeData,
                    size_t *numEdges)
{
  for (int i = 0; from != NULL && i + 1 < N_NODES; i++)
    {
      from[i] = get_node (hGraph, i);
      to[i] = get_node (hGraph, i + 1);
    }
  *numEdges = N_NODES - 1;
  return CUDA_SUCCESS;
}

CUresult
cuGraphNodeFindInClone (CUgraphNode *phNode, CUgraphNode hOriginalNode, CUgraph hClonedGraph)
{
  *phNode = get_node (hClonedGraph, ((const Node *)hOriginalNode)->step);
  return CUDA_SUCCESS;
}

CUresult
cuGraphDestroyNode (CUgraphNode hNode)
{
  ((Node *)hNode)->is_present = false;
  return CUDA_SUCCESS;
}

CUresult
cuGraphNodeGetType (CUgraphNode hNode, CUgraphNodeType *type)
{
  *type = ((const Node *)hNode)->step == KERNEL_NODE ? CU_GRAPH_NODE_TYPE_KERNEL
                                                     : CU_GRAPH_NODE_TYPE_HOST;
  return CUDA_SUCCESS;
}

CUresult
cuGraphKernelNodeGetParams (CUgraphNode hNode, CUDA_KERNEL_NODE_PARAMS *nodeParams)
{
  *nodeParams = (CUDA_KERNEL_NODE_PARAMS){
    (CUfunction)&kernel->kernel, kernel->grid[0], 1, 1, kernel->block[0], 1, 1, 0,
    &stand_in_work.parameter
  };
  return CUDA_SUCCESS;
}

CUresult
cuGraphKernelNodeGetAttribute (CUgraphNode hNode, CUkernelNodeAttrID attr,
                               CUkernelNodeAttrValue *value_out)
{
  return CUDA_SUCCESS;
}

CUresult
cuFuncGetName (const char **name, CUfunction hfunc)
{
  *name = ((const StandInKernel *)hfunc)->name;
  return CUDA_SUCCESS;
}

CUresult
cuGraphAddEventRecordNode (CUgraphNode *phGraphNode, CUgraph hGraph,
                           const CUgraphNode *dependencies, size_t numDependencies, CUevent event)
{
  ((Graph *)hGraph)->records_event = true;
  is_recorded = false;
  return CUDA_SUCCESS;
}

#undef cuEventElapsedTime
CUresult cuEventElapsedTime (float *pMilliseconds, CUevent hStart, CUevent hEnd);

CUresult
cuEventElapsedTime (float *pMilliseconds, CUevent hStart, CUevent hEnd)
{
  return is_recorded ? CUDA_ERROR_NOT_READY : CUDA_ERROR_INVALID_HANDLE;
}

static void
run_graph (const Graph *graph)
{
  is_recorded |= graph->records_event;
  for (int step = 0; step < N_NODES; step++)
    {
      if (!((const Node *)get_node (graph, step))->is_present)
        continue;
      if (n_steps++ % N_NODES != step)
        abort ();
      if (step != KERNEL_NODE)
        continue;
      stand_in_work.run ();
      stand_in_record (kernel, 0, graph - graphs);
    }
}

CUresult
cuGraphLaunch (CUgraphExec hGraphExec, CUstream hStream)
{
  cuGraphLaunch_params arguments = { hGraphExec, hStream };
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData call
      = { CUPTI_API_ENTER, "", .functionParams = &arguments, .functionReturnValue = &result };

  stand_in_call_back (CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, &call);
  run_graph ((const Graph *)(stand_in_get_setting ("STAND_IN_IGNORES_EXCHANGE", false)
                                 ? hGraphExec
                                 : arguments.hGraph));
  call.callbackSite = CUPTI_API_EXIT;
  stand_in_call_back (CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, &call);
  return result;
}

void
stand_in_launch_graph (const StandInLaunch *launch, int count)
{
  Graph graph = { { { true, 2 }, { true, 1 }, { true, 0 } } };
  CUgraphExec exec;
  const cuGraphInstantiateWithFlags_params arguments = { &exec, (CUgraph)&graph };
  CUresult result = cuGraphInstantiateWithFlags (&exec, arguments.hGraph, 0);

  kernel = launch;
  n_steps = 0;
  stand_in_call_back (CUPTI_CB_DOMAIN_DRIVER_API,
                      CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags,
                      &(CUpti_CallbackData){ CUPTI_API_EXIT, "", .functionParams = &arguments,
                                             .functionReturnValue = &result });
  cuGraphDestroy (arguments.hGraph);
  for (int i = 0; i < count; i++)
    if (cuGraphLaunch (exec, NULL) != CUDA_SUCCESS || n_steps != (i + 1) * N_NODES)
      abort ();
}
