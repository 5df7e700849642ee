#pragma once

#include "input/wf-reader.h"

/* Adds the resource usage that a device linker reported for a kernel. It replaces what ptxas
 * reported for that kernel in this input or an earlier one. If ptxas reported nothing, the kernel
 * is added as a new one. */
void wf_reader_add_linked (WfReader *self, const WfLaunch *launch);
