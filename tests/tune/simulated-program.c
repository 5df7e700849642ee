/* A program for the stand-in driver that really runs the kernels of kernels.c.
 * Usage: simulated-program FATBIN CUBIN LAUNCH..., where each launch is a series of words such as
 * "scale block=32 count=5". The other words are in read_launch(). In place of a launch, there
 * can be a call on a stream, such as "end_capture result=904". */

#include "../trace/stand-in.h"
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FILE_BYTES (4 << 20)

static SimLaunch current;

static int
get_number (const char *words, const char *key, int fallback)
{
  const char *found = strstr (words, key);

  return found != NULL ? atoi (found + strlen (key)) : fallback;
}

static void *
reach_directly (const void *address, size_t length, SimAccess access)
{
  return (void *)address;
}

static void
run_current (void)
{
  sim_run (&current);
}

static const float *
make_input (const char *words, int n)
{
  float *values = stand_in_allocate (n * sizeof *values, get_number (words, " device=", 0), NULL);
  const float **lists;

  for (int i = 0; i < (strstr (words, " sparse") != NULL ? 1 : n); i++)
    values[i] = 1 + (float)(i * 2654435761U >> 8) / 16777216;
  if (strncmp (words, "indirect", strlen ("indirect")) != 0)
    return values;
  lists = stand_in_allocate (2 * sizeof *lists, 0, NULL);
  lists[1] = values;
  return (const float *)lists;
}

/* The first `small` launches have next to nothing to do. With `nodes`, it runs that many times as a
 * node of a graph. */
static void
read_launch (const char *words)
{
  const int n = get_number (words, " n=", 16384), block = get_number (words, " block=", 32);
  StandInLaunch launch
      = { { strndup (words, strcspn (words, " ")), get_number (words, " registers=", 16) },
          .grid = { get_number (words, " grid=", (n + block - 1) / block), 1, 1 },
          .block = { block, 1, 1 } };

  current = (SimLaunch){ launch.kernel.name,
                         launch.grid[0],
                         block,
                         { stand_in_allocate (n * sizeof (float), 0, NULL), make_input (words, n),
                           n, block },
                         launch.kernel.registers,
                         strstr (words, " cold") != NULL,
                         current.factor,
                         reach_directly };
  stand_in_work
      = (StandInWork){ run_current, &current.arguments, sizeof current.arguments,
                       strstr (words, " graph") != NULL, strstr (words, " endless") != NULL };
  if (strstr (words, " nodes=") != NULL)
    {
      launch.duration_ns = sim_time (&current);
      stand_in_launch_graph (&launch, get_number (words, " nodes=", 1));
      return;
    }
  for (int i = 0; i < get_number (words, " count=", 1); i++)
    {
      current.arguments.n = i < get_number (words, " small=", 0) ? 1 : n;
      launch.duration_ns = sim_time (&current) * get_number (words, " slowdown=", 1);
      stand_in_launch (&launch, 1);
    }
}

static bool
call_stream (const char *words)
{
  static const struct
  {
    const char *word;
    StandInStreamCall kind;
  } calls[] = { { "begin_capture", STAND_IN_BEGIN_CAPTURE },
                { "begin_recapture", STAND_IN_BEGIN_RECAPTURE },
                { "end_capture", STAND_IN_END_CAPTURE },
                { "destroy_stream", STAND_IN_DESTROY_STREAM } };

  for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
    if (strncmp (words, calls[i].word, strlen (calls[i].word)) == 0)
      {
        stand_in_call_stream (calls[i].kind, get_number (words, " result=", CUDA_SUCCESS));
        return true;
      }
  return false;
}

static size_t
read_file (const char *path, char *bytes)
{
  FILE *file = fopen (path, "rb");
  const size_t length = fread (bytes, 1, MAX_FILE_BYTES, file);

  fclose (file);
  return length;
}

int
main (int argc, char **argv)
{
  static char image[MAX_FILE_BYTES], cubin[MAX_FILE_BYTES];
  float *factor = stand_in_allocate (sizeof *factor, 0, "factor");

  cuInit (0);
  stand_in_use_device (0);
  read_file (argv[1], image);
  stand_in_load (image, cubin, read_file (argv[2], cubin));
  *factor = 3;
  current.factor = factor;
  for (int i = 3; i < argc; i++)
    if (!call_stream (argv[i]))
      read_launch (argv[i]);
  return 0;
}
