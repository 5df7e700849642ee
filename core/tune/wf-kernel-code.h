#pragma once

#include "project/patch/wf-tunables.h"

/* What a project's source says of one kernel. Only the files that have the kernel and its launches
 * are read. */
typedef struct
{
  WfPatchPlan plan;
  const WfLaunch *launch; /* The kernel as the source has it now. */
  WfLocation definition;  /* It has no file if that is not one of the user's. */
  GArray *constants;      /* The WfTunables that shape it. Those of -D flags have no `ranges`. */
} WfKernelCode;

/* The one of the @launches that is most like @launch, among those of the same function; or NULL. A
 * template's argument that was @from may have become @to. Both may be NULL. */
const WfLaunch *wf_launch_list_find_twin (const WfLaunchList *launches, const WfLaunch *launch,
                                          const char *from, const char *to);

/* @project must have been read from source, and @launch may be from a run of it. @options must
 * outlive @out. */
gboolean wf_kernel_code_read (WfKernelCode *out, const WfLaunchList *project,
                              const WfLaunch *launch, const WfReadOptions *options, GError **error);

/* It may be all zeros. */
void wf_kernel_code_clear (WfKernelCode *self);
