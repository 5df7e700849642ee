#include "toolchain/wf-ptx-traits.h"

#include "base/wf-arrays.h"
#include "toolchain/ptx/wf-ptx-body.h"

/* The PTX version of CUDA 13.0. */
#define FIRST_VERSION_WITH_PRAGMA 9

#define MAX_COPIES 4

#define WARP_BITS 5

static gboolean
starts_with_any (WfToken word, const char *const *names)
{
  const WfToken first = wf_token_take_part (&word);

  return word.length > 0 && wf_token_is_among (first, names);
}

static void
read_word (WfPtxTraits *self, WfToken word)
{
  static const char *const textures[] = { "tex", "tld4", "txq", "suld", "sust", "sured", NULL };
  static const char *const hidden[]
      = { "cp", "wmma", "wgmma", "ldmatrix", "stmatrix", "multimem", "tcgen05", "tensormap", NULL };
  static const char *const moves[] = { "setmaxnreg", NULL };

  self->uses_textures |= starts_with_any (word, textures);
  self->has_hidden_accesses |= starts_with_any (word, hidden) || wf_token_has_part (word, "async")
                               || wf_token_has_part (word, "bulk");
  self->moves_registers |= starts_with_any (word, moves);
}

static WfFloats
name_floats (WfToken word)
{
  return (wf_token_has_part (word, "f16") || wf_token_has_part (word, "f16x2") ? WF_FLOAT_HALF : 0)
         | (wf_token_has_part (word, "bf16") || wf_token_has_part (word, "bf16x2") ? WF_FLOAT_BRAIN
                                                                                   : 0)
         | (wf_token_has_part (word, "f32") ? WF_FLOAT_SINGLE : 0)
         | (wf_token_has_part (word, "f64") ? WF_FLOAT_DOUBLE : 0);
}

/* What @word may put into global memory. A store of plain bits may hold any float that fits. */
static WfFloats
name_stored_floats (WfToken word)
{
  static const char *const stores[] = { "st", "atom", "red", NULL };
  const WfFloats halves = WF_FLOAT_HALF | WF_FLOAT_BRAIN;

  if (!starts_with_any (word, stores) || wf_token_has_part (word, "param")
      || wf_token_has_part (word, "local") || wf_token_has_part (word, "shared"))
    return 0;
  if (name_floats (word) != 0)
    return name_floats (word);
  if (wf_token_has_part (word, "b16") || wf_token_has_part (word, "u16"))
    return halves;
  return halves | WF_FLOAT_SINGLE | WF_FLOAT_DOUBLE;
}

static int
get_origin (const WfPtxBody *body, const int *origins, const WfInstruction *instruction,
            guint index)
{
  const WfArgument argument = wf_ptx_body_get_argument (body, instruction, index);

  if (argument.kind == WF_ARGUMENT_GEOMETRY)
    return 1 << argument.value;
  return argument.kind == WF_ARGUMENT_REGISTER ? origins[argument.value] : 0;
}

static gboolean
is_copy (const WfInstruction *instruction)
{
  return instruction->opcode.op == WF_OP_MOV || instruction->opcode.op == WF_OP_CVT;
}

/* Whether it divides its operand by the size of a warp, which a register may hold. */
static gboolean
counts_warps (const WfPtxBody *body, const WfInstruction *instruction)
{
  const WfOp op = instruction->opcode.op;
  WfArgument divisor;

  if (op != WF_OP_SHR && op != WF_OP_DIV)
    return FALSE;
  divisor = wf_ptx_body_get_argument (body, instruction, 2);
  return divisor.kind == WF_ARGUMENT_NUMBER
             ? divisor.value == (op == WF_OP_SHR ? WARP_BITS : 1 << WARP_BITS)
             : op == WF_OP_DIV;
}

/* For each register, the special registers that it is a plain copy of, as 1 << WfGeometry. The
 * block's length in warps counts as its length. */
static int *
dup_origins (const WfPtxBody *body)
{
  int *origins = g_new0 (int, body->n_registers + 1);

  for (int pass = 0; pass < MAX_COPIES; pass++)
    WF_FOREACH (const WfInstruction, instruction, body->instructions)
      if (is_copy (instruction) || counts_warps (body, instruction))
        origins[wf_ptx_body_get_argument (body, instruction, 0).value]
            |= get_origin (body, origins, instruction, 1)
               & (is_copy (instruction) ? WF_USES_GEOMETRY : 1 << WF_BLOCK_SIZE);
  return origins;
}

/* Whether blocks along @grid_axis are counted only multiplied by the block's side along @axis. */
static gboolean
scales_blocks (const WfPtxBody *body, const int *origins, int grid_axis, int axis)
{
  const int counts_blocks = (1 << WF_BLOCK_INDEX | 1 << WF_GRID_SIZE) << grid_axis;

  WF_FOREACH (const WfInstruction, instruction, body->instructions)
    for (guint i = instruction->n_results; i < instruction->n_arguments; i++)
      if ((get_origin (body, origins, instruction, i) & counts_blocks) && !is_copy (instruction)
          && !((instruction->opcode.op == WF_OP_MUL || instruction->opcode.op == WF_OP_MAD)
               && i <= 2
               && get_origin (body, origins, instruction, 3 - i) == 1 << (WF_BLOCK_SIZE + axis)))
        return FALSE;
  return TRUE;
}

static void
read_body (WfPtxTraits *self, const WfPtxBody *body)
{
  g_autofree int *origins = dup_origins (body);

  self->scales_block_index &= scales_blocks (body, origins, 0, 0);
  self->has_rows_along_x &= scales_blocks (body, origins, 0, 1);
  self->has_rows_along_y &= scales_blocks (body, origins, 1, 1);
  WF_FOREACH (const WfInstruction, instruction, body->instructions)
    self->numbers_warps |= counts_warps (body, instruction)
                           && (get_origin (body, origins, instruction, 1)
                               & (1 << WF_THREAD_INDEX | 1 << WF_BLOCK_SIZE));
}

static void
read_geometry (WfPtxTraits *self, const WfPtxModule *module)
{
  WfUsage usage = 0;
  gboolean uses_x, uses_y;

  self->scales_block_index = self->has_rows_along_x = self->has_rows_along_y = TRUE;
  WF_FOREACH_PTR (const WfPtxFunction, function, module->functions)
    {
      g_autoptr (WfPtxBody) body = wf_ptx_body_new (module, function);

      usage |= body->usage;
      if (!(usage & WF_USES_UNREAD))
        read_body (self, body);
    }
  uses_x = !(usage & WF_USES_UNREAD) && (usage & 1 << WF_BLOCK_INDEX);
  uses_y = !(usage & WF_USES_UNREAD) && (usage & 1 << (WF_BLOCK_INDEX + 1));
  self->uses_warps = (usage & WF_USES_WARP) != 0;
  self->reads_block_size = (usage & 1 << WF_BLOCK_SIZE) != 0;
  self->reads_grid_size = (usage & 1 << WF_GRID_SIZE) != 0;
  self->scales_block_index &= uses_x;
  self->has_rows_along_x &= uses_x;
  self->has_rows_along_y &= uses_y;
}

WfPtxTraits
wf_ptx_traits_find (const char *ptx, const char *name)
{
  g_autoptr (WfPtxModule) module = wf_ptx_module_new (ptx, strlen (ptx));
  WfLexer lexer = { ptx, ptx + strlen (ptx) };
  WfPtxTraits self = { 0 };
  WfFloats stored = 0;

  if (wf_ptx_module_find (module, (WfToken){ name, strlen (name) }) == NULL)
    return (WfPtxTraits){ .has_hidden_accesses = TRUE };
  for (WfToken token = wf_lexer_next (&lexer); token.length > 0; token = wf_lexer_next (&lexer))
    if (wf_token_is (token, ".version"))
      self.may_spill_to_shared
          = g_ascii_strtoll (lexer.next, NULL, 10) >= FIRST_VERSION_WITH_PRAGMA;
    else if (wf_token_is_name (token) && memchr (token.start, '.', token.length) != NULL)
      {
        read_word (&self, token);
        self.floats |= name_floats (token);
        stored |= name_stored_floats (token);
      }
  if (!self.has_hidden_accesses)
    self.floats &= stored;
  read_geometry (&self, module);
  return self;
}
