#pragma once

#include "kernel/names/wf-patterns.h"
#include "kernel/wf-fields.h"
#include "kernel/wf-launch-list.h"

/* A table row without registers. It is not a kernel itself, but supplies its fields, such as a
 * block size, to the kernels that its name matches. */
typedef struct
{
  WfLaunch fields;
  guint input;

  /* Private. */
  gboolean matched, overruled;
  WfFields stated;
} WfOverride;

/* Changes @launch, which came from input number @input, by the @rows (WfOverride). @names has a
 * pattern for each. Where rows disagree, one that names the kernel wins over a glob, and then the
 * earlier wins. */
void wf_overrides_apply (GArray *rows, WfPatterns *names, WfLaunch *launch, guint input);

/* Warns of the rows that matched nothing, or lost to another for the same name. */
void wf_overrides_warn (const GArray *rows, WfLaunchList *list);
