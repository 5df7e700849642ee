#pragma once

#include "toolchain/ptx/wf-ptx-module.h"
#include "toolchain/ptx/wf-ptx-opcode.h"

/* The special registers that describe the launch geometry. Add 0, 1 or 2 for the x, y or z
 * component. */
typedef enum
{
  WF_THREAD_INDEX = 0, /* %tid */
  WF_BLOCK_SIZE = 3,   /* %ntid */
  WF_BLOCK_INDEX = 6,  /* %ctaid */
  WF_GRID_SIZE = 9,    /* %nctaid */
  WF_N_GEOMETRY = 12,
} WfGeometry;

/* What a function uses. The bits below these are 1 << WfGeometry. */
typedef enum
{
  WF_USES_WARP = 1 << WF_N_GEOMETRY,
  WF_USES_BARRIER = WF_USES_WARP << 1,
  WF_USES_SHARED = WF_USES_WARP << 2,
  WF_USES_HIDDEN_CALL = WF_USES_WARP << 3,
  WF_USES_UNKNOWN = WF_USES_WARP << 4, /* An instruction, or a special register. */
  WF_USES_UNREAD = WF_USES_WARP << 5,  /* Text that is broken, or beyond a limit. */
  WF_USES_DYNAMIC_SHARED = WF_USES_WARP << 6,
} WfUsage;

#define WF_USES_GEOMETRY (WF_USES_WARP - 1)

typedef enum
{
  WF_ARGUMENT_REGISTER,
  WF_ARGUMENT_NUMBER,
  WF_ARGUMENT_GEOMETRY,
  /* Independent of the launch geometry: an address, a lane ID or a floating-point constant. */
  WF_ARGUMENT_OTHER,
} WfArgumentKind;

/* One name or number within an instruction's operands. */
typedef struct
{
  WfArgumentKind kind;
  gint64 value;
} WfArgument;

typedef struct
{
  /* A plain arithmetic op is replaced by WF_OP_COMPUTE unless each operand is a single argument and
   * the first is a register. */
  WfOpcode opcode;
  guint first_argument, n_arguments;
  guint n_results; /* How many of its leading arguments are results. */

  int guard; /* The predicate register that it runs under, or WF_UNKNOWN. */
  /* For a branch, the index of the target instruction. The instruction count means the function's
   * end. */
  guint target;

  guint is_guard_negated : 1;
  guint writes_memory : 1;
  guint has_label : 1;
  guint may_repeat : 1; /* It may be inside a loop. */
} WfInstruction;

/* The instructions of one function. They must not be used if `usage` has WF_USES_UNREAD. */
typedef struct
{
  GArray *instructions, *arguments;
  guint n_registers;
  WfUsage usage;
  GPtrArray *callees; /* Of const WfPtxFunction; they may repeat. */
} WfPtxBody;

WfPtxBody *wf_ptx_body_new (const WfPtxModule *module, const WfPtxFunction *function);
void wf_ptx_body_free (WfPtxBody *self);

static inline WfInstruction *
wf_ptx_body_get_instruction (const WfPtxBody *self, guint index)
{
  return &g_array_index (self->instructions, WfInstruction, index);
}

static inline WfArgument
wf_ptx_body_get_argument (const WfPtxBody *self, const WfInstruction *instruction, guint index)
{
  return g_array_index (self->arguments, WfArgument, instruction->first_argument + index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfPtxBody, wf_ptx_body_free)
