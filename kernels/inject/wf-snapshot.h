#pragma once

#include "inject/wf-launch-calls.h"
#include "tune/capture/wf-capture-format.h"

/* Saves one launch into its folder, as wf-capture-format.h describes. It changes nothing that the
 * program can see, and leaves what became of it in the wish. */
typedef struct WfSnapshot WfSnapshot;

/* Before the launch. NULL if it has failed. */
WfSnapshot *wf_snapshot_begin (WfWish *wish, const char *folder, const WfLaunchArguments *launch);

/* After the launch has returned @error. Frees it. */
void wf_snapshot_end (WfSnapshot *self, int error);
