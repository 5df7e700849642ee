#pragma once

#include "toolchain/wf-ptx-traits.h"

/* How far the numbers in @got lie from those in @expected: 0 if the bytes are the same, and
 * INFINITY if they differ as anything but floats, or by more than @limit.
 *
 * Memory has no types, so it is read as each of @floats in turn, and the best reading counts. A
 * difference is relative to the larger of the two numbers, or to the median of those that differ if
 * that is larger still: a sum that cancels to nearly zero is no more wrong than its neighbours. */
double wf_closeness_measure (const char *got, const char *expected, gsize length, WfFloats floats,
                             double limit);

/* A relative difference above this is too large to come from rounding. */
#define WF_NEAR_MISS_LIMIT 1e-2

/* The original's own result may vary between runs by this fraction. */
#define WF_MAX_OWN_DIFFERENCE 1e-3

/* The difference that a variant is allowed where the original's own result varies by @difference.
 */
double wf_closeness_allow_for (double difference);
