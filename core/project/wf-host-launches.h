#pragma once

#include "kernel/wf-launch-list.h"

/* One entry of a compilation database. */
typedef struct
{
  GStrv words;
  char *folder, *path, *label;
} WfDatabaseEntry;

/* Only CUDA files are compiled for their launch sites, but a plain C or C++ file can launch a
 * kernel too, with cudaLaunchKernel or in a graph. If the kernel has no other site, its launch is
 * unknown anyway. If it has, those sites would pass for all its launches. So this adds a gap to
 * @list for each of the @host_entries that may launch a kernel which the @cuda_entries also use. */
void wf_host_launches_warn (const GArray *host_entries, const GArray *cuda_entries,
                            WfLaunchList *list);
