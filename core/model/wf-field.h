#pragma once

#include "model/wf-catalog.h"
#include "model/wf-kernel.h"

/* The launch fields. Each has one name: a CSV column, a JSON key and, with hyphens, a flag. */
typedef enum
{
  WF_FIELD_NAME,
  WF_FIELD_ARCH,
  WF_FIELD_GPU,
  WF_FIELD_THREADS,
  WF_FIELD_BLOCK_SHAPE,
  WF_FIELD_REGISTERS,
  WF_FIELD_BARRIERS,
  WF_FIELD_STATIC_SMEM,
  WF_FIELD_DYNAMIC_SMEM,
  WF_FIELD_SMEM_PER_THREAD,
  WF_FIELD_CARVEOUT_PERCENT,
  WF_FIELD_CACHE,
  WF_FIELD_CARVEOUT_BYTES,
  WF_FIELD_CLUSTER,
  WF_FIELD_MAX_THREADS,
  WF_FIELD_REQUIRED_THREADS,
  WF_FIELD_REQUIRED_SHAPE,
  WF_FIELD_TOTAL_THREADS,
  WF_FIELD_STACK,
  WF_FIELD_SPILL_STORES,
  WF_FIELD_SPILL_LOADS,
  WF_N_FIELDS,
} WfField;

const char *wf_field_get_key (WfField field);

/* "Dynamic shared memory", and a line that says what to type. */
const char *wf_field_get_label (WfField field);
const char *wf_field_get_help (WfField field);

/* FALSE for the fields that are written as text: names, shapes and the cache preference. */
gboolean wf_field_is_number (WfField field);
gint64 wf_field_get_number (WfField field, const WfKernel *kernel);

gboolean wf_field_is_stated (WfField field, const WfKernel *kernel);
void wf_field_clear (WfField field, WfKernel *kernel);

/* A count of threads and its shape are copied together, whichever of them @field is. */
void wf_field_copy (WfField field, const WfKernel *from, WfKernel *to);
gboolean wf_field_equal (WfField field, const WfKernel *a, const WfKernel *b);

/* The value as wf_field_parse() reads it, or NULL if it is not stated. @scratch may hold it. */
const char *wf_field_format (WfField field, const WfKernel *kernel, WfWord *scratch);

/* Reads what a user typed: "48K", "16x16", "256.0", "1,024". Blank text clears the field. A name
 * is not copied, so @text must last until the kernel is added to a list. With a @catalog, the
 * architecture or GPU must be in it. The error names the field; @kernel is then untouched. */
gboolean wf_field_parse (WfField field, WfKernel *kernel, const char *text,
                         const WfCatalog *catalog, GError **error);

/* Gives @kernel each field that only @defaults states. Returns 1 << field for each one given. */
guint wf_kernel_fill (WfKernel *kernel, const WfKernel *defaults);

/* "16x16", or "8x8x4". */
WfWord wf_shape_format (WfShape shape);
