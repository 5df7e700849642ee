/* Kernels that run only in graphs. Every launch adds to the counts, so the program fails if any node
 * runs twice, too early, not at all or with an old argument. Usage: graphs SCENE. */

#include "scene.h"

#include <cstring>

static const int N = 1 << 20, N_LAUNCHES = 40;

#define STEPPING(name)                                                                             \
  KERNEL name (unsigned *out, const unsigned *in, unsigned step, int n)                            \
  {                                                                                                \
    if (PLACE < n)                                                                                 \
      out[PLACE] = 3 * out[PLACE] + in[PLACE] + step;                                              \
  }

STEPPING (first)
STEPPING (left)
STEPPING (right)
STEPPING (last)

static cudaStream_t stream, side;
static unsigned *a, *b, *c, *d, *scratch, n_host_calls;
static unsigned expected[4];

static void
count_call (void *)
{
  n_host_calls++;
}

/* A diamond, whose scratch memory is cleared again before the graph ends. */
static cudaGraph_t
record (unsigned step, bool allocates)
{
  cudaEvent_t fork, join;
  cudaGraph_t graph;
  void *extra;

  cudaEventCreateWithFlags (&fork, cudaEventDisableTiming);
  cudaEventCreateWithFlags (&join, cudaEventDisableTiming);
  cudaStreamBeginCapture (stream, cudaStreamCaptureModeGlobal);
  if (allocates && cudaMallocAsync (&extra, 4, stream) == cudaSuccess)
    cudaFreeAsync (extra, stream);
  cudaMemcpyAsync (scratch, d, N * sizeof *d, cudaMemcpyDefault, stream);
  first<<<N / 32, 32, 0, stream>>> (a, scratch, step, N);
  cudaEventRecord (fork, stream);
  cudaStreamWaitEvent (side, fork);
  left<<<N / 32, 32, 0, stream>>> (b, a, 1, N);
  right<<<N / 32, 32, 0, side>>> (c, a, 2, N);
  cudaLaunchHostFunc (side, count_call, NULL);
  cudaEventRecord (join, side);
  cudaStreamWaitEvent (stream, join);
  last<<<N / 32, 32, 0, stream>>> (d, b, 0, N);
  last<<<N / 32, 32, 0, stream>>> (d, c, 0, N);
  cudaMemsetAsync (scratch, 0, N * sizeof *d, stream);
  cudaStreamEndCapture (stream, &graph);
  return graph;
}

static void
expect (unsigned step, bool has_first)
{
  expected[0] = has_first ? 3 * expected[0] + expected[3] + step : expected[0];
  expected[1] = 3 * expected[1] + expected[0] + 1;
  expected[2] = 3 * expected[2] + expected[0] + 2;
  expected[3] = 3 * (3 * expected[3] + expected[1]) + expected[2];
}

static cudaGraphNode_t
find_first (cudaGraph_t graph, cudaKernelNodeParams *out)
{
  cudaGraphNode_t nodes[16];
  size_t n_nodes = 16;

  cudaGraphGetNodes (graph, nodes, &n_nodes);
  for (size_t i = 0; i < n_nodes; i++)
    if (cudaGraphKernelNodeGetParams (nodes[i], out) == cudaSuccess)
      return nodes[i];
  return NULL;
}

static void
set_step (cudaGraphExec_t exec, cudaGraph_t graph, unsigned step)
{
  cudaKernelNodeParams kernel;
  cudaGraphNode_t node = find_first (graph, &kernel);
  int n = N;
  void *arguments[] = { &a, &scratch, &step, &n };

  kernel.kernelParams = arguments;
  cudaGraphExecKernelNodeSetParams (exec, node, &kernel);
}

static bool
run (const char *scene)
{
  const auto is = [=] (const char *name) { return strcmp (scene, name) == 0; };
  const bool changes = is ("updated") || is ("set");
  cudaGraphExecUpdateResultInfo outcome;
  cudaKernelNodeParams unused;
  std::vector<unsigned> got (N);
  cudaGraphExec_t exec;
  cudaGraph_t graph;

  for (unsigned **array : { &a, &b, &c, &d, &scratch })
    *array = zeros<unsigned> (N);
  cudaStreamCreateWithFlags (&stream, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags (&side, cudaStreamNonBlocking);
  cudaDeviceSynchronize ();
  graph = record (7, is ("allocating"));
  cudaGraphInstantiate (&exec, graph, 0);
  if (is ("destroyed"))
    cudaGraphDestroy (graph);
  if (is ("disabled"))
    cudaGraphNodeSetEnabled (exec, find_first (graph, &unused), 0);
  for (unsigned i = 0; i < N_LAUNCHES; i++)
    {
      if (is ("updated"))
        cudaGraphExecUpdate (exec, record (i + 1, false), &outcome);
      if (is ("set"))
        set_step (exec, graph, i + 1);
      cudaGraphLaunch (exec, is ("two_streams") && i % 2 == 1 ? side : stream);
      expect (changes ? i + 1 : 7, !is ("disabled"));
    }
  cudaDeviceSynchronize ();
  cudaMemcpy (got.data (), d, N * sizeof *d, cudaMemcpyDefault);
  return got == std::vector<unsigned> (N, expected[3]) && n_host_calls == N_LAUNCHES;
}

/* Each scene is played twice, in two contexts. */
int
main (int, char **argv)
{
  if (!run (argv[1]) || cudaDeviceReset () != cudaSuccess)
    return 1;
  memset (expected, 0, sizeof expected);
  n_host_calls = 0;
  return !run (argv[1]);
}
