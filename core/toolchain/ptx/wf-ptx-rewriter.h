#pragma once

#include "toolchain/ptx/wf-ptx-lexer.h"

/* What a word of PTX is, to one who adds code there. */
typedef enum
{
  WF_PTX_OTHER,
  /* What is added comes after these, */
  WF_PTX_MODULE_START,
  WF_PTX_BODY_START,
  /* and before these and their guards. */
  WF_PTX_INSTRUCTION,
  WF_PTX_RETURN,
} WfPtxPlace;

/* Copies a module word by word, so that code can be added to `out` on the way. */
typedef struct
{
  GString *out;
  WfPtxPlace place;
  WfToken word, guard;
  WfLexer rest; /* It stands just after the word. */

  /* Private. */
  const char *copied;
  gboolean is_in_head, has_started;
} WfPtxRewriter;

WfPtxRewriter wf_ptx_rewriter_start (const char *ptx);

/* Moves to the next word. Returns FALSE at the end. */
gboolean wf_ptx_rewriter_next (WfPtxRewriter *self);

/* Returns the new text, or NULL if the module does not use 64-bit addresses. */
char *wf_ptx_rewriter_finish (WfPtxRewriter *self);
