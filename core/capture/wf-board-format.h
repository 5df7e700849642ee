#pragma once

#include "trace/wf-spool-format.h"

/* How Warpfit and the library inside the program agree on the launches to capture. Both come from
 * the same build, so the format has no version. This header may use nothing but libc.
 *
 * WF_BOARD_VARIABLE names a folder with the file WF_BOARD_FILE, a WfBoard that every process maps.
 * Before certain launches the library posts an offer there, and waits for Warpfit's answer: no, or
 * the number of a capture. Capture n is saved in the subfolder called n. Warpfit puts the file
 * WF_BOARD_VARIABLES in it, which lists the module's variables: each is a digit for its
 * WfRegionKind, and then its NUL-terminated name. */

#define WF_BOARD_VARIABLE "WARPFIT_CAPTURE"
#define WF_BOARD_FILE "board"
#define WF_BOARD_VARIABLES "variables"

#define WF_BOARD_COUNTDOWNS (1 << 17)
#define WF_BOARD_OFFERS 32
#define WF_BOARD_CAPTURES 1024
#define WF_BOARD_PAUSES 32

typedef struct
{
  _Atomic uint32_t asked, answered; /* Tickets. The offer is open while they differ. */
  uint32_t capture;                 /* The answer: a number from 1, or 0. */
  WfSpoolSetup setup;
  char name[65536 + 8];
} WfOffer;

typedef enum
{
  WF_CAPTURE_REQUESTED,
  WF_CAPTURE_BEGUN,
  WF_CAPTURE_SAVED,
  WF_CAPTURE_NO_DISK,
  WF_CAPTURE_NO_TIME,
  WF_CAPTURE_STALLED,      /* The GPU did not finish its work within `patience_ns`. */
  WF_CAPTURE_DRIVER_ERROR, /* `number` is the CUresult. */
  WF_CAPTURE_OLD_DRIVER,
  WF_CAPTURE_PEER_MEMORY,
  WF_CAPTURE_TOO_LARGE,
  WF_CAPTURE_WHOLE_GRAPH, /* Its graph could not be run in parts. */
} WfCaptureState;

typedef struct
{
  /* Warpfit sets these limits: on the files, on copying, and on each wait for the GPU. */
  int64_t max_disk_bytes, max_ns, patience_ns;

  _Atomic int32_t state;
  int64_t number, disk_bytes;
} WfCaptureRequest;

/* A time during which the library held a process up, by CUPTI's clock. */
typedef struct
{
  _Atomic uint64_t start_ns, end_ns;
} WfPause;

typedef struct
{
  /* How many launches are still to pass without an offer. A launch is offered once the countdowns
   * of both its kernel and its configuration have run out. They are indexed by the hashes below. */
  _Atomic int64_t kernel_countdowns[WF_BOARD_COUNTDOWNS], countdowns[WF_BOARD_COUNTDOWNS];

  _Atomic uint32_t n_offers, n_pauses; /* Both arrays are rings. */
  WfOffer offers[WF_BOARD_OFFERS];
  WfPause pauses[WF_BOARD_PAUSES];

  WfCaptureRequest requests[WF_BOARD_CAPTURES + 1];

  /* The time that capturing has added. Waiting for work that the GPU then finished adds none. */
  _Atomic int64_t added_ns;
} WfBoard;

static inline uint64_t
wf_board_hash_configuration (uint64_t kernel_hash, const WfSpoolSetup *setup)
{
  const int32_t figures[] = { setup->grid[0],  setup->grid[1],  setup->grid[2],     setup->block[0],
                              setup->block[1], setup->block[2], setup->dynamic_smem };

  return wf_hash_bytes (kernel_hash, (const char *)figures, sizeof figures);
}
