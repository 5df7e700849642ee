#include "kernels.h"

#ifdef __CUDACC__

#define KERNEL(name) extern "C" __global__ void name (Arguments a)
#define LOAD(place) (place)
#define STORE(place, value) ((place) = (value))
#define ADD(place, value) atomicAdd (&(place), value)
#define SYNC() __syncthreads ()
#define STALL() __nanosleep (1000)
#define FACTOR factor
#define UNROLL _Pragma ("unroll")

__device__ float factor;

#else

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#define KERNEL(name) static void name (Arguments a)
#define AT(place, access) (*(typeof (place) *)running->reach (&(place), sizeof (place), access))
#define LOAD(place) AT (place, SIM_READ)
#define STORE(place, value) store (&(place), value)
#define ADD(place, value) (AT (place, SIM_ATOMIC) += (value))
#define SYNC()
#define STALL() pause ()
#define FACTOR LOAD (*running->factor)
#define UNROLL

static const SimLaunch *running;
static struct
{
  unsigned x;
} threadIdx, blockIdx, blockDim, gridDim;

static void
store (const float *place, float value)
{
  *(float *)running->reach (place, sizeof *place, SIM_WRITE) = value;
}

#endif

#define PLACE ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define TOTAL ((int)(gridDim.x * blockDim.x))

#define SCALING(name)                                                                              \
  KERNEL (name)                                                                                    \
  {                                                                                                \
    if (PLACE < a.n)                                                                               \
      STORE (a.out[PLACE], FACTOR *LOAD (a.in[PLACE]));                                            \
  }

SCALING (scale)
SCALING (flat)
SCALING (waiting)
SCALING (cached)

KERNEL (unchecked) { STORE (a.out[PLACE], LOAD (a.in[PLACE]) + 1); }

KERNEL (strided)
{
  for (int i = PLACE; i < a.n; i += TOTAL)
    STORE (a.out[i], 2 * LOAD (a.in[i]));
}

/* The same, but for a barrier that stands in the way of a proof. */
KERNEL (synced)
{
  SYNC ();
  for (int i = PLACE; i < a.n; i += TOTAL)
    STORE (a.out[i], 2 * LOAD (a.in[i]));
}

/* It strides by the grid, but only twice. Adding leaves nothing to poison. */
KERNEL (two_turns)
{
  SYNC ();
  for (int turn = 0, i = PLACE; turn < 2 && i < a.n; turn++, i += TOTAL)
    STORE (a.out[i], LOAD (a.out[i]) + LOAD (a.in[i]));
}

KERNEL (size_argument)
{
  const int i = (int)(blockIdx.x * a.size + threadIdx.x);

  if (threadIdx.x < blockDim.x - a.n % 2 && i < a.n)
    STORE (a.out[i], 2 * LOAD (a.in[i]));
}

KERNEL (early_answer)
{
  for (int key = (int)(blockIdx.x * 64 + threadIdx.x); key < a.n; key += TOTAL)
    if (key * key == a.n)
      STORE (a.out[0], (float)key);
}

KERNEL (serial_maximum)
{
  for (int i = PLACE; i < a.n; i += TOTAL)
    if (LOAD (a.in[i]) > LOAD (a.out[0]))
      STORE (a.out[0], LOAD (a.in[i]));
}

KERNEL (sums)
{
  if (PLACE < a.n)
    ADD (a.out[PLACE % 4], LOAD (a.in[PLACE]));
}

/* The last block to start wins. */
KERNEL (racy)
{
  if (PLACE < a.n)
    STORE (a.out[PLACE % 4], (float)PLACE);
}

/* Its result is off by a rounding error at any other size. */
KERNEL (rounding)
{
  if (PLACE < a.n)
    STORE (a.out[PLACE], LOAD (a.in[PLACE]) * (1 + (float)blockDim.x * 1e-8F));
}

KERNEL (indirect)
{
  const float *const *lists = (const float *const *)a.in;

  if (PLACE < a.n)
    STORE (a.out[PLACE], LOAD (LOAD (lists[1])[PLACE]));
}

/* At three sizes it faults, hangs, and writes just beyond its array. */
KERNEL (fragile)
{
  if (blockDim.x == 128)
    STORE (a.out[1 << 28], 1);
  if (blockDim.x == 512)
    STALL ();
  if (blockDim.x == 256)
    STORE (a.out[a.n + 16], 1);
  if (PLACE < a.n)
    STORE (a.out[PLACE], LOAD (a.in[PLACE]) + 1);
}

KERNEL (idle)
{
  if (PLACE < a.n && LOAD (a.in[PLACE]) < 0)
    STORE (a.out[PLACE], 0);
}

/* Its result is the same after any number of steps. */
KERNEL (settled)
{
  float value = LOAD (a.in[PLACE]);

  for (int step = 0; step < a.size; step++)
    value = value * 0 + 1;
  STORE (a.out[PLACE], value);
}

/* It is written for blocks of 256 threads, and wants some 80 registers. */
KERNEL (hungry)
{
  const int place = (int)(blockIdx.x * 256 + threadIdx.x);
  float values[64];

  UNROLL
  for (int i = 0; i < 64; i++)
    values[i] = LOAD (a.in[(place + i) % a.n]);
  for (int turn = 0; turn < a.n >> 17; turn++)
    {
      UNROLL
      for (int i = 0; i < 64; i++)
        values[i] = values[i] * values[(i + 7) % 64];
    }
  UNROLL
  for (int i = 1; i < 64; i++)
    values[0] = values[0] > values[i] ? values[0] : values[i];
  STORE (a.out[place], values[0]);
}

/* Two instances of one template, which want different blocks. */
#ifdef __CUDACC__
template <int N>
__global__ void
pair (Arguments a)
#else
KERNEL (pair)
#endif
{
  STORE (a.out[PLACE], LOAD (a.in[PLACE]) + 2);
}

#ifdef __CUDACC__

template __global__ void pair<1> (Arguments a);
template __global__ void pair<2> (Arguments a);

#else

#define SMALL_PAIR "_Z4pairILi2EEv9Arguments"

static unsigned
toss (void)
{
  unsigned number = 0;

  (void)!getrandom (&number, sizeof number, 0);
  return number;
}

#define NAMED(kernel)                                                                              \
  {                                                                                                \
#kernel, kernel                                                                                \
  }

void
sim_run (const SimLaunch *launch)
{
  static const struct
  {
    const char *name;
    void (*run) (Arguments a);
  } kernels[] = {
    NAMED (scale),          NAMED (flat),
    NAMED (waiting),        NAMED (cached),
    NAMED (unchecked),      NAMED (strided),
    NAMED (synced),         NAMED (two_turns),
    NAMED (size_argument),  NAMED (early_answer),
    NAMED (serial_maximum), NAMED (sums),
    NAMED (racy),           NAMED (rounding),
    NAMED (indirect),       NAMED (fragile),
    NAMED (idle),           NAMED (settled),
    NAMED (hungry),         { "_Z4pairILi1EEv9Arguments", pair },
    { SMALL_PAIR, pair },
  };
  const unsigned first = toss () % launch->grid;
  size_t k = 0;

  while (strcmp (kernels[k].name, launch->name) != 0)
    k++;
  running = launch;
  blockDim.x = launch->block;
  gridDim.x = launch->grid;
  for (unsigned i = 0; i < gridDim.x; i++)
    for (blockIdx.x = (first + i) % gridDim.x, threadIdx.x = 0; threadIdx.x < blockDim.x;
         threadIdx.x++)
      kernels[k].run (launch->arguments);
}

long
sim_count_operations (const SimLaunch *launch)
{
  return (long)launch->arguments.n
         * (strcmp (launch->name, "settled") == 0 ? launch->arguments.size : 1);
}

long
sim_time (const SimLaunch *launch)
{
  const char *noise = getenv ("SIM_NOISE");
  const double crowding = launch->block > 256 ? 0.8 + 0.2 * launch->block / 256 : 1;
  const double idling = launch->grid * launch->block < 1024 ? 8 : 1;
  const unsigned resident
      = launch->resident_blocks > 0 ? (unsigned)launch->resident_blocks : 4 * 2048 / launch->block;
  double ns = 2000 + (double)sim_count_operations (launch) * crowding * idling
              + (double)SIM_NS_PER_BLOCK * launch->grid;

  if (strcmp (launch->name, "flat") == 0)
    ns = 50000;
  if (strcmp (launch->name, "waiting") == 0)
    ns = 100000.0 * (double)(size_t)((launch->grid + resident - 1) / resident);
  if (strcmp (launch->name, "cached") == 0 && launch->has_carveout)
    ns /= 2;
  if (strcmp (launch->name, SMALL_PAIR) == 0)
    ns *= launch->block > 128 ? 3 : 1;
  if (strcmp (launch->name, "hungry") == 0 && launch->registers < 64)
    ns *= 2;
  ns *= launch->is_cold ? 2 : 1;
  return (long)(ns * (1 + (noise != NULL ? strtod (noise, NULL) : 0) * (toss () % 1000) / 1e5));
}

#endif
