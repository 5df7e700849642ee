#include "toolchain/freedom/wf-excess.h"

#include "base/wf-arrays.h"

#define MAX_PASSES 8

/* What a register holds in an excess thread: something unknown (OPEN), a number beyond any bound
 * (LARGE), or a predicate known to be true (YES) or false (NO). */
typedef enum
{
  OPEN,
  LARGE,
  YES,
  NO,
} State;

typedef struct
{
  const WfPtxBody *body;
  int axis; /* The axis along which blockIdx is LARGE, or WF_UNKNOWN. */
  State *states;
} Excess;

static State
get_state (const Excess *self, const WfInstruction *instruction, guint index)
{
  const WfArgument argument = index < instruction->n_arguments
                                  ? wf_ptx_body_get_argument (self->body, instruction, index)
                                  : (WfArgument){ WF_ARGUMENT_OTHER };

  if (argument.kind == WF_ARGUMENT_REGISTER)
    return self->states[argument.value];
  return argument.kind == WF_ARGUMENT_GEOMETRY && self->axis != WF_UNKNOWN
                 && argument.value == WF_BLOCK_INDEX + self->axis
             ? LARGE
             : OPEN;
}

static State
negate (State state)
{
  return state == YES ? NO : state == NO ? YES : OPEN;
}

static State
either (State a, State b)
{
  return a == YES || b == YES ? YES : a == NO && b == NO ? NO : OPEN;
}

static State
decide (WfOp op, State a, State b)
{
  if (op == WF_OP_AND)
    return negate (either (negate (a), negate (b)));
  if (op == WF_OP_OR)
    return either (a, b);
  return op == WF_OP_NOT ? negate (a) : op == WF_OP_MOV ? a : OPEN;
}

static State
compare (WfOpFlags flags, State a, State b)
{
  if ((a == LARGE) == (b == LARGE) || !(flags & (WF_OP_IS_LESS | WF_OP_IS_GREATER)))
    return OPEN;
  return (a == LARGE) == ((flags & WF_OP_IS_GREATER) != 0) ? YES : NO;
}

/* A mask that keeps the high bits only rounds a number down, so a large number stays large. */
static gboolean
has_wide_mask (const Excess *self, const WfInstruction *instruction)
{
  const WfArgument mask = wf_ptx_body_get_argument (self->body, instruction, 2);

  return mask.kind == WF_ARGUMENT_NUMBER && (mask.value & 0xFF0000) == 0xFF0000;
}

static gboolean
gives_large (const Excess *self, const WfInstruction *instruction)
{
  const gboolean a = get_state (self, instruction, 1) == LARGE;
  const gboolean b = get_state (self, instruction, 2) == LARGE;

  switch (instruction->opcode.op)
    {
    case WF_OP_MAD:
      return a || b || get_state (self, instruction, 3) == LARGE;
    case WF_OP_ADD:
    case WF_OP_MUL:
    case WF_OP_OR:
      return a || b;
    case WF_OP_AND:
      return a && has_wide_mask (self, instruction);
    case WF_OP_MOV:
    case WF_OP_CVT:
    case WF_OP_CVTA:
    case WF_OP_SUB:
    case WF_OP_DIV:
    case WF_OP_SHL:
    case WF_OP_SHR:
      return a && !b;
    default:
      return FALSE;
    }
}

static State
evaluate (const Excess *self, const WfInstruction *instruction)
{
  const WfOpcode opcode = instruction->opcode;
  const State a = get_state (self, instruction, 1), b = get_state (self, instruction, 2);

  if (opcode.op == WF_OP_SETP)
    return compare (opcode.flags, a, b);
  if (opcode.op >= WF_FIRST_PLAIN_OP && opcode.result_bits == 1)
    return decide (opcode.op, a, b);
  return gives_large (self, instruction) ? LARGE : OPEN;
}

/* A number is large if any write makes it so. A predicate is decided only if all its writes agree.
 */
static void
spread (const Excess *self)
{
  g_autofree int *passes = g_new0 (int, self->body->n_registers + 1);

  for (int pass = 1; pass <= MAX_PASSES; pass++)
    {
      gboolean has_grown = FALSE;

      WF_FOREACH (const WfInstruction, instruction, self->body->instructions)
        {
          const State state = evaluate (self, instruction);

          for (guint j = 0; j < instruction->n_results; j++)
            {
              const WfArgument result = wf_ptx_body_get_argument (self->body, instruction, j);

              if (result.kind != WF_ARGUMENT_REGISTER || self->states[result.value] == LARGE)
                continue;
              has_grown |= state == LARGE;
              self->states[result.value] = state == LARGE || passes[result.value] != pass
                                                   || self->states[result.value] == state
                                               ? state
                                               : OPEN;
              passes[result.value] = pass;
            }
        }
      if (!has_grown)
        return;
    }
}

static State
get_guard (const Excess *self, const WfInstruction *instruction)
{
  if (instruction->guard == WF_UNKNOWN)
    return YES;
  return instruction->is_guard_negated ? negate (self->states[instruction->guard])
                                       : self->states[instruction->guard];
}

static gboolean
has_effect (const Excess *self, const WfInstruction *instruction)
{
  const WfOp op = instruction->opcode.op;

  for (guint i = instruction->n_results; op == WF_OP_MEMORY && i < instruction->n_arguments; i++)
    if (get_state (self, instruction, i) == LARGE)
      return TRUE;
  return instruction->writes_memory || op == WF_OP_CALL || op == WF_OP_TRAP
         || op == WF_OP_JUMP_TABLE;
}

static gboolean
reaches_effect (const Excess *self)
{
  const guint n_instructions = self->body->instructions->len;
  g_autofree gboolean *was_reached = g_new0 (gboolean, n_instructions + 1);
  g_autoptr (GArray) starts = g_array_new (FALSE, TRUE, sizeof (guint));

  g_array_set_size (starts, 1);
  for (guint next = 0; next < starts->len; next++)
    for (guint i = g_array_index (starts, guint, next); i < n_instructions && !was_reached[i]; i++)
      {
        const WfInstruction *instruction = wf_ptx_body_get_instruction (self->body, i);
        const WfOp op = instruction->opcode.op;
        const State guard = get_guard (self, instruction);

        was_reached[i] = TRUE;
        if (guard != NO && has_effect (self, instruction))
          return TRUE;
        if (guard != NO && op == WF_OP_BRANCH)
          g_array_append_val (starts, instruction->target);
        if (guard == YES && (op == WF_OP_BRANCH || op == WF_OP_RETURN))
          break;
      }
  return FALSE;
}

gboolean
wf_excess_is_idle (const WfPtxBody *body, int axis)
{
  g_autofree State *states = g_new0 (State, body->n_registers + 1);
  const Excess self = { body, axis, states };

  spread (&self);
  return !reaches_effect (&self);
}

gboolean
wf_excess_ends_loop (const WfPtxBody *body, const gboolean *strides)
{
  g_autofree State *states = g_new0 (State, body->n_registers + 1);
  const Excess self = { body, WF_UNKNOWN, states };

  for (guint i = 0; i < body->n_registers; i++)
    states[i] = strides[i] ? LARGE : OPEN;
  spread (&self);
  WF_FOREACH (const WfInstruction, instruction, body->instructions)
    if (instruction->may_repeat && instruction->opcode.op == WF_OP_BRANCH
        && instruction->guard != WF_UNKNOWN && get_guard (&self, instruction) != OPEN)
      return TRUE;
  return FALSE;
}
