#pragma once

#include "project/wf-host-code.h"
#include "toolchain/wf-compiler.h"

/* Finds the launch sites of @unit, from the files that wf_compile_with_host() left in @scratch. The
 * user's host compiler folds their constants, and nothing that it makes is run. */
WfHostCode *wf_host_probe_run (const WfTranslationUnit *unit, const WfScratch *scratch,
                               WfProgress *progress, GError **error);
