#pragma once

#include "input/wf-kernel-record.h"
#include "kernel/wf-launch-list.h"

/* A profile names a kernel in C++, where a log or a binary has its symbol. This gives each of the
 * @records (WfKernelRecord) the name that another input has for the same kernel, if exactly one
 * fits.
 * @list holds their strings. */
void wf_aliases_resolve (GArray *records, WfLaunchList *list);
