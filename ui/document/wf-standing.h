#pragma once

#include "advice/wf-diff.h"

/* What became of a kernel since the baseline. */
typedef struct
{
  WfChangeKind kind;
  char *text; /* "registers 64 → 72"; it may be empty. */
  WfTimeChange time;
  const WfTuning *former_tuning; /* Or NULL. */
} WfNews;

/* What lists need to know of one kernel, and could not find out between two frames. */
typedef struct
{
  WfLabel label;
  guint trouble_rank;
  guint family;   /* The first kernel of its template, or else itself. */
  guint problems; /* As wf_kernel_get_problems() gives them. */
  WfNews *news;   /* NULL if there is none. */
} WfStanding;
