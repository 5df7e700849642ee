#pragma once

#include "tune/wf-kernel-code.h"

#define WF_MAX_SWEPT_VALUES 16

/* What a kernel compiled to with one value of a constant. */
typedef struct
{
  const char *value;
  gboolean is_own;     /* The source has this value. */
  const char *problem; /* Why there is no launch, or NULL. */
  WfLaunch launch;
} WfSweptValue;

typedef struct
{
  const char *name;
  GArray *values;        /* Of WfSweptValue, with the numbers rising. */
  WfLaunchList *strings; /* Private. */
} WfConstantSweep;

/* "8, 16, 32": the values to try first for @constant, which are those nearest to its own. */
char *wf_tunable_dup_usual_values (const WfTunable *constant);

/* Compiles the kernel of @code, in a copy, with each of the @values of one of its constants. They
 * are whole numbers, with commas or spaces between them. Nothing is run. */
WfConstantSweep *wf_constant_sweep_new (const WfKernelCode *code, const WfTunable *constant,
                                        const char *values, GError **error);
void wf_constant_sweep_free (WfConstantSweep *self);
