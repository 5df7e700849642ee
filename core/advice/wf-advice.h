#pragma once

#include "advice/wf-row.h"

/* In the order in which they are shown. */
typedef enum
{
  /* Findings: something is wrong. */
  WF_ADVICE_CANNOT_LAUNCH,
  WF_ADVICE_CANNOT_LOAD,
  WF_ADVICE_NEEDS_OPT_IN,
  WF_ADVICE_SPILLS,
  WF_ADVICE_PARTIAL_WARP,
  WF_ADVICE_IDLE_SMS,
  WF_ADVICE_COMPILER,
  /* What to change. */
  WF_ADVICE_RECOMMENDATION,
  WF_ADVICE_NEXT_STEP,
  WF_ADVICE_SLACK,
  WF_ADVICE_GRID,
  /* What the result rests on. */
  WF_ADVICE_NOTE,
} WfAdviceKind;

#define WF_N_FINDINGS (WF_ADVICE_COMPILER + 1)
#define WF_ALL_FINDINGS ((1U << WF_N_FINDINGS) - 1)

typedef struct
{
  WfAdviceKind kind;
  char *text; /* Plain sentences. */
  char *code; /* A line to copy into the program, or NULL. */

  /* If `promised_blocks` is above 0, `what_if` is the kernel with this advice followed. */
  int promised_blocks;
  WfKernel what_if;
} WfAdvice;

/* Every WfAdvice for @row, most important first. The array frees their strings. */
GArray *wf_advice_list_new (const WfRow *row);

/* Only those of the @kinds, a bit 1 << kind for each. */
GArray *wf_advice_list_new_of (const WfRow *row, guint kinds);

/* Bit 1 << kind for each of the row's findings, without the cost of their sentences. */
guint wf_row_get_findings (const WfRow *row);

/* "needs_opt_in" for machines, and "needs opt-in" for people. */
const char *wf_advice_get_key (WfAdviceKind kind);
const char *wf_advice_get_label (WfAdviceKind kind);

/* Sorts the kernels in most trouble first: those that cannot run, then by the profiler's time
 * where there is one, then spills, then the lowest occupancy. */
int wf_row_compare_trouble (const WfRow *a, const WfRow *b);
