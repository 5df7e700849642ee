#include "project/source/wf-kernel-syntax.h"

#include "base/wf-arrays.h"

int
wf_kernel_syntax_find_in_head (const WfUserCode *code, int index, const char *words)
{
  for (int at = index; at >= 0 && !wf_token_is_any (code, at, " ; { } "); at--)
    if (wf_token_is_any (code, at, words))
      return at;
  return -1;
}

GArray *
wf_kernel_syntax_find (const WfUserCode *code, const char *name)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (int));

  WF_FOREACH (const int, index, wf_tokens_find (code, name))
    if (wf_token_reads (code, *index + 1, "(")
        && wf_token_reads (code, wf_token_skip (code, *index + 1), "{")
        && wf_kernel_syntax_find_in_head (code, *index, " __global__ ") >= 0)
      g_array_append_vals (found, index, 1);
  return found;
}

WfTokenRange
wf_kernel_syntax_get_body (const WfUserCode *code, int index)
{
  const int open = wf_token_skip (code, index + 1);

  return (WfTokenRange){ open + 1, wf_token_at (code, open)->partner };
}
