#pragma once

#include "model/wf-field.h"
#include "model/wf-kernel-list.h"

/* The fields that can be tried at another value: all that follow the names. */
#define WF_FIRST_WHAT_IF_FIELD WF_FIELD_THREADS

/* Values laid over one kernel's real figures. It finds its kernel by name, so it outlives a
 * rebuild, and waits while the kernel is missing. */
typedef struct
{
  char *name, *arch;
  guint occurrence; /* Among the kernels with that name and architecture, from 0. */
  guint fields;     /* Bit 1 << field for each of `values` that is laid over. */
  WfKernel values;  /* Without strings. */
} WfWhatIf;

/* Without fields yet. */
WfWhatIf *wf_what_if_new (const char *name, const char *arch, guint occurrence);
WfWhatIf *wf_what_if_new_for (const WfKernelList *kernels, const WfKernel *kernel);
void wf_what_if_free (WfWhatIf *self);

gboolean wf_what_if_has_same_kernel (const WfWhatIf *self, const WfWhatIf *other);

/* NULL if @kernels lacks it. */
const WfKernel *wf_what_if_find_kernel (const WfWhatIf *self, const WfKernelList *kernels);

/* Bit 1 << field for each field in which the kernels differ. A shape counts under its count. */
guint wf_fields_compare (const WfKernel *a, const WfKernel *b);
void wf_fields_copy (guint fields, const WfKernel *from, WfKernel *to);

/* The fields that the compiler decides, which differ between one kernel's builds. */
#define WF_COMPILED_FIELDS                                                                         \
  (1U << WF_FIELD_REGISTERS | 1U << WF_FIELD_BARRIERS | 1U << WF_FIELD_STATIC_SMEM                 \
   | 1U << WF_FIELD_STACK | 1U << WF_FIELD_SPILL_STORES | 1U << WF_FIELD_SPILL_LOADS)

/* WF_FIELD_BLOCK_SHAPE for WF_FIELD_THREADS; WF_N_FIELDS for a field without a shape. */
WfField wf_field_get_shape (WfField field);
gboolean wf_field_is_shape (WfField field);

/* The value as a user would type it, "16x16" for a block with a shape; NULL if it is not stated. */
const char *wf_field_format_typed (WfField field, const WfKernel *kernel, WfWord *scratch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfWhatIf, wf_what_if_free)
