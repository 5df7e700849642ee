#pragma once

#include <glib.h>

typedef struct WfSourceText WfSourceText;

/* A token as it is spelled in a file. < and > always stand alone, so <<< is three tokens. */
typedef struct
{
  const char *text;
  const WfSourceText *source;
  guint offset, length;
  int line;
  gboolean starts_line; /* A line that continues the one before does not count. */
} WfSourceToken;

/* C++ text before preprocessing, without its comments. */
struct WfSourceText
{
  char *path; /* NULL for text that is in no file. */
  char *bytes;
  GArray *tokens;
};

/* Takes @bytes. The tokens' texts go into @strings. */
WfSourceText *wf_source_text_new (const char *path, char *bytes, GStringChunk *strings);
void wf_source_text_free (WfSourceText *self);

static inline const WfSourceToken *
wf_source_text_get_token (const WfSourceText *self, guint index)
{
  return &g_array_index (self->tokens, WfSourceToken, index);
}

/* The index of the first token on or after @line, or the number of tokens. */
guint wf_source_text_find_line (const WfSourceText *self, int line);

static inline gboolean
wf_text_is_name (const char *text)
{
  return g_ascii_isalpha (*text) || *text == '_';
}

static inline gboolean
wf_is_identifier_char (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}
