#pragma once

#include "tune/replay/wf-machine.h"

/* The WfMachineOpenFunc of a real GPU. It must be the process's first use of CUDA. */
WfMachine *wf_gpu_machine_open (const WfLayout *layout, int cc, guint64 spare_bytes,
                                GError **error);
