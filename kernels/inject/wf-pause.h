#pragma once

#include "capture/wf-board-format.h"
#include "inject/wf-cupti.h"

/* While a launch is offered or captured, its process is paused: no other thread can launch, or
 * begin a stream capture. No wait here is endless, because the GPU's work may itself be waiting for
 * something that the program has yet to do. */

/* Until this is called, nothing is ever paused. */
void wf_pause_init (WfBoard *shared);

/* Bracket each call that must not overlap a pause with these. */
void wf_pause_enter_call (void);
void wf_pause_leave_call (void);

/* Returns false if the other threads' calls do not end soon. */
bool wf_pause_begin (void);
void wf_pause_end (void);

/* Adds the time so far to the board's `added_ns`. Returns how much this pause has added. */
int64_t wf_pause_charge (void);

/* Waits for all work in the context, or before CUDA 12.5 for that in @stream. Returns
 * CUDA_ERROR_NOT_READY if no kernel finishes for @patience_ns, or after a multiple of that. */
CUresult wf_pause_wait_for_gpu (CUcontext context, CUstream stream, int64_t patience_ns);

/* Bracket with these a call of the pausing thread that may wait for the GPU: loading a kernel, or
 * launching it under CUDA_LAUNCH_BLOCKING. After @patience_ns the other threads go on, and the
 * second function returns false. */
void wf_pause_enter_blocking (int64_t patience_ns);
bool wf_pause_leave_blocking (void);

/* Call this for each kernel that has run, with its times. Returns for how long the pauses of any
 * process may have delayed it. */
uint64_t wf_pause_note_kernel (uint64_t start_ns, uint64_t end_ns);

/* The monotonic clock. */
int64_t wf_get_time_ns (void);
