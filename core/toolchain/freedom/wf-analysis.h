#pragma once

#include "model/wf-facts.h"
#include "toolchain/ptx/wf-ptx-module.h"

/* Decides the block freedom of a module's kernels, one by one as they are asked for. It keeps what
 * it has learnt of the functions that they call, and borrows the module. */
typedef struct WfAnalysis WfAnalysis;

WfAnalysis *wf_analysis_new (const WfPtxModule *module);
void wf_analysis_free (WfAnalysis *self);

WfFacts wf_analysis_examine (WfAnalysis *analysis, const WfPtxFunction *kernel);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfAnalysis, wf_analysis_free)
