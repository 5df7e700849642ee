#include "toolchain/ptx/wf-shared-arrays.h"

#include "toolchain/ptx/wf-ptx-opcode.h"

/* No GPU has as much shared memory, and the product of two such sizes does not overflow. */
#define MAX_BYTES (1 << 24)

struct WfSharedArrays
{
  GPtrArray *all;
  GHashTable *by_name, *by_register;
};

WfSharedArrays *
wf_shared_arrays_new (void)
{
  const WfSharedArrays arrays
      = { g_ptr_array_new_with_free_func (g_free),
          g_hash_table_new_full (wf_token_hash, wf_token_equal, g_free, NULL),
          g_hash_table_new_full (wf_token_hash, wf_token_equal, g_free, NULL) };

  return g_memdup2 (&arrays, sizeof arrays);
}

void
wf_shared_arrays_free (WfSharedArrays *self)
{
  g_hash_table_unref (self->by_name);
  g_hash_table_unref (self->by_register);
  g_ptr_array_unref (self->all);
  g_free (self);
}

const WfSharedArray *
wf_shared_arrays_find (const WfSharedArrays *self, WfToken name)
{
  const WfSharedArray *array = g_hash_table_lookup (self->by_name, &name);

  return array != NULL ? array : g_hash_table_lookup (self->by_register, &name);
}

gboolean
wf_shared_arrays_is_narrow (const WfSharedArrays *self, const WfPtxAccess *access)
{
  return (access->kind & WF_ACCESS_IS_SHARED) && wf_token_is_name (access->base)
         && !g_hash_table_contains (self->by_name, &access->base);
}

static void
assign (GHashTable *table, WfToken name, const WfSharedArray *array)
{
  g_hash_table_insert (table, g_memdup2 (&name, sizeof name), (gpointer)array);
}

/* Reads the rest of a declaration such as ".shared .align 4 .b8 tile[128], other[2][64];". */
static void
declare (const WfSharedArrays *self, WfLexer rest)
{
  gint64 item_bytes = 1, length;
  WfSharedArray *array = NULL;

  for (WfToken token = wf_lexer_next (&rest);
       token.length > 0 && strchr (";(){", *token.start) == NULL && !wf_token_is (token, ".shared");
       token = wf_lexer_next (&rest))
    if (wf_token_is_directive (token))
      item_bytes = wf_ptx_count_type_bytes (token);
    else if (wf_token_is_name (token))
      {
        array = g_memdup2 (&(WfSharedArray){ token, item_bytes }, sizeof *array);
        g_ptr_array_add (self->all, array);
        assign (self->by_name, token, array);
      }
    else if (array != NULL && wf_token_is_mark (token, '['))
      array->bytes = wf_token_to_number (wf_lexer_peek (&rest), &length)
                         ? MIN (array->bytes * CLAMP (length, 0, MAX_BYTES), MAX_BYTES)
                         : 0;
}

/* The result of a copy or a sum points where its operand does. */
static void
follow (const WfSharedArrays *self, WfOpcode opcode, WfLexer rest)
{
  const WfToken result = wf_lexer_next (&rest);
  const WfSharedArray *array = NULL;

  for (int i = 1; i < opcode.n_operands && array == NULL && wf_lexer_accept (&rest, ','); i++)
    {
      wf_lexer_accept (&rest, '-');
      array = wf_shared_arrays_find (self, wf_lexer_next (&rest));
    }
  assign (self->by_register, result, array);
}

static void
read_word (const WfSharedArrays *self, WfToken word, WfLexer rest)
{
  const WfOpcode opcode
      = self->all->len > 0 && wf_token_is_name (word) ? wf_opcode_parse (word) : (WfOpcode){ 0 };

  if (wf_token_is (word, ".shared"))
    declare (self, rest);
  else if (opcode.op == WF_OP_MOV || opcode.op == WF_OP_CVT || opcode.op == WF_OP_ADD
           || opcode.op == WF_OP_SUB || opcode.op == WF_OP_MAD)
    follow (self, opcode, rest);
}

/* A function is read ahead once, as a register may be set further down than it is used. */
void
wf_shared_arrays_read (WfSharedArrays *self, WfToken word, WfLexer rest)
{
  if (!wf_token_starts_function (word))
    {
      read_word (self, word, rest);
      return;
    }
  g_hash_table_remove_all (self->by_register);
  for (word = wf_lexer_next (&rest); word.length > 0 && !wf_token_starts_function (word);
       word = wf_lexer_next (&rest))
    read_word (self, word, rest);
}
