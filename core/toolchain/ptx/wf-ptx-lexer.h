#pragma once

#include <glib.h>
#include <string.h>

/* A piece of the PTX text, not NUL-terminated. A length of 0 marks the end of the input. */
typedef struct
{
  const char *start;
  gsize length;
} WfToken;

/* Splits PTX into words, strings and single punctuation characters ("marks"), and skips comments. A
 * word keeps its dots: "ld.shared::cta.f32" and "%tid.x" are one token each. */
typedef struct
{
  const char *next, *end;
} WfLexer;

WfToken wf_lexer_next (WfLexer *self);

static inline WfToken
wf_lexer_peek (const WfLexer *self)
{
  WfLexer copy = *self;

  return wf_lexer_next (&copy);
}

/* Takes the next token if it is @mark. */
gboolean wf_lexer_accept (WfLexer *self, char mark);

/* If @token, which was just taken, starts a guard such as "@!%p1", returns that guard and makes
 * @token the opcode after it. Otherwise the result is empty, and starts where @token does. */
WfToken wf_lexer_take_guard (WfLexer *self, WfToken *token);

/* Just after a "{", moves past the "}" that matches it. FALSE if there is none. */
gboolean wf_lexer_skip_block (WfLexer *self);

static inline gboolean
wf_token_is (WfToken self, const char *text)
{
  return self.length == strlen (text) && memcmp (self.start, text, self.length) == 0;
}

/* The list of @texts ends with NULL. */
static inline gboolean
wf_token_is_among (WfToken self, const char *const *texts)
{
  for (; *texts != NULL; texts++)
    if (wf_token_is (self, *texts))
      return TRUE;
  return FALSE;
}

static inline gboolean
wf_token_starts_function (WfToken self)
{
  return wf_token_is (self, ".entry") || wf_token_is (self, ".func");
}

static inline gboolean
wf_token_is_mark (WfToken self, char mark)
{
  return self.length == 1 && *self.start == mark;
}

/* A word that is neither a directive nor a number. */
static inline gboolean
wf_token_is_name (WfToken self)
{
  return self.length > 0
         && (g_ascii_isalpha (*self.start) || *self.start == '_' || *self.start == '$'
             || *self.start == '%');
}

static inline gboolean
wf_token_is_directive (WfToken self)
{
  return self.length > 0 && *self.start == '.';
}

/* Takes the first part of a word, up to a dot or "::", from @self. Its length is 0 at the end. */
WfToken wf_token_take_part (WfToken *self);
gboolean wf_token_has_part (WfToken self, const char *part);

/* Reads a whole number in any of PTX's bases. */
gboolean wf_token_to_number (WfToken self, gint64 *out_number);

guint wf_token_hash (gconstpointer token);
gboolean wf_token_equal (gconstpointer a, gconstpointer b);
