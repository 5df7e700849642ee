#pragma once

#include "kernel/wf-launch-list.h"

#define WF_UNLINKED_WARNING                                                                        \
  "compiled with -rdc and not linked yet, so a kernel may end up with more registers and shared "  \
  "memory. Add the linked program, or the output of -Xnvlink -v."

/* Settles the WfKernelRecords of -rdc code that is not linked yet. They yield to the linked code if
 * another input has it. Otherwise their input gets a warning in @list, and those whose figures may
 * still grow get WF_FACT_UNLINKED. */
void wf_unlinked_settle (GArray *records, WfLaunchList *list, gboolean has_linker_log);
