#pragma once

#include <stdint.h>

/* The folder of one captured launch. The library inside the program writes the first three files,
 * so this header may use nothing but libc. Users keep captures: a change needs a new version.
 *
 *   launch  A WfCaptureHeader, its WfCaptureRegions, the parameters, the variables' names, and then
 *           a byte for each page of memory, which is 1 if the launch changed it. Written last.
 *   before  The regions as the launch found them, in order, each from the start of a page.
 *   after   The pages that it changed, at the same offsets. The rest are holes.
 *   N.cubin From 1: each cubin that the kernel may have come from.
 *   N.ptx   Its PTX, if it has any. */

#define WF_CAPTURE_LAUNCH "launch"
#define WF_CAPTURE_BEFORE "before"
#define WF_CAPTURE_AFTER "after"

#define WF_CAPTURE_MAGIC "WFLAUNCH"
#define WF_CAPTURE_VERSION 1
#define WF_CAPTURE_PAGE_BYTES 4096
#define WF_CAPTURE_MAX_BYTES ((uint64_t)64 << 30)
#define WF_CAPTURE_MAX_REGIONS 262144
#define WF_CAPTURE_MAX_PARAMETER_BYTES 32768

/* No allocation lies outside these addresses. */
#define WF_LOWEST_ADDRESS ((uint64_t)1 << 22)
#define WF_HIGHEST_ADDRESS ((uint64_t)1 << 48)

typedef struct
{
  char magic[8];
  uint32_t version, n_regions, parameter_bytes, name_bytes;
  uint8_t uuid[16]; /* Of the GPU. */
  int32_t grid[3], block[3];
  int32_t cluster[3]; /* Zero unless the launch itself asked for one. */
  int32_t dynamic_smem, is_cooperative;
  int32_t stack_bytes; /* The context's stack size for each thread. */
} WfCaptureHeader;

typedef enum
{
  WF_REGION_DEVICE,
  WF_REGION_MANAGED,
  WF_REGION_HOST,
  /* This kind and the next are a module's variables. They are found by name, because their
   * addresses differ in every process. */
  WF_REGION_VARIABLE,
  WF_REGION_CONSTANT,
  WF_N_REGION_KINDS,
} WfRegionKind;

typedef struct
{
  uint64_t address, length;
  uint32_t kind;
  uint32_t name; /* For a variable, the offset of its name among the names. */
} WfCaptureRegion;

static inline uint64_t
wf_capture_round_to_page (uint64_t length)
{
  return (length + WF_CAPTURE_PAGE_BYTES - 1) & -(uint64_t)WF_CAPTURE_PAGE_BYTES;
}
