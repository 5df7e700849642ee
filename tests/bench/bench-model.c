/* The model's speed against cuda_occupancy.h, which the compiler is free to inline. */

#include "wf-test-support.h"
#include "wf-toolkit-peer.h"

#include <stdio.h>

#define N_LAUNCHES 4096
#define REPEATS 100
#define ROUNDS 41

typedef struct
{
  const WfArch *arch;
  cudaOccDeviceProp device;
  WfDemand ours[N_LAUNCHES];
  WfPeerLaunch theirs[N_LAUNCHES];
} Work;

/* Each returns a sum of blocks. Ours can be larger, since it knows the measured carve-out. */
typedef gint64 (*Pass) (const Work *work);

static gint64
our_launches (const Work *work)
{
  gint64 sum = 0;

  for (int i = 0; i < N_LAUNCHES; i++)
    sum += wf_occupancy_blocks (work->arch, &work->ours[i]);
  return sum;
}

static gint64
their_launches (const Work *work)
{
  gint64 sum = 0;

  for (int i = 0; i < N_LAUNCHES; i++)
    sum += wf_peer_blocks (&work->device, &work->theirs[i]);
  return sum;
}

static gint64
our_map (const Work *work)
{
  g_autofree WfMap *map
      = wf_map_new (work->arch, &WF_DEMAND (.static_smem = 4096), WF_AXIS_REGISTERS);
  gint64 sum = 0;

  for (int i = 0; i < map->rows * map->columns; i++)
    sum += map->cells[i].blocks;
  return sum;
}

static gint64
their_map (const Work *work)
{
  WfPeerLaunch demand = wf_peer_describe_launch (work->arch, &WF_DEMAND (.static_smem = 4096));
  int *registers = &demand.kernel.numRegs;
  gint64 sum = 0;

  for (*registers = 1; *registers <= work->arch->max_registers_per_thread; ++*registers)
    for (demand.threads = 32; demand.threads <= work->arch->max_threads_per_block;
         demand.threads += 32)
      sum += wf_peer_blocks (&work->device, &demand);
  return sum;
}

/* The two take turns, and each keeps its best round: other load can only slow a round down. */
static void
race (const Work *work, const char *name, Pass ours, Pass theirs, int per_pass, double target)
{
  volatile const Pass passes[] = { ours, theirs };
  double best_us[] = { G_MAXDOUBLE, G_MAXDOUBLE };

  g_assert_cmpint (ours (work), >=, theirs (work));
  for (int round = 0; round < 2 * ROUNDS; round++)
    {
      const gint64 start_us = g_get_monotonic_time ();

      for (int i = 0; i < REPEATS; i++)
        passes[round % 2](work);
      best_us[round % 2] = MIN (best_us[round % 2], (double)(g_get_monotonic_time () - start_us));
    }
  printf ("%s: %.0f million/s, cuda_occupancy.h %.0f million/s: %.2f times as fast (target %g)\n",
          name, per_pass * REPEATS / best_us[0], per_pass * REPEATS / best_us[1],
          best_us[1] / best_us[0], target);
}

int
main (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree Work *work = g_new (Work, 1);

  work->arch = wf_test_arch ("9.0");
  work->device = wf_peer_describe_device (work->arch);
  for (int i = 0; i < N_LAUNCHES; i++)
    {
      work->ours[i] = wf_test_random_launch (random, work->arch);
      work->theirs[i] = wf_peer_describe_launch (work->arch, &work->ours[i]);
    }
  race (work, "Single launches", our_launches, their_launches, N_LAUNCHES, 1);
  race (work, "Cells of a block-size by register map", our_map, their_map, 255 * 32, 5);
  return 0;
}
