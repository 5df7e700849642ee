#pragma once

#include "toolchain/ptx/wf-ptx-module.h"

/* The @text of @module with an empty body for each function that @kernel cannot reach, so that it
 * compiles quickly and shows only what that kernel does. */
char *wf_ptx_dup_isolated (const WfPtxModule *module, WfToken text, const WfPtxFunction *kernel);
