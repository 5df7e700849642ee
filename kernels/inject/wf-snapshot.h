#pragma once

#include "capture/wf-board-format.h"
#include "inject/wf-launch-calls.h"

/* Saves one launch into its folder, as wf-capture-format.h describes, during a pause of wf-pause.h.
 * It changes nothing that the program can see. The outcome is written to the request. */
typedef struct WfSnapshot WfSnapshot;

/* Call this before the launch, to save its parameters and memory as the capture of that @number in
 * the board's @folder. Returns NULL on failure. */
WfSnapshot *wf_snapshot_begin (WfCaptureRequest *request, const char *folder, uint32_t number,
                               CUcontext context, const WfLaunchArguments *launch);

/* Call this after the launch has returned @error, to save the memory that it changed. Frees @self,
 * and returns whether the capture is whole. */
bool wf_snapshot_end (WfSnapshot *self, int error);
