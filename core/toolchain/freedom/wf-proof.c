/* Every branch condition must be steady, so that a thread takes the same path in all the launches.
 * Each register is then modelled by the join of all the values written to it. The instructions are
 * evaluated repeatedly until no register's model changes. */

#include "toolchain/freedom/wf-proof.h"

#include "base/wf-arrays.h"
#include "toolchain/freedom/wf-evaluate.h"

#define MAX_PASSES 16
#define MAX_OPERANDS 3

/* A register has a symbol for its own value, and one for each way of widening it. */
enum
{
  OWN,
  ZERO_EXTENDED,
  SIGN_EXTENDED,
  SYMBOLS_PER_REGISTER,
};

typedef struct
{
  /* The join of all values written so far; NULL before the first write. */
  WfPackedPolynomial *joined;
  /* The last value written, valid while `stretch` is the current one. */
  WfPackedPolynomial *latest;

  guint stretch;
  guint8 n_writes; /* Saturates at 2. A write inside a loop counts as 2. */
} Register;

typedef struct
{
  const WfPtxBody *body;
  const WfView *view;
  Register *registers;
  gboolean *strides;
  guint stretch; /* Counts the runs of instructions that no branch leads into. */
  gboolean has_changed;
} Proof;

/* A symbol stands for a single value, so only a register that is written once gets one. */
static WfSymbol
get_symbol (const Proof *self, WfArgument argument, int which)
{
  return argument.kind == WF_ARGUMENT_REGISTER && self->registers[argument.value].n_writes == 1
             ? WF_FIRST_FREE_SYMBOL + SYMBOLS_PER_REGISTER * (WfSymbol)argument.value + which
             : WF_SYMBOL_VAGUE;
}

static const WfPackedPolynomial *
get_contents (const Proof *self, gint64 number)
{
  const Register *source = &self->registers[number];

  return source->stretch == self->stretch ? source->latest : source->joined;
}

static WfPolynomial
read_argument (const Proof *self, WfArgument argument, int bits)
{
  WfPolynomial value;

  if (argument.kind == WF_ARGUMENT_NUMBER)
    return wf_polynomial_of_number (bits == 32 ? (gint32)argument.value : argument.value);
  if (argument.kind == WF_ARGUMENT_GEOMETRY)
    return self->view->values[argument.value];
  if (argument.kind == WF_ARGUMENT_OTHER || get_contents (self, argument.value) == NULL)
    return wf_polynomial_of_symbol (WF_SYMBOL_VAGUE, WF_RANGE_WRAPPED);

  value = wf_polynomial_unpack (get_contents (self, argument.value));
  wf_polynomial_name (&value, get_symbol (self, argument, OWN));
  return value;
}

static gboolean
is_steady (const Proof *self, WfArgument argument)
{
  const WfPolynomial value = read_argument (self, argument, 64);

  return wf_polynomial_is_steady (&value);
}

static void
replace (WfPackedPolynomial **place, const WfPolynomial *value)
{
  g_free (*place);
  *place = wf_polynomial_pack (value);
}

static void
write_register (Proof *self, gint64 number, const WfPolynomial *value, gboolean is_sure)
{
  Register *target = &self->registers[number];
  const WfPolynomial before
      = target->joined != NULL ? wf_polynomial_unpack (target->joined) : *value;
  const WfPolynomial after = wf_polynomial_join (before, *value);

  if (target->joined == NULL || !wf_polynomial_equal (&before, &after))
    {
      replace (&target->joined, &after);
      self->has_changed = TRUE;
    }
  target->stretch = is_sure && target->n_writes > 1 ? self->stretch : 0;
  if (target->stretch != 0)
    replace (&target->latest, value);
}

static WfPolynomial
read_operand (const Proof *self, const WfInstruction *instruction, guint index)
{
  const WfOpcode opcode = instruction->opcode;
  const WfArgument argument = wf_ptx_body_get_argument (self->body, instruction, 1 + index);
  const gboolean is_signed = (opcode.flags & WF_OP_IS_SIGNED) != 0;
  WfPolynomial value;

  /* The addend of mad.wide is already 64 bits wide. */
  if (opcode.result_bits <= opcode.operand_bits || index == 2)
    return read_argument (self, argument, MAX (opcode.result_bits, opcode.operand_bits));
  value = read_argument (self, argument, opcode.operand_bits);
  return wf_evaluate_widening (
      value, is_signed, get_symbol (self, argument, is_signed ? SIGN_EXTENDED : ZERO_EXTENDED));
}

static gboolean
adds_total (WfOp op, const WfPolynomial *operands)
{
  const WfPolynomial product
      = op == WF_OP_MAD ? wf_polynomial_multiply (operands[0], operands[1]) : WF_POLYNOMIAL_LOST;

  if (op == WF_OP_ADD)
    return wf_polynomial_is_multiple_of (&operands[0], WF_SYMBOL_TOTAL)
           || wf_polynomial_is_multiple_of (&operands[1], WF_SYMBOL_TOTAL);
  return wf_polynomial_is_multiple_of (&product, WF_SYMBOL_TOTAL);
}

static void
compute (Proof *self, const WfInstruction *instruction)
{
  const gint64 target = wf_ptx_body_get_argument (self->body, instruction, 0).value;
  WfPolynomial operands[MAX_OPERANDS] = { 0 }, result;

  for (guint i = 0; i + 1 < instruction->n_arguments; i++)
    operands[i] = read_operand (self, instruction, i);
  result = wf_evaluate (instruction->opcode, operands);
  /* Cooperative groups mask a tile's index to 16 bits. Record that a shifted thread rank or block
   * size is small, so that the mask is known not to change it. */
  if (instruction->opcode.op == WF_OP_SHR && !result.is_lost && result.range >= WF_RANGE_SIGNED
      && wf_view_counts_threads (self->view, &operands[0]))
    result.range = WF_RANGE_OF_BLOCK;
  write_register (self, target, &result, instruction->guard == WF_UNKNOWN);
  if (self->strides != NULL && instruction->may_repeat)
    self->strides[target] = adds_total (instruction->opcode.op, operands) || self->strides[target];
}

/* Returns FALSE if the instruction may behave differently between the launches. */
static gboolean
step (Proof *self, const WfInstruction *instruction)
{
  const WfPolynomial vague = wf_polynomial_of_symbol (WF_SYMBOL_VAGUE, WF_RANGE_WRAPPED);

  self->stretch += instruction->has_label;
  if (instruction->guard != WF_UNKNOWN
      && !is_steady (self, (WfArgument){ WF_ARGUMENT_REGISTER, instruction->guard }))
    return FALSE;
  if (instruction->opcode.op >= WF_FIRST_PLAIN_OP)
    {
      compute (self, instruction);
      return TRUE;
    }

  for (guint i = instruction->n_results; i < instruction->n_arguments; i++)
    if (!is_steady (self, wf_ptx_body_get_argument (self->body, instruction, i)))
      return FALSE;
  for (guint i = 0; i < instruction->n_results; i++)
    {
      const WfArgument result = wf_ptx_body_get_argument (self->body, instruction, i);

      if (result.kind == WF_ARGUMENT_REGISTER)
        write_register (self, result.value, &vague, instruction->guard == WF_UNKNOWN);
    }
  return TRUE;
}

static void
count_writes (const Proof *self)
{
  WF_FOREACH (const WfInstruction, instruction, self->body->instructions)
    for (guint j = 0; j < instruction->n_results; j++)
      {
        const WfArgument result = wf_ptx_body_get_argument (self->body, instruction, j);

        if (result.kind == WF_ARGUMENT_REGISTER)
          self->registers[result.value].n_writes
              = instruction->may_repeat || self->registers[result.value].n_writes > 0 ? 2 : 1;
      }
}

static gboolean
settle (Proof *self)
{
  for (int pass = 0; pass < MAX_PASSES; pass++)
    {
      self->has_changed = FALSE;
      self->stretch++;
      WF_FOREACH (const WfInstruction, instruction, self->body->instructions)
        if (!step (self, instruction))
          return FALSE;
      if (!self->has_changed)
        return TRUE;
    }
  return FALSE;
}

gboolean
wf_proof_holds (const WfPtxBody *body, const WfView *view, gboolean *strides)
{
  g_autofree Register *registers = g_new0 (Register, body->n_registers + 1);
  Proof self = { body, view, registers };
  gboolean holds;

  self.strides = strides;
  count_writes (&self);
  holds = settle (&self);
  for (guint i = 0; i < body->n_registers; i++)
    {
      g_free (registers[i].joined);
      g_free (registers[i].latest);
    }
  return holds;
}
