#pragma once

#include "shell/wf-shell.h"

/* What a window would lose by discarding some kinds of work: what is unsaved, and what is still
 * being measured. */

typedef struct
{
  char *heading, *body;
} WfQuestion;

/* Returns FALSE, and leaves @out as it is, if nothing would be lost. */
gboolean wf_unsaved_find_question (const WfShell *shell, WfWork discarded, WfQuestion *out);
void wf_question_clear (WfQuestion *self);

/* Stops what is being measured, which then leaves its results in the document. */
void wf_unsaved_stop (const WfShell *shell, WfWork discarded);

/* Stops it, and keeps nothing more of it. */
void wf_unsaved_drop (const WfShell *shell, WfWork discarded);

/* Whether more results are on their way to the document. */
gboolean wf_unsaved_is_pending (const WfShell *shell, WfWork discarded);

/* Whether the document has unsaved tunings. */
gboolean wf_unsaved_has_tunings (const WfShell *shell);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfQuestion, wf_question_clear)
