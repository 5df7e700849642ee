#pragma once

#include "tune/capture/wf-capture-format.h"

#include <stdbool.h>
#include <stddef.h>

/* The memory that a launch can reach. Any aligned word that points into an allocation counts as a
 * pointer, as it does for a garbage collector that knows no types. The driver says where each
 * allocation lies, so it does not matter which call made it. */
typedef struct
{
  WfCaptureRegion *regions; /* In the order in which they were found. They never move. */
  size_t n_regions;
  bool has_peer_memory, is_full;

  struct WfReachIndex *index; /* Private. */
} WfReach;

/* For the GPU with that number. False without memory; it must be cleared in every case. */
bool wf_reach_init (WfReach *self, int device);
void wf_reach_clear (WfReach *self);

/* Unless it overlaps one that is known. */
void wf_reach_add (WfReach *self, WfCaptureRegion region);

/* Adds what the words of @bytes point to. Roots are the kernel's parameters and variables. */
void wf_reach_scan (WfReach *self, const char *bytes, size_t length, bool are_roots);
