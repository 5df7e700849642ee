#pragma once

#include "capture/wf-capture-format.h"

#include <stdbool.h>
#include <stddef.h>

/* Finds the allocations that a launch can reach from its parameters and variables. As in a
 * conservative garbage collector, any aligned word that points into an allocation counts as a
 * pointer. The driver is asked for each allocation's range, so it does not matter which call made
 * it. */
typedef struct
{
  WfCaptureRegion *regions; /* In the order in which they were found. They never move. */
  size_t n_regions;
  uint64_t n_bytes; /* Of all the regions, each in whole pages. */
  bool has_peer_memory, is_full;

  struct WfReachIndex *index; /* Private. */
} WfReach;

/* Starts an empty search on the GPU numbered @device. Returns false if memory runs out. Call
 * wf_reach_clear() in either case. */
bool wf_reach_init (WfReach *self, int device);
void wf_reach_clear (WfReach *self);

/* Adds @region, unless it overlaps a known one. */
void wf_reach_add (WfReach *self, WfCaptureRegion region);

/* Adds the allocations that the words of @bytes point into. Set @are_roots if the bytes are the
 * kernel's parameters or one of its module's variables. */
void wf_reach_scan (WfReach *self, const char *bytes, size_t length, bool are_roots);
