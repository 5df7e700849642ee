#pragma once

#include "kernel/tuning/wf-variant.h"

/* Descriptions of a tuning's variants, for both front ends. */

/* "block 256 → 32, registers 166 → 64", or "as launched" for the @original. */
char *wf_variant_dup_change (const WfVariant *self, const WfVariant *original);

/* "identical output", "output differs", "faulted". */
const char *wf_variant_result_get_label (WfVariantResult self);

/* That label, with the detail if there is one. */
char *wf_variant_dup_result (const WfVariant *self);

/* "249 µs, 25% occupancy, identical output", or why it has no time. */
char *wf_variant_dup_outcome (const WfVariant *self);
