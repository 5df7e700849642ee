#pragma once

#include "input/binary/wf-spill-lines.h"
#include "kernel/wf-launch.h"

/* A cursor over the attribute records that fill a cubin's .nv.info and .nv.compat sections. Set
 * `next` and `end` to the section's bytes. The other members describe the current record. */
typedef struct
{
  const char *next, *end;
  guint kind;
  guint32 values[3];
  gsize size; /* The size of the record's whole value, which ends at `next`. */
} WfAttributes;

/* Moves to the next record. If it returns FALSE before `next` reaches `end`, the section is
 * damaged. */
gboolean wf_attributes_next (WfAttributes *self);

/* Whether a record of .nv.compat says that the target has the suffix `a`, as sm_90a does. */
gboolean wf_attribute_is_arch_specific (const WfAttributes *self);

/* Whether the record lists annotated instructions, such as spills. */
gboolean wf_attribute_has_annotations (const WfAttributes *self);

/* Applies a record of the @kernel's own section, .nv.info.NAME. For each spill that it lists, a
 * copy of @place with the instruction's offset is appended to @spills. */
void wf_attribute_apply_own (const WfAttributes *self, WfBuild *kernel, WfSpill place,
                             GArray *spills);

/* Applies a record of the section that all functions share, .nv.info. The record's first value is
 * the index of the @kernel's symbol. */
void wf_attribute_apply_common (const WfAttributes *self, WfBuild *kernel, gboolean is_unlinked);
