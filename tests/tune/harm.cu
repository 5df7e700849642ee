/* Programs that capturing could hang or spoil, and kernels whose edit reaches more than one launch.
 * Usage: harm SCENE, where the scenes are the functions at the end. Each prints "ok". */

#include <atomic>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#define KERNEL extern "C" __global__ void
#define PLACE (blockIdx.x * blockDim.x + threadIdx.x)

static const int N = 1 << 22;

static int *
zeros (int n)
{
  int *data;

  cudaMalloc (&data, n * sizeof *data);
  cudaMemset (data, 0, n * sizeof *data);
  return data;
}

static int
fetch (const int *place)
{
  int value = -1;

  cudaMemcpy (&value, place, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

KERNEL
bump (int *data) { data[PLACE] += 1; }

KERNEL
busy_work (int *data) { data[PLACE] += 2; }

/* It gives up after a minute or so, so that a failing test frees the GPU. */
KERNEL
await_flag (volatile int *flag, int turn, int *n_seen)
{
  for (const long long start = clock64 (); *flag < turn && clock64 () - start < 100000000000;)
    __nanosleep (1000);
  *n_seen += *flag >= turn;
}

KERNEL
raise_flag (volatile int *flag, int turn)
{
  *flag = turn;
  __threadfence_system ();
}

/* Loading a kernel at its first launch would itself wait for the one that is running. */
static void
load_kernels ()
{
  cudaFuncAttributes attributes;

  cudaFuncGetAttributes (&attributes, await_flag);
  cudaFuncGetAttributes (&attributes, raise_flag);
}

static bool
do_real_work ()
{
  int *data = zeros (N);

  for (int i = 0; i < 20; i++)
    bump<<<N / 32, 32>>> (data);
  return fetch (data + N - 1) == 20;
}

static bool
run_streams ()
{
  int *flag = zeros (1), *n_seen = zeros (1);
  cudaStream_t a, b;

  load_kernels ();
  cudaStreamCreateWithFlags (&a, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags (&b, cudaStreamNonBlocking);
  cudaDeviceSynchronize ();
  for (int turn = 1; turn <= 10; turn++)
    {
      await_flag<<<1, 1, 0, a>>> (flag, turn, n_seen);
      raise_flag<<<1, 1, 0, b>>> (flag, turn);
      cudaDeviceSynchronize ();
    }
  return fetch (n_seen) == 10 && do_real_work ();
}

/* Like the ranks of a collective, each process waits on the GPU for the other, and only then does
 * its own part. */
static bool
run_processes ()
{
  int *flags = (int *)mmap (NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const pid_t child = fork ();
  const int rank = child == 0;
  int *n_seen = zeros (1), *mapped, status = 0;
  cudaStream_t a, b;
  bool is_right;

  load_kernels ();
  cudaHostRegister (flags, 4096, cudaHostRegisterMapped);
  cudaHostGetDevicePointer (&mapped, flags, 0);
  cudaStreamCreateWithFlags (&a, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags (&b, cudaStreamNonBlocking);
  cudaDeviceSynchronize ();
  for (int turn = 1; turn <= 10; turn++)
    {
      await_flag<<<1, 1, 0, a>>> (mapped + !rank, turn, n_seen);
      raise_flag<<<1, 1, 0, b>>> (mapped + rank, turn);
      cudaDeviceSynchronize ();
    }
  is_right = fetch (n_seen) == 10;
  if (child == 0)
    exit (!is_right);
  waitpid (child, &status, 0);
  return is_right && status == 0 && do_real_work ();
}

static bool
capture_and_launch (cudaStream_t stream, int *data)
{
  cudaGraph_t graph;
  cudaGraphExec_t ready;

  cudaStreamBeginCapture (stream, cudaStreamCaptureModeGlobal);
  busy_work<<<1, 32, 0, stream>>> (data);
  usleep (200);
  return cudaStreamEndCapture (stream, &graph) == cudaSuccess
         && cudaGraphInstantiate (&ready, graph, 0) == cudaSuccess
         && cudaGraphLaunch (ready, stream) == cudaSuccess;
}

/* One thread keeps capturing graphs, while the other launches in ever new configurations. */
static bool
run_graphs ()
{
  int *data = zeros (N), *other = zeros (32), n_graphs = 0, n_spoilt = 0;
  std::atomic<bool> is_done (false);
  cudaStream_t a, b;

  cudaStreamCreateWithFlags (&a, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags (&b, cudaStreamNonBlocking);
  cudaDeviceSynchronize ();
  std::thread thread ([&] {
    for (; !is_done; n_graphs++, usleep (200))
      n_spoilt += !capture_and_launch (b, other);
  });
  for (int i = 0; i < 2000; i++, usleep (100))
    bump<<<N / 32 - 8 * (i % 8), 32, 0, a>>> (data);
  is_done = true;
  thread.join ();
  cudaDeviceSynchronize ();
  return n_spoilt == 0 && fetch (other) == 2 * n_graphs && fetch (data) == 2000;
}

/* A capture that is begun twice, one that ends with a stream not joined, and one that is spoilt. */
static bool
run_failures ()
{
  int *data = zeros (32), n_failures = 0;
  cudaStream_t a, b;
  cudaEvent_t fork;
  cudaGraph_t graph;

  cudaStreamCreate (&a);
  cudaStreamCreate (&b);
  cudaEventCreate (&fork);
  cudaStreamBeginCapture (a, cudaStreamCaptureModeGlobal);
  n_failures += cudaStreamBeginCapture (a, cudaStreamCaptureModeGlobal) != cudaSuccess;
  cudaStreamEndCapture (a, &graph);

  cudaStreamBeginCapture (a, cudaStreamCaptureModeGlobal);
  cudaEventRecord (fork, a);
  cudaStreamWaitEvent (b, fork);
  busy_work<<<1, 32, 0, b>>> (data);
  n_failures += cudaStreamEndCapture (a, &graph) == cudaErrorStreamCaptureUnjoined;

  cudaStreamBeginCapture (a, cudaStreamCaptureModeGlobal);
  cudaStreamSynchronize (a);
  n_failures += cudaStreamEndCapture (a, &graph) == cudaErrorStreamCaptureInvalidated;
  cudaGetLastError ();
  return n_failures == 3 && do_real_work ();
}

/* One launch site, which 32 is the only common block for. */
static bool
run_sizes ()
{
  int *data = zeros (N + 96);

  for (int n : { N, N, N, N, 96 })
    bump<<<n / 32, 32>>> (n == N ? data : data + N);
  return fetch (data + N + 95) == 1;
}

int
main (int argc, char **argv)
{
  const struct
  {
    const char *name;
    bool (*run) ();
  } scenes[] = { { "streams", run_streams },
                 { "processes", run_processes },
                 { "graphs", run_graphs },
                 { "failures", run_failures },
                 { "sizes", run_sizes } };
  bool is_right = false;

  for (const auto &scene : scenes)
    if (argc == 2 && strcmp (argv[1], scene.name) == 0)
      is_right = scene.run ();
  puts (is_right ? "ok" : cudaGetErrorString (cudaGetLastError ()));
  return !is_right;
}
