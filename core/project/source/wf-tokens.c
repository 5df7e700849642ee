#include "project/source/wf-tokens.h"

#include "base/wf-text.h"

#include <string.h>

static gsize
measure_splice (const char *at)
{
  return at[0] != '\\' ? 0 : at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

static const char *
skip_to (const char *at, const char *closer)
{
  const char *found = strstr (at, closer);

  return found != NULL ? found + strlen (closer) : at + strlen (at);
}

/* Stays at @at if it has no comment, splice or white space other than a newline. */
static const char *
skip_blank (const char *at)
{
  if (at[0] == '/' && at[1] == '*')
    return skip_to (at + 2, "*/");
  if (at[0] != '/' || at[1] != '/')
    return at + (g_ascii_isspace (*at) && *at != '\n') + measure_splice (at);
  while (*at != '\n' && *at != '\0')
    at += MAX (measure_splice (at), 1);
  return at;
}

static const char *
skip_quoted (const char *at)
{
  const char quote = *at++;

  while (*at != quote && *at != '\n' && *at != '\0')
    at += MAX (measure_splice (at), at[0] == '\\' && at[1] != '\0' ? 2 : 1);
  return at + (*at == quote);
}

static const char *
skip_token (const char *at)
{
  static const char pairs[] = "::->##==!=<=>=+=-=*=/=%=&=|=^=++--&&||";
  const gboolean is_number = g_ascii_isdigit (*at);

  if (*at == '"' || *at == '\'')
    return skip_quoted (at);
  if (!wf_is_identifier_char (*at))
    {
      for (const char *pair = pairs; *pair != '\0'; pair += 2)
        if (at[0] == pair[0] && at[1] == pair[1])
          return at + 2;
      return at + 1;
    }
  while (wf_is_identifier_char (*at)
         || (is_number && (*at == '.' || (*at == '\'' && wf_is_identifier_char (at[1])))))
    at++;
  if (at[-1] == 'R' && *at == '"')
    {
      g_autofree char *closer = g_strdup_printf (")%.*s\"", (int)strcspn (at + 1, "(\n"), at + 1);

      return skip_to (at, closer);
    }
  return at;
}

WfSourceText *
wf_source_text_new (const char *path, char *bytes, GStringChunk *strings)
{
  WfSourceText *self = g_new (WfSourceText, 1);
  g_autoptr (GString) text = g_string_new (NULL);
  WfSourceToken token = { .source = self, .line = 1, .starts_line = TRUE };

  *self = (WfSourceText){ g_strdup (path), bytes,
                          g_array_new (FALSE, FALSE, sizeof (WfSourceToken)) };
  for (const char *at = bytes + wf_text_get_bom_length (bytes, strlen (bytes)), *end; *at != '\0';
       at = end)
    {
      end = *at == '\n' ? at + 1 : skip_blank (at);
      token.starts_line |= *at == '\n';
      if (end == at)
        {
          end = skip_token (at);
          g_string_append_len (g_string_truncate (text, 0), at, end - at);
          token.text = g_string_chunk_insert_const (strings, text->str);
          token.offset = at - bytes;
          token.length = end - at;
          g_array_append_val (self->tokens, token);
          token.starts_line = FALSE;
        }
      token.line += wf_text_count_lines (at, end);
    }
  return self;
}

void
wf_source_text_free (WfSourceText *self)
{
  g_free (self->path);
  g_free (self->bytes);
  g_array_unref (self->tokens);
  g_free (self);
}

guint
wf_source_text_find_line (const WfSourceText *self, int line)
{
  guint low = 0, high = self->tokens->len;

  while (low < high)
    {
      const guint middle = low + (high - low) / 2;

      if (wf_source_text_get_token (self, middle)->line < line)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
