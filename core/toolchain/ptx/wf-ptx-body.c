#include "toolchain/ptx/wf-ptx-body.h"

#include "base/wf-arrays.h"
#include "base/wf-limits.h"
#include "toolchain/ptx/wf-ptx-names.h"

/* These limit the registers that a function may declare, relative to the size of its text. nvcc
 * declares more than it uses, but stays far below this. */
#define BYTES_PER_REGISTER 4
#define SPARE_REGISTERS 4096

typedef struct
{
  guint instruction, scope;
  WfToken label;
} Branch;

typedef struct
{
  const WfPtxModule *module;
  WfPtxBody *body;
  WfLexer lexer;
  WfPtxNames *names;
  GArray *branches;
  guint64 max_registers;
} Parser;

/* What has been seen of an instruction's operands. */
typedef struct
{
  guint count, depth;
  gboolean are_bare; /* None has brackets, operators or a part of a vector. */
  char first_mark;   /* The first character of the first operand. */
  guint n_in_first;  /* The number of arguments in the first operand. */
  WfToken target;    /* The first word outside brackets. */
} Operands;

/* ---- Operands ---- */

static WfArgument
read_special (Parser *self, WfToken name)
{
  static const char *const geometry[] = { "%tid", "%ntid", "%ctaid", "%nctaid" };
  static const char lane[] = "%lane"; /* The prefix of %laneid and of the %lanemask registers. */
  const WfToken base = wf_token_take_part (&name);

  for (int i = 0; i < (int)G_N_ELEMENTS (geometry); i++)
    if (wf_token_is (base, geometry[i]) && name.length == 2 && name.start[1] >= 'x'
        && name.start[1] <= 'z')
      {
        const int which = 3 * i + name.start[1] - 'x';

        self->body->usage |= 1 << which;
        return (WfArgument){ WF_ARGUMENT_GEOMETRY, which };
      }
  self->body->usage |= wf_token_is ((WfToken){ base.start, MIN (base.length, strlen (lane)) }, lane)
                           ? WF_USES_WARP
                           : WF_USES_UNKNOWN;
  return (WfArgument){ WF_ARGUMENT_OTHER };
}

static WfArgument
read_name (Parser *self, WfToken name, Operands *operands)
{
  WfToken rest = name;
  const gint64 number = wf_ptx_names_find_register (self->names, wf_token_take_part (&rest));

  if (number != WF_UNKNOWN)
    {
      operands->are_bare &= rest.length == 0;
      return (WfArgument){ WF_ARGUMENT_REGISTER, number };
    }
  if (wf_token_is (name, "WARP_SZ"))
    return (WfArgument){ WF_ARGUMENT_NUMBER, WF_WARP_SIZE };
  if (wf_ptx_module_is_shared (self->module, name))
    self->body->usage |= WF_USES_SHARED;
  if (wf_ptx_module_is_dynamic (self->module, name))
    self->body->usage |= WF_USES_DYNAMIC_SHARED;
  return *name.start == '%' ? read_special (self, name) : (WfArgument){ WF_ARGUMENT_OTHER };
}

static void
read_operand_token (Parser *self, WfToken token, Operands *operands)
{
  WfArgument argument = { WF_ARGUMENT_NUMBER };

  if (wf_token_is_name (token))
    {
      argument = read_name (self, token, operands);
      if (operands->depth == 0 && operands->target.length == 0)
        operands->target = token;
    }
  else if (wf_token_is_mark (token, '-')
           && wf_token_to_number (wf_lexer_peek (&self->lexer), &argument.value))
    {
      wf_lexer_next (&self->lexer);
      argument.value = (gint64)(0 - (guint64)argument.value);
    }
  else if (!g_ascii_isdigit (*token.start))
    {
      operands->are_bare = FALSE;
      operands->depth
          += (strchr ("([{", *token.start) != NULL) - (strchr (")]}", *token.start) != NULL);
      return;
    }
  else if (!wf_token_to_number (token, &argument.value))
    argument = (WfArgument){ WF_ARGUMENT_OTHER };

  g_array_append_val (self->body->arguments, argument);
  operands->n_in_first += operands->count == 1;
}

static gboolean
read_operands (Parser *self, Operands *operands)
{
  for (;;)
    {
      const WfToken token = wf_lexer_next (&self->lexer);

      if (token.length == 0 || wf_token_is_mark (token, ';'))
        return token.length > 0 && operands->depth == 0;
      if (operands->count == 0)
        *operands = (Operands){ .count = 1, .are_bare = TRUE, .first_mark = *token.start };
      if (wf_token_is_mark (token, ',') && operands->depth == 0)
        operands->count++;
      else
        read_operand_token (self, token, operands);
    }
}

/* ---- Statements ---- */

/* The device runtime's functions have no body in the module, but are known not to depend on the
 * launch geometry. */
static void
add_call (Parser *self, WfToken name)
{
  static const char *const runtime[] = { "vprintf", "malloc", "free", "__assertfail", NULL };
  const WfPtxFunction *callee = wf_ptx_names_find_register (self->names, name) == WF_UNKNOWN
                                    ? wf_ptx_module_find (self->module, name)
                                    : NULL;

  if (callee != NULL)
    {
      g_ptr_array_add (self->body->callees, (gpointer)callee);
      return;
    }
  if (!wf_token_is_among (name, runtime))
    self->body->usage |= WF_USES_HIDDEN_CALL;
}

static gboolean
has_result (WfOp op, const Operands *operands)
{
  if (op == WF_OP_CALL)
    return operands->first_mark == '(';
  /* A lone operand, such as the mask of bar.warp.sync, is treated as an input, which is the safe
   * assumption. */
  return operands->first_mark != '[' && operands->count > 1
         && (op == WF_OP_COMPUTE || op == WF_OP_MEMORY || op == WF_OP_WARP
             || op >= WF_FIRST_PLAIN_OP);
}

static WfUsage
get_usage (WfOpcode opcode)
{
  return (opcode.op == WF_OP_UNKNOWN ? WF_USES_UNKNOWN : 0)
         | (opcode.op == WF_OP_WARP ? WF_USES_WARP : 0)
         | (opcode.op == WF_OP_BARRIER || (opcode.flags & WF_OP_IS_FOR_BLOCK) ? WF_USES_BARRIER : 0)
         | (opcode.flags & WF_OP_IS_SHARED ? WF_USES_SHARED : 0);
}

static gboolean
read_instruction (Parser *self, WfToken word, WfInstruction instruction)
{
  WfPtxBody *body = self->body;
  WfOpcode *opcode = &instruction.opcode;
  Operands operands = { 0 };

  *opcode = wf_opcode_parse (word);
  body->usage |= get_usage (*opcode);
  instruction.first_argument = body->arguments->len;
  if (!read_operands (self, &operands))
    return FALSE;

  instruction.n_arguments = body->arguments->len - instruction.first_argument;
  instruction.n_results = has_result (opcode->op, &operands) ? operands.n_in_first : 0;
  instruction.writes_memory = opcode->op != WF_OP_HINT && !(opcode->flags & WF_OP_IS_PRIVATE)
                              && (operands.first_mark == '[' || wf_token_has_part (word, "atom"));
  if (opcode->op >= WF_FIRST_PLAIN_OP
      && (!operands.are_bare || operands.count != opcode->n_operands
          || instruction.n_arguments != operands.count || instruction.n_results != 1
          || wf_ptx_body_get_argument (body, &instruction, 0).kind != WF_ARGUMENT_REGISTER))
    opcode->op = WF_OP_COMPUTE;

  if (opcode->op == WF_OP_CALL)
    add_call (self, operands.target);
  else if (opcode->op == WF_OP_BRANCH)
    g_array_append_vals (self->branches,
                         (&(Branch){ body->instructions->len, wf_ptx_names_get_scope (self->names),
                                     operands.target }),
                         1);
  g_array_append_val (body->instructions, instruction);
  return TRUE;
}

static gboolean
read_guarded (Parser *self)
{
  WfInstruction instruction = { .is_guard_negated = wf_lexer_accept (&self->lexer, '!') };

  instruction.guard = (int)wf_ptx_names_find_register (self->names, wf_lexer_next (&self->lexer));
  return instruction.guard != WF_UNKNOWN
         && read_instruction (self, wf_lexer_next (&self->lexer), instruction);
}

static gboolean
declare_registers (Parser *self, WfToken name)
{
  gint64 count = 0;

  if (wf_lexer_accept (&self->lexer, '<')
      && (!wf_token_to_number (wf_lexer_next (&self->lexer), &count) || count < 0
          || count > G_MAXINT))
    return FALSE;
  return wf_ptx_names_add_registers (self->names, name, (guint)count)
         && wf_ptx_names_count_registers (self->names) <= self->max_registers;
}

/* Moves to the numbers of the next attribute of a .loc directive. Returns FALSE if there are no
 * more attributes. */
static gboolean
skip_source_attribute (WfLexer *lexer)
{
  if (!wf_lexer_accept (lexer, ','))
    return FALSE;
  if (wf_token_is (wf_lexer_next (lexer), "function_name"))
    wf_lexer_next (lexer);
  return TRUE;
}

/* Skips a .loc directive, which does not end in a semicolon: ".loc 1 20 5, function_name
 * $L__info_string0 + 4, inlined_at 1 9 3". */
static void
skip_source_line (WfLexer *lexer)
{
  gint64 number;

  do
    while (wf_token_to_number (wf_lexer_peek (lexer), &number)
           || wf_token_is_mark (wf_lexer_peek (lexer), '+'))
      wf_lexer_next (lexer);
  while (skip_source_attribute (lexer));
}

static gboolean
read_declaration (Parser *self, WfToken token)
{
  static const char *const harmless[]
      = { "local",         "param",       "const",         "global", "pragma",
          "branchtargets", "calltargets", "callprototype", NULL };
  const WfToken kind = wf_token_take_part (&(WfToken){ token.start, token.length });
  const gboolean is_known = wf_token_is (kind, "reg") || wf_token_is (kind, "shared")
                            || wf_token_is_among (kind, harmless);

  if (wf_token_is (kind, "loc"))
    {
      skip_source_line (&self->lexer);
      return TRUE;
    }
  self->body->usage |= wf_token_is (kind, "shared") ? WF_USES_SHARED : 0;

  for (; token.length > 0 && !wf_token_is_mark (token, ';'); token = wf_lexer_next (&self->lexer))
    if (wf_token_is (kind, "reg") && wf_token_is_name (token) && !declare_registers (self, token))
      return FALSE;
  return is_known && token.length > 0;
}

static gboolean
read_statement (Parser *self, WfToken token)
{
  if (wf_token_is_directive (token))
    return read_declaration (self, token);
  if (wf_token_is_mark (token, '{'))
    return wf_ptx_names_open_scope (self->names);
  if (wf_token_is_mark (token, '}'))
    return wf_ptx_names_close_scope (self->names);
  if (wf_token_is_mark (token, '@'))
    return read_guarded (self);
  if (!wf_token_is_name (token))
    return wf_token_is_mark (token, ';');
  if (wf_lexer_accept (&self->lexer, ':'))
    return wf_ptx_names_add_label (self->names, token, self->body->instructions->len);
  return read_instruction (self, token, (WfInstruction){ .guard = WF_UNKNOWN });
}

/* ---- The flow of control ---- */

static gboolean
resolve_branches (const Parser *self)
{
  WF_FOREACH (const Branch, branch, self->branches)
    {
      const gint64 target = wf_ptx_names_find_label (self->names, branch->scope, branch->label);

      if (target == WF_UNKNOWN)
        return FALSE;
      wf_ptx_body_get_instruction (self->body, branch->instruction)->target = (guint)target;
      if (target < self->body->instructions->len)
        wf_ptx_body_get_instruction (self->body, (guint)target)->has_label = TRUE;
    }
  return TRUE;
}

/* Marks the instructions that may be inside a loop. An indirect branch (brx) is assumed to reach
 * any instruction. */
static void
mark_loops (const WfPtxBody *body)
{
  guint earliest_target = G_MAXUINT;
  gboolean has_table = FALSE;

  for (guint i = body->instructions->len; i-- > 0;)
    {
      WfInstruction *instruction = wf_ptx_body_get_instruction (body, i);

      has_table |= instruction->opcode.op == WF_OP_JUMP_TABLE;
      if (instruction->opcode.op == WF_OP_BRANCH)
        earliest_target = MIN (earliest_target, instruction->target);
      instruction->may_repeat = has_table || earliest_target <= i;
    }
  for (guint i = 0; has_table && i < body->instructions->len; i++)
    wf_ptx_body_get_instruction (body, i)->has_label = TRUE;
}

static gboolean
parse (Parser *self)
{
  for (WfToken token = wf_lexer_next (&self->lexer); token.length > 0;
       token = wf_lexer_next (&self->lexer))
    if (!read_statement (self, token))
      return FALSE;
  self->body->n_registers = (guint)wf_ptx_names_count_registers (self->names);
  if (!resolve_branches (self))
    return FALSE;
  mark_loops (self->body);
  return TRUE;
}

WfPtxBody *
wf_ptx_body_new (const WfPtxModule *module, const WfPtxFunction *function)
{
  const WfToken text = function->body;
  g_autoptr (WfPtxNames) names = wf_ptx_names_new ();
  g_autoptr (GArray) branches = g_array_new (FALSE, FALSE, sizeof (Branch));
  WfPtxBody *body = g_new0 (WfPtxBody, 1);

  body->instructions = g_array_new (FALSE, FALSE, sizeof (WfInstruction));
  body->arguments = g_array_new (FALSE, FALSE, sizeof (WfArgument));
  body->callees = g_ptr_array_new ();
  if (text.start == NULL || text.length > WF_MAX_PTX_FUNCTION_BYTES
      || !parse (&(Parser){ module,
                            body,
                            { text.start, text.start + text.length },
                            names,
                            branches,
                            text.length / BYTES_PER_REGISTER + SPARE_REGISTERS }))
    body->usage |= WF_USES_UNREAD;
  return body;
}

void
wf_ptx_body_free (WfPtxBody *self)
{
  g_array_unref (self->instructions);
  g_array_unref (self->arguments);
  g_ptr_array_unref (self->callees);
  g_free (self);
}
