#include "toolchain/ptx/wf-ptx-access.h"

/* 0 if @word is no access to global or shared memory. */
static WfAccessKind
get_kind (WfToken word)
{
  WfToken rest = word;
  const WfToken first = wf_token_take_part (&rest);
  const WfAccessKind kind = wf_token_is (first, "ld") || wf_token_is (first, "ldu")
                                ? WF_ACCESS_READS
                            : wf_token_is (first, "st") ? WF_ACCESS_WRITES
                            : wf_token_is (first, "atom") || wf_token_is (first, "red")
                                ? WF_ACCESS_READS | WF_ACCESS_WRITES
                                : 0;

  if (kind == 0 || rest.length == 0 || wf_token_has_part (rest, "param")
      || wf_token_has_part (rest, "local") || wf_token_has_part (rest, "const"))
    return 0;
  if (wf_token_has_part (rest, "shared"))
    return kind | WF_ACCESS_IS_SHARED;
  return wf_token_has_part (rest, "global") ? kind : kind | WF_ACCESS_IS_GENERIC;
}

int
wf_ptx_count_type_bytes (WfToken word)
{
  gint64 bits = 0, count = 1;

  for (WfToken part = wf_token_take_part (&word); part.length > 0;
       part = wf_token_take_part (&word))
    {
      const gsize n_letters = part.length > 2 && memcmp (part.start, "bf", 2) == 0 ? 2 : 1;
      char *end;

      if (part.length <= n_letters || !g_ascii_isdigit (part.start[n_letters]))
        continue;
      if (*part.start == 'v')
        count = CLAMP (g_ascii_strtoll (part.start + 1, NULL, 10), 1, 8);
      else if (strchr ("bsuf", *part.start) != NULL)
        {
          bits = MIN (g_ascii_strtoll (part.start + n_letters, &end, 10), 128);
          bits *= *end == 'x' ? 2 : 1;
        }
    }
  return (int)CLAMP (bits * count / 8, 1, 32);
}

static WfToken
skip_to (WfLexer *lexer, char mark)
{
  WfToken token;

  do
    token = wf_lexer_next (lexer);
  while (token.length > 0 && !wf_token_is_mark (token, mark) && !wf_token_is_mark (token, ';'));
  return wf_token_is_mark (token, mark) ? token : (WfToken){ 0 };
}

gboolean
wf_ptx_access_read (WfToken opcode, WfLexer operands, WfPtxAccess *out)
{
  WfToken first, end;

  out->kind = get_kind (opcode);
  if (out->kind == 0 || skip_to (&operands, '[').length == 0)
    return FALSE;
  out->bytes = wf_ptx_count_type_bytes (opcode);
  out->base = wf_lexer_next (&operands);
  wf_lexer_accept (&operands, '+');
  first = wf_lexer_peek (&operands);
  end = skip_to (&operands, ']');
  out->offset = (WfToken){ first.start, end.length > 0 ? end.start - first.start : 0 };
  return end.length > 0;
}

/* cvt takes a register of either width. */
void
wf_ptx_access_open_block (const WfPtxAccess *self, gboolean is_narrow, GString *out)
{
  g_string_append_printf (out, "{ .reg .b64 warpfit_a; %s warpfit_a, %.*s; ",
                          is_narrow ? "cvt.u64.u32" : "mov.u64", (int)self->base.length,
                          self->base.start);
  if (self->offset.length > 0)
    g_string_append_printf (out, "add.s64 warpfit_a, warpfit_a, %.*s; ", (int)self->offset.length,
                            self->offset.start);
}
