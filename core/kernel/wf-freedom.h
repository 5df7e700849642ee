#pragma once

#include "kernel/wf-build.h"

/* Whether a kernel's block size may change. */
typedef enum
{
  WF_FREEDOM_UNKNOWN,
  WF_FREEDOM_FIXED, /* It is written for one size. */
  WF_FREEDOM_FREE,  /* Proved: any size gives the same results, at the same total of threads. */
} WfFreedom;

WfFreedom wf_build_get_freedom (const WfBuild *self);

/* A sentence that explains the result of wf_build_get_freedom(). */
char *wf_build_dup_freedom_reason (const WfBuild *self);

const char *wf_freedom_get_key (WfFreedom self);
