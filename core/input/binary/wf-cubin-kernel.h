#pragma once

#include "kernel/wf-build.h"

/* What a cubin says about one of its kernels. A figure that it lacks is WF_UNKNOWN. */
typedef struct
{
  char *name;
  gint64 registers, barriers, stack, spill_instructions;
  gint64 shared_bytes; /* Includes the per-block reserved bytes if the cubin counts them. */
  gint64 max_threads, cluster;
  int max_cluster, virtual_resources;
  WfShape required_shape;
  WfFacts facts;
  guint32 checksum;
  char *spill_sites;
  gboolean is_wanted; /* The kernel's PTX should be analysed. */
} WfCubinKernel;
