#include "toolchain/ptx/wf-ptx-lexer.h"

#define MAX_NUMBER_CHARS 70

static gboolean
is_word_char (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '.' || c == '%' || c == '$';
}

static gboolean
starts_with_pair (const char *p, const char *end, char first, char second)
{
  return end - p >= 2 && p[0] == first && p[1] == second;
}

static const char *
skip_past (const char *p, const char *end, const char *closer)
{
  const char *found = memmem (p, end - p, closer, strlen (closer));

  return found != NULL ? found + strlen (closer) : end;
}

/* @p itself if no comment starts there. */
static const char *
skip_comment (const char *p, const char *end)
{
  if (starts_with_pair (p, end, '/', '/'))
    return skip_past (p + 2, end, "\n");
  return starts_with_pair (p, end, '/', '*') ? skip_past (p + 2, end, "*/") : p;
}

WfToken
wf_lexer_next (WfLexer *self)
{
  const char *p = self->next, *end = self->end, *start;

  do
    {
      while (p < end && g_ascii_isspace (*p))
        p++;
      start = p;
      p = skip_comment (p, end);
    }
  while (p != start);

  if (p < end && !is_word_char (*p))
    p = *p == '"' ? skip_past (p + 1, end, "\"") : p + 1;
  else
    while (p < end && (is_word_char (*p) || starts_with_pair (p, end, ':', ':')))
      p += *p == ':' ? 2 : 1;
  self->next = p;
  return (WfToken){ start, p - start };
}

gboolean
wf_lexer_accept (WfLexer *self, char mark)
{
  WfLexer after = *self;

  if (!wf_token_is_mark (wf_lexer_next (&after), mark))
    return FALSE;
  *self = after;
  return TRUE;
}

WfToken
wf_lexer_take_guard (WfLexer *self, WfToken *token)
{
  WfToken guard = { token->start, 0 };

  if (!wf_token_is_mark (*token, '@'))
    return guard;
  wf_lexer_accept (self, '!');
  wf_lexer_next (self);
  guard.length = self->next - guard.start;
  *token = wf_lexer_next (self);
  return guard;
}

gboolean
wf_lexer_skip_block (WfLexer *self)
{
  const char *p = self->next, *end = self->end;
  gsize depth = 1;

  while (p < end && depth > 0)
    if (*p == '/')
      p = MAX (skip_comment (p, end), p + 1);
    else if (*p == '"')
      p = skip_past (p + 1, end, "\"");
    else
      {
        depth += (*p == '{') - (*p == '}');
        p++;
      }
  self->next = p;
  return depth == 0;
}

WfToken
wf_token_take_part (WfToken *self)
{
  const char *p = self->start, *end = p + self->length, *start;

  while (p < end && (*p == '.' || *p == ':'))
    p++;
  for (start = p; p < end && *p != '.' && *p != ':';)
    p++;
  *self = (WfToken){ p, end - p };
  return (WfToken){ start, p - start };
}

gboolean
wf_token_has_part (WfToken self, const char *part)
{
  while (self.length > 0)
    if (wf_token_is (wf_token_take_part (&self), part))
      return TRUE;
  return FALSE;
}

gboolean
wf_token_to_number (WfToken self, gint64 *out_number)
{
  char digits[MAX_NUMBER_CHARS + 1] = "", *end;
  gboolean is_binary;

  if (self.length == 0 || self.length > MAX_NUMBER_CHARS || !g_ascii_isdigit (*self.start))
    return FALSE;
  memcpy (digits, self.start, self.length - (self.start[self.length - 1] == 'U'));
  is_binary = digits[0] == '0' && g_ascii_tolower (digits[1]) == 'b';
  *out_number = (gint64)g_ascii_strtoull (digits + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
  return *end == '\0';
}

guint
wf_token_hash (gconstpointer token)
{
  const WfToken *self = token;
  guint hash = 0;

  for (gsize i = 0; i < self->length; i++)
    hash = hash * 131 + (guchar)self->start[i];
  return hash;
}

gboolean
wf_token_equal (gconstpointer a, gconstpointer b)
{
  const WfToken *first = a, *second = b;

  return first->length == second->length
         && memcmp (first->start, second->start, first->length) == 0;
}
