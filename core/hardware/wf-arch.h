#pragma once

#include "base/wf-text.h"
#include "base/wf-unknown.h"

#define WF_WARP_SIZE 32
#define WF_MAX_BARRIERS 16

typedef struct
{
  int length;
  int items[16];
} WfNumbers;

/* One compute capability: a row of data/architectures.csv, whose columns docs/model.md explains.
 * Sizes are bytes. A limit that does not apply is 0; one that no source gives is WF_UNKNOWN. */
typedef struct
{
  int cc;                     /* 86 for 8.6, 120 for 12.0. */
  char name[12], version[12]; /* "sm_86" and "8.6". */
  char family[32];

  int max_warps_per_sm, max_blocks_per_sm, max_threads_per_block;
  int max_block[3], max_grid[3];

  int registers_per_sm, max_registers_per_block, max_registers_per_thread;
  int register_alloc_unit;
  gboolean registers_by_block;
  int warp_alloc_granularity, launch_warp_granularity;
  WfNumbers exception_registers;
  int exception_alloc_unit;

  int max_shared_per_sm;
  WfNumbers selectable_shared_sizes; /* Ascending. */
  int default_max_shared_per_block, optin_max_shared_per_block;
  int shared_alloc_unit, reserved_shared_per_block;
  gboolean has_carveout, falls_back_to_largest, carveout_grows;

  int barrier_slots_per_sm;
  int max_cluster_portable, max_cluster_nonportable, max_cluster_blocks_per_sm;
  int tensor_memory_per_sm; /* In columns. */
  int virtual_resources_per_sm;

  /* A cubin also runs on later architectures with the same group number. 0 means that it runs only
   * on its own. */
  int cubin_group;

  gboolean measured, provisional;
} WfArch;

/* What some code was compiled for: sm_90a is { 90, 'a' }. */
typedef struct
{
  int cc;
  char suffix;
} WfCode;

/* Whether code can run on a device, from best to worst. */
typedef enum
{
  WF_FIT_RUNS,
  WF_FIT_NEEDS_PTX, /* Only through embedded PTX, which the driver then compiles. */

  /* The rest cannot load. */
  WF_FIT_LACKS_PTX, /* The binary was read, and has no PTX that this device can compile. */
  WF_FIT_EXCLUSIVE, /* An `a` or `f` target, such as sm_90a, that excludes this device. */
  WF_FIT_TOO_NEW,   /* Built for a newer device. */
} WfFit;

/* Reads "sm_86", "sm_90a", "compute_86", "8.6" or "86", in any case. */
gboolean wf_code_parse (const char *text, WfCode *out_code);
WfWord wf_code_format (WfCode code);

/* Combines a compute capability's major and minor numbers. The result is zero if they are
 * invalid. */
WfCode wf_code_of_version (gint64 major, gint64 minor);

/* @built_for is the row of @code's own capability, or NULL if the table lacks it. */
WfFit wf_code_fit (WfCode code, const WfArch *built_for, const WfArch *device);
