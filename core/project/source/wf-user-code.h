#pragma once

#include "project/source/wf-macros.h"
#include "toolchain/wf-compiler.h"

/* The user's own part of a translation unit, as its host pass sees it: only the active lines, and
 * with the user's macros expanded. It is not parsed, so all that is read from it is a hypothesis,
 * which a figure from the compiler has to confirm. */
typedef struct
{
  GArray *tokens;      /* Of WfCodeToken. */
  GPtrArray *macros;   /* Each WfMacro that was ever defined. */
  GHashTable *sources; /* A WfSourceText for each path that has been needed, or NULL. */

  /* Private. */
  GHashTable *occurrences;
  GPtrArray *flag_texts;
  GStringChunk *strings;
} WfUserCode;

/* The tokens from `first` up to `end`. */
typedef struct
{
  int first, end;
} WfTokenRange;

/* Bytes of a file. `source` is NULL if there are none. */
typedef struct
{
  const WfSourceText *source;
  guint offset, length;
} WfSourceSpan;

/* Runs the preprocessor. @own_files are the canonical paths of the user's files in @unit. */
WfUserCode *wf_user_code_new (const WfTranslationUnit *unit, const char *const *own_files,
                              WfProgress *progress, GError **error);
void wf_user_code_free (WfUserCode *self);

/* Any index is allowed. Outside the code there are tokens of empty text. */
const WfCodeToken *wf_token_at (const WfUserCode *self, int index);

static inline gboolean
wf_token_reads (const WfUserCode *self, int index, const char *text)
{
  return g_str_equal (wf_token_at (self, index)->text, text);
}

/* Whether the token is among @texts, which are between spaces: " , ; ". */
gboolean wf_token_is_any (const WfUserCode *self, int index, const char *texts);

/* The indices (int) at which the identifier @name occurs, in order. Never NULL. */
const GArray *wf_tokens_find (const WfUserCode *self, const char *name);

/* The index after the token at @index, or after its partner if it opens a bracket. */
int wf_token_skip (const WfUserCode *self, int index);

/* The > that closes the < at @index, or the < that the > there closes; -1 if there is none. */
int wf_token_match_angle (const WfUserCode *self, int index);

/* The item @number of the list that @range has between commas. It is empty if there is none. */
WfTokenRange wf_token_range_get_item (const WfUserCode *self, WfTokenRange range, int number);

/* The text that gives rise to @range, if the tokens on both its sides are spelled in one place. */
WfSourceSpan wf_token_range_get_span (const WfUserCode *self, WfTokenRange range);

WfSourceSpan wf_source_span_of_tokens (const WfSourceToken *first, const WfSourceToken *end);

static inline char *
wf_source_span_dup_text (WfSourceSpan self)
{
  return g_strndup (self.source->bytes + self.offset, self.length);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfUserCode, wf_user_code_free)
