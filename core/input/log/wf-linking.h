#pragma once

#include "input/wf-reader.h"

/* Takes a linker's figures for a kernel. They replace those that ptxas gave for it, in this input
 * or an earlier one; without those, they are added as a kernel of their own. */
void wf_reader_add_linked (WfReader *self, const WfUse *use);
