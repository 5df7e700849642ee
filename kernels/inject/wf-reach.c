#include "inject/wf-reach.h"

#include "inject/wf-cupti.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Code that indexes from 1 keeps a pointer to just before its array, so a parameter or variable is
 * also followed this many bytes further on. */
#define BIAS_BYTES 4096

#define ZONE_BITS 30
#define LINE_BITS 8
#define N_RECENT 4093

typedef struct WfReachIndex
{
  int device;
  void *tree; /* Of the regions, for tsearch(). */

  /* Whether /proc/self/maps shows a mapping in each GiB of the address space. The driver keeps all
   * GPU addresses mapped in the process, so a number in an unmapped GiB is no pointer. This rules
   * out nearly all data without a call to the driver. */
  bool has_mapping[WF_HIGHEST_ADDRESS >> ZONE_BITS];
  uint64_t recent_lines[N_RECENT];
} Index;

static void
read_mappings (Index *index)
{
  FILE *file = fopen ("/proc/self/maps", "re");
  size_t size = 0;
  char *line = NULL;

  memset (index->has_mapping, file == NULL, sizeof index->has_mapping);
  while (file != NULL && getline (&line, &size, file) > 0)
    {
      char *dash;
      const uint64_t start = strtoull (line, &dash, 16), end = strtoull (dash + 1, NULL, 16);

      for (uint64_t zone = start >> ZONE_BITS;
           zone < sizeof index->has_mapping && zone <= (end - 1) >> ZONE_BITS; zone++)
        index->has_mapping[zone] = true;
    }
  free (line);
  if (file != NULL)
    fclose (file);
}

bool
wf_reach_init (WfReach *self, int device)
{
  *self = (WfReach){ calloc (WF_CAPTURE_MAX_REGIONS, sizeof *self->regions),
                     .index = calloc (1, sizeof (Index)) };
  if (self->regions == NULL || self->index == NULL)
    return false;
  self->index->device = device;
  read_mappings (self->index);
  return true;
}

static void
keep_region (void *region)
{
}

void
wf_reach_clear (WfReach *self)
{
  if (self->index != NULL)
    tdestroy (self->index->tree, keep_region);
  free (self->index);
  free (self->regions);
}

/* Regions that overlap count as equal. */
static int
compare_regions (const void *first, const void *second)
{
  const WfCaptureRegion *a = first, *b = second;

  return (a->address >= b->address + b->length) - (b->address >= a->address + a->length);
}

static bool
is_known (const WfReach *self, WfCaptureRegion region)
{
  return tfind (&region, &self->index->tree, compare_regions) != NULL;
}

void
wf_reach_add (WfReach *self, WfCaptureRegion region)
{
  if (region.length == 0 || is_known (self, region))
    return;
  self->is_full |= self->n_regions == WF_CAPTURE_MAX_REGIONS;
  if (self->is_full)
    return;
  self->regions[self->n_regions] = region;
  self->n_bytes += wf_capture_round_to_page (region.length);
  self->is_full
      = tsearch (&self->regions[self->n_regions++], &self->index->tree, compare_regions) == NULL;
}

typedef struct
{
  WfCaptureRegion region;
  uint64_t reserved_start, reserved_length;
  int device;
} Allocation;

static bool
ask_driver (uint64_t address, Allocation *out)
{
  CUpointer_attribute questions[] = {
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
    CU_POINTER_ATTRIBUTE_RANGE_SIZE,
  };
  unsigned type = 0, is_managed = 0;
  void *answers[]
      = { &type, &is_managed, &out->device, &out->reserved_start, &out->reserved_length };
  CUdeviceptr start;
  size_t length;

  *out = (Allocation){ 0 };
  if (wf_cupti.cuPointerGetAttributes (sizeof questions / sizeof *questions, questions, answers,
                                       address)
          != CUDA_SUCCESS
      || type == 0 || wf_cupti.cuMemGetAddressRange_v2 (&start, &length, address) != CUDA_SUCCESS)
    return false;
  out->region = (WfCaptureRegion){ start, length,
                                   is_managed                   ? WF_REGION_MANAGED
                                   : type == CU_MEMORYTYPE_HOST ? WF_REGION_HOST
                                                                : WF_REGION_DEVICE };
  return true;
}

static bool
is_on_peer (const WfReach *self, const Allocation *allocation)
{
  return allocation->region.kind == WF_REGION_DEVICE && allocation->device != self->index->device;
}

/* With the virtual memory API, one array may span many mappings of one reserved range. So this adds
 * the adjacent mappings too, in one direction. */
static void
add_neighbours (WfReach *self, const Allocation *found, bool go_up)
{
  for (Allocation next = *found;;)
    {
      const uint64_t address
          = go_up ? next.region.address + next.region.length : next.region.address - 1;

      if (address - found->reserved_start >= found->reserved_length || self->is_full
          || is_known (self, (WfCaptureRegion){ address, 1 }) || !ask_driver (address, &next)
          || is_on_peer (self, &next))
        return;
      wf_reach_add (self, next.region);
    }
}

/* Adds the allocation that @address points into, if there is one. Returns false if it is on another
 * GPU. */
static bool
follow (WfReach *self, uint64_t address)
{
  Allocation found;

  if (is_known (self, (WfCaptureRegion){ address, 1 }) || !ask_driver (address, &found))
    return true;
  if (is_on_peer (self, &found))
    return false;
  wf_reach_add (self, found.region);
  add_neighbours (self, &found, true);
  add_neighbours (self, &found, false);
  return true;
}

void
wf_reach_scan (WfReach *self, const char *bytes, size_t length, bool are_roots)
{
  Index *index = self->index;

  for (size_t offset = 0; offset + sizeof (uint64_t) <= length; offset += sizeof (uint64_t))
    {
      uint64_t word, *recent;

      memcpy (&word, bytes + offset, sizeof word);
      if (word < WF_LOWEST_ADDRESS || word >= WF_HIGHEST_ADDRESS
          || !index->has_mapping[word >> ZONE_BITS])
        continue;
      recent = &index->recent_lines[(word >> LINE_BITS) % N_RECENT];
      if (are_roots)
        {
          self->has_peer_memory |= !follow (self, word);
          follow (self, word + BIAS_BYTES);
        }
      else if (*recent != word >> LINE_BITS)
        follow (self, word);
      *recent = word >> LINE_BITS;
    }
}
