#include "toolchain/ptx/wf-ptx-rewriter.h"

#include "toolchain/ptx/wf-ptx-opcode.h"

WfPtxRewriter
wf_ptx_rewriter_start (const char *ptx)
{
  return (WfPtxRewriter){ g_string_new (NULL), .word = { ptx }, .rest = { ptx, ptx + strlen (ptx) },
                          .copied = ptx };
}

/* A register or a label may be called "ret" too, so it counts only where a statement can start. */
static gboolean
is_return (const WfPtxRewriter *self, WfToken previous)
{
  WfToken rest = self->word;
  const WfToken first = wf_token_take_part (&rest);

  return (wf_token_is (first, "ret") || wf_token_is (first, "exit"))
         && wf_token_is_mark (wf_lexer_peek (&self->rest), ';')
         && (self->guard.length > 0
             || !(wf_token_is_mark (previous, ',') || wf_token_is_directive (previous)
                  || wf_token_has_part (previous, "bra")));
}

static WfPtxPlace
find_place (WfPtxRewriter *self, WfToken previous)
{
  const WfToken word = self->word;

  if (wf_token_is (word, ".address_size") && wf_token_is (wf_lexer_next (&self->rest), "64"))
    return WF_PTX_MODULE_START;
  if (self->is_in_head && wf_token_is_mark (word, '{'))
    return WF_PTX_BODY_START;
  if (!wf_token_is_name (word))
    return WF_PTX_OTHER;
  if (is_return (self, previous))
    return WF_PTX_RETURN;
  return self->guard.length > 0
                 || (memchr (word.start, '.', word.length) != NULL
                     && wf_opcode_parse (word).op != WF_OP_UNKNOWN)
             ? WF_PTX_INSTRUCTION
             : WF_PTX_OTHER;
}

gboolean
wf_ptx_rewriter_next (WfPtxRewriter *self)
{
  const WfToken previous = self->word;
  const char *end;

  self->word = wf_lexer_next (&self->rest);
  self->guard = wf_lexer_take_guard (&self->rest, &self->word);
  self->place = find_place (self, previous);
  self->has_started |= self->place == WF_PTX_MODULE_START;
  self->is_in_head = wf_token_starts_function (self->word)
                     || (self->is_in_head && self->place != WF_PTX_BODY_START
                         && !wf_token_is_mark (self->word, ';'));
  end = self->place >= WF_PTX_INSTRUCTION ? self->guard.start : self->rest.next;
  g_string_append_len (self->out, self->copied, end - self->copied);
  self->copied = end;
  return self->word.length > 0;
}

char *
wf_ptx_rewriter_finish (WfPtxRewriter *self)
{
  return g_string_free (g_steal_pointer (&self->out), !self->has_started);
}
