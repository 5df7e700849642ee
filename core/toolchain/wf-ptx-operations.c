#include "toolchain/wf-ptx-operations.h"

#include "toolchain/ptx/wf-ptx-lexer.h"

/* Each function counts in a register, and adds that to the variable as it ends. */
#define DECLARE "\n.visible .global .align 8 .u64 " WF_OPERATIONS_VARIABLE ";\n"
#define START "\n\t.reg .b64 warpfit_n;\n\tmov.u64 warpfit_n, 0;\n"
#define FINISH "red.global.add.u64 [" WF_OPERATIONS_VARIABLE "], warpfit_n;\n\t"

static int
count_operations (WfToken word)
{
  static const char *const single[] = { "add", "sub", "mul", "div", "rcp",  "sqrt", "rsqrt",
                                        "sin", "cos", "ex2", "lg2", "tanh", "min",  "max" };
  static const char *const types[] = { "f16", "f16x2", "bf16", "bf16x2", "f32", "f64" };
  const WfToken first = wf_token_take_part (&word);
  int count = wf_token_is (first, "fma") || wf_token_is (first, "mad") ? 2 : 0;

  for (gsize i = 0; i < G_N_ELEMENTS (single); i++)
    count += wf_token_is (first, single[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (types) && count > 0; i++)
    if (wf_token_has_part (word, types[i]))
      return g_str_has_suffix (types[i], "x2") ? 2 * count : count;
  return 0;
}

static const char *
copy_up_to (GString *out, const char *from, const char *to)
{
  g_string_append_len (out, from, to - from);
  return to;
}

char *
wf_ptx_dup_counting_operations (const char *ptx)
{
  GString *out = g_string_new (NULL);
  WfLexer lexer = { ptx, ptx + strlen (ptx) };
  gboolean is_in_head = FALSE;

  for (WfToken token = wf_lexer_next (&lexer); token.length > 0; token = wf_lexer_next (&lexer))
    {
      const WfToken guard = wf_lexer_take_guard (&lexer, &token);
      const int count = wf_token_is_name (token) ? count_operations (token) : 0;
      WfToken rest = token;

      if (wf_token_is (token, ".address_size") && wf_lexer_next (&lexer).length > 0)
        {
          ptx = copy_up_to (out, ptx, lexer.next);
          g_string_append (out, DECLARE);
        }
      else if (is_in_head && wf_token_is_mark (token, '{'))
        {
          ptx = copy_up_to (out, ptx, lexer.next);
          g_string_append (out, START);
        }
      else if (count > 0)
        {
          ptx = copy_up_to (out, ptx, guard.start);
          g_string_append_printf (out, "%.*s add.u64 warpfit_n, warpfit_n, %d;\n\t",
                                  (int)guard.length, guard.start, count);
        }
      else if (wf_token_is (token, "exit")
               || (wf_token_is_name (token) && wf_token_is (wf_token_take_part (&rest), "ret")
                   && wf_token_is_mark (wf_lexer_peek (&lexer), ';')))
        {
          ptx = copy_up_to (out, ptx, guard.start);
          g_string_append_printf (out, "%.*s " FINISH, (int)guard.length, guard.start);
        }
      is_in_head
          = wf_token_is (token, ".entry") || wf_token_is (token, ".func")
            || (is_in_head && !wf_token_is_mark (token, '{') && !wf_token_is_mark (token, ';'));
    }
  return g_string_free (g_string_append (out, ptx), FALSE);
}
