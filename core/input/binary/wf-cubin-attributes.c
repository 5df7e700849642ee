#include "input/binary/wf-cubin-attributes.h"

#include "base/wf-bytes.h"
#include "base/wf-unknown.h"

#define NO_REGISTER_CAP 255
#define LANGUAGE_TILE_IR 7

/* From CUDA 12.6 on, ptxas lists each spill instruction as a pair of ANNOTATION_SPILL and a code
 * offset. */
#define FIRST_VERSION_WITH_SPILLS 126
#define ANNOTATION_SPILL 1
#define ANNOTATION_BYTES 8

/* A record starts with a format byte, a kind byte and a 16-bit number. With FORMAT_SIZED, that
 * number is the size of the value that follows; otherwise it is the value itself. */
#define ATTRIBUTE_HEADER_BYTES 4
#define FORMAT_SIZED 4

enum
{
  ATTRIBUTE_MAX_THREADS = 0x05,
  ATTRIBUTE_REQUIRED_THREADS = 0x10,
  ATTRIBUTE_FRAME_SIZE = 0x11,
  ATTRIBUTE_STACK_SIZE = 0x12,
  ATTRIBUTE_MAX_REGISTERS = 0x1B,
  ATTRIBUTE_REGISTERS = 0x2F,
  ATTRIBUTE_VERSION = 0x37,
  ATTRIBUTE_CLUSTER = 0x3D,
  ATTRIBUTE_MAX_CLUSTER = 0x3F,
  ATTRIBUTE_SYSTEM_CALLS = 0x46,
  ATTRIBUTE_VIRTUAL_RESOURCES = 0x4A,
  ATTRIBUTE_BARRIERS = 0x4C,
  ATTRIBUTE_ANNOTATIONS = 0x55,
  ATTRIBUTE_BLOCKS_ARE_CLUSTERS = 0x5B,
  ATTRIBUTE_LANGUAGE = 0x66,

  /* In .nv.compat. */
  COMPAT_ARCH_SPECIFIC = 0x09,
};

gboolean
wf_attributes_next (WfAttributes *self)
{
  const char *value = self->next + 2;
  gsize size = 0;

  if (self->end - self->next < ATTRIBUTE_HEADER_BYTES || self->next[0] < 1
      || self->next[0] > FORMAT_SIZED)
    return FALSE;
  memset (self->values, 0, sizeof self->values);
  if (self->next[0] == FORMAT_SIZED)
    size = wf_bytes_get_number (value, 2);
  else
    self->values[0] = (guint32)wf_bytes_get_number (value, 2);
  if (size > (gsize)(self->end - self->next) - ATTRIBUTE_HEADER_BYTES)
    return FALSE;

  for (gsize i = 0; i < MIN (size / 4, G_N_ELEMENTS (self->values)); i++)
    self->values[i] = (guint32)wf_bytes_get_number (value + 2 + 4 * i, 4);
  self->size = size;
  self->kind = (guchar)self->next[1];
  self->next += ATTRIBUTE_HEADER_BYTES + size;
  return TRUE;
}

gboolean
wf_attribute_is_arch_specific (const WfAttributes *self)
{
  return self->kind == COMPAT_ARCH_SPECIFIC && self->values[0] == 1;
}

gboolean
wf_attribute_has_annotations (const WfAttributes *self)
{
  return self->kind == ATTRIBUTE_ANNOTATIONS;
}

/* The product of three dimensions; WF_UNKNOWN for one that no launch could have. */
static gint64
multiply (const guint32 *sides)
{
  gint64 product = 1;

  for (int i = 0; i < 3 && product <= G_MAXINT; i++)
    product *= sides[i];
  return product > 0 && product <= G_MAXINT ? product : WF_UNKNOWN;
}

static void
set_shaped (const guint32 *sides, gint64 *out_count, WfShape *out_shape)
{
  *out_count = multiply (sides);
  *out_shape
      = *out_count > 0 ? (WfShape){ (int)sides[0], (int)sides[1], (int)sides[2] } : (WfShape){ 0 };
}

static gint64
add_spills (const WfAttributes *self, WfSpill place, GArray *spills)
{
  const char *next = self->next - self->size;
  gint64 n = 0;

  for (; self->next - next >= ANNOTATION_BYTES && wf_bytes_get_number (next, 4) == ANNOTATION_SPILL;
       next += ANNOTATION_BYTES, n++)
    {
      place.offset = (guint32)wf_bytes_get_number (next + 4, 4);
      g_array_append_val (spills, place);
    }
  return n;
}

void
wf_attribute_apply_own (const WfAttributes *self, WfBuild *kernel, WfSpill place, GArray *spills)
{
  const guint32 *values = self->values;

  if (self->kind == ATTRIBUTE_MAX_THREADS)
    kernel->max_threads = multiply (values);
  else if (self->kind == ATTRIBUTE_CLUSTER)
    set_shaped (values, &kernel->required_cluster, &kernel->required_cluster_shape);
  else if (self->kind == ATTRIBUTE_REQUIRED_THREADS)
    set_shaped (values, &kernel->required_threads, &kernel->required_shape);
  else if (self->kind == ATTRIBUTE_BLOCKS_ARE_CLUSTERS)
    kernel->facts |= WF_FACT_COUNTS_CLUSTERS;
  else if (self->kind == ATTRIBUTE_LANGUAGE && values[0] == LANGUAGE_TILE_IR)
    kernel->facts |= WF_FACT_TILE;
  else if (self->kind == ATTRIBUTE_SYSTEM_CALLS)
    kernel->facts |= WF_FACT_SYSTEM_CALL;
  else if (self->kind == ATTRIBUTE_MAX_CLUSTER)
    kernel->max_cluster = (int)MIN (values[0], G_MAXINT);
  else if (self->kind == ATTRIBUTE_MAX_REGISTERS && values[0] < NO_REGISTER_CAP)
    kernel->facts |= WF_FACT_REGISTER_CAP;
  else if (self->kind == ATTRIBUTE_VIRTUAL_RESOURCES)
    kernel->virtual_resources = (values[0] & 0xFF) > 0 ? (gint64)(values[0] & 0xFF) : WF_UNKNOWN;
  else if (self->kind == ATTRIBUTE_BARRIERS)
    kernel->barriers = values[0] & 0xFF;
  else if (self->kind == ATTRIBUTE_VERSION && values[0] >= FIRST_VERSION_WITH_SPILLS)
    kernel->spill_instructions = MAX (kernel->spill_instructions, 0);
  else if (self->kind == ATTRIBUTE_ANNOTATIONS)
    kernel->spill_instructions
        = MAX (kernel->spill_instructions, 0) + add_spills (self, place, spills);
}

void
wf_attribute_apply_common (const WfAttributes *self, WfBuild *kernel, gboolean is_unlinked)
{
  /* When recursion makes the stack size unknown, the cubin records a value with all bits set. */
  const gint64 value = self->values[1] <= G_MAXINT ? (gint64)self->values[1] : WF_UNKNOWN;
  const guint stack = is_unlinked ? ATTRIBUTE_FRAME_SIZE : ATTRIBUTE_STACK_SIZE;

  if (self->kind == ATTRIBUTE_REGISTERS)
    kernel->registers = value;
  else if (self->kind == stack)
    kernel->stack = value;
}
