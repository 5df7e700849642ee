#include "toolchain/wf-ptx-operations.h"

#include "toolchain/ptx/wf-ptx-rewriter.h"

/* Each function counts in a register, and adds that to the variable as it ends. */
#define DECLARE "\n.visible .global .align 8 .u64 " WF_OPERATIONS_VARIABLE ";\n"
#define START "\n\t.reg .b64 warpfit_n;\n\tmov.u64 warpfit_n, 0;\n"
#define FINISH "red.global.add.u64 [" WF_OPERATIONS_VARIABLE "], warpfit_n;\n\t"

static int
count_operations (WfToken word)
{
  static const char *const single[] = { "add", "sub", "mul", "div",  "rcp", "sqrt", "rsqrt", "sin",
                                        "cos", "ex2", "lg2", "tanh", "min", "max",  NULL };
  static const char *const types[] = { "f16", "f16x2", "bf16", "bf16x2", "f32", "f64" };
  const WfToken first = wf_token_take_part (&word);
  const gboolean is_fused = wf_token_is (first, "fma") || wf_token_is (first, "mad");
  const int count = is_fused ? 2 : wf_token_is_among (first, single);

  for (gsize i = 0; i < G_N_ELEMENTS (types) && count > 0; i++)
    if (wf_token_has_part (word, types[i]))
      return g_str_has_suffix (types[i], "x2") ? 2 * count : count;
  return 0;
}

static void
append_count (GString *out, WfToken guard, int count)
{
  if (count > 0)
    g_string_append_printf (out, "%.*s add.u64 warpfit_n, warpfit_n, %d;\n\t", (int)guard.length,
                            guard.start, count);
}

char *
wf_ptx_dup_counting_operations (const char *ptx)
{
  WfPtxRewriter code = wf_ptx_rewriter_start (ptx);

  while (wf_ptx_rewriter_next (&code))
    if (code.place == WF_PTX_MODULE_START || code.place == WF_PTX_BODY_START)
      g_string_append (code.out, code.place == WF_PTX_MODULE_START ? DECLARE : START);
    else if (code.place == WF_PTX_RETURN)
      g_string_append_printf (code.out, "%.*s " FINISH, (int)code.guard.length, code.guard.start);
    else if (code.place == WF_PTX_INSTRUCTION)
      append_count (code.out, code.guard, count_operations (code.word));
  return wf_ptx_rewriter_finish (&code);
}
