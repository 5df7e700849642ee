#pragma once

/* Small kernels that are both CUDA and C. nvcc gives the tuner real cubins and PTX of them, while
 * the simulated program and the simulated GPU run them on the CPU, one thread after the other. */

typedef struct
{
  float *out;
  const float *in;
  int n, size;
} Arguments;

#ifndef __CUDACC__

#include <stdbool.h>
#include <stddef.h>

typedef enum
{
  SIM_READ = 1,
  SIM_WRITE = 2,
  SIM_ATOMIC = 3,
} SimAccess;

typedef struct
{
  const char *name;
  unsigned grid, block;
  Arguments arguments;
  int registers;
  bool is_cold;

  const float *factor; /* The address of that variable. */

  /* Where the bytes at a kernel's address really are. */
  void *(*reach) (const void *address, size_t length, SimAccess access);

  int resident_blocks; /* On the whole GPU; 0 for as many as its warps allow. */
  bool has_carveout;   /* It states one, which halves the time of "cached". */
} SimLaunch;

#define SIM_NS_PER_BLOCK 40

/* The blocks start in another order each time. */
void sim_run (const SimLaunch *launch);

long sim_count_operations (const SimLaunch *launch);

/* Blocks of 256 threads are best, and "hungry" needs 64 registers. "flat" takes the same time
 * however it is launched, and pair<2> three times as long in blocks of over 128. "waiting" takes
 * its time for each wave of blocks. SIM_NOISE adds up to that many percent at random. */
long sim_time (const SimLaunch *launch);

#endif
