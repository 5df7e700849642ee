#pragma once

#include "hardware/wf-catalog.h"
#include "kernel/wf-launch-list.h"
#include "trace/wf-loaded-ptx.h"

/* The code that a traced program has loaded, from its own file, its libraries and the compilers
 * that it ran. */
typedef struct WfLoadedCode WfLoadedCode;

WfLoadedCode *wf_loaded_code_new (const char *spool_path);
void wf_loaded_code_free (WfLoadedCode *self);

/* Reads the cubins that are new in the spool. Then examines the PTX of the kernels called @names,
 * unless it has done so before. */
void wf_loaded_code_update (WfLoadedCode *self, const GPtrArray *names);

/* Reads the cubins that are new, and returns all the WfLoadedKernels called @name, or NULL. */
const GArray *wf_loaded_code_look_up (WfLoadedCode *self, const char *name);

/* The kernels (const WfLoadedKernel *) that a traced @launch may have run. @list is the one that
 * holds its strings. */
GPtrArray *wf_loaded_code_find (const WfLoadedCode *self, const WfLaunch *launch,
                                WfLaunchList *list, const WfCatalog *catalog);

/* As wf_loaded_ptx_dup(), for a kernel that wf_loaded_code_find() returned. */
char *wf_loaded_code_dup_ptx (const WfLoadedCode *self, const WfLoadedKernel *kernel);

/* Completes the build of a traced @launch from the code that it ran. Where several kernels match,
 * the launch gets only the figures that they agree on. New strings belong to @list. */
void wf_loaded_code_complete (const WfLoadedCode *self, WfLaunch *launch, WfLaunchList *list,
                              const WfCatalog *catalog);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfLoadedCode, wf_loaded_code_free)
