#include "input/wf-log-cursor.h"

#include <string.h>

#define MAX_GAP_BYTES 1024
#define MAX_WIDTH 1024
#define NEAR_LINES 4
#define MAX_LINE_STEP 64

static const char *
skip_spaces (const char *p)
{
  for (int i = 0; *p == ' ' && i < MAX_GAP_BYTES; i++)
    p++;
  return p;
}

static const char *
skip_digits (const char *p)
{
  for (int i = 0; g_ascii_isdigit (*p) && i < MAX_GAP_BYTES; i++)
    p++;
  return p;
}

/* Where @line goes on after a prefix like the cursor's, whose numbers and padding may differ. */
static const char *
match_prefix (const WfCursor *self, const char *line)
{
  const char *own = skip_spaces (self->prefix), *p = line;
  const char *own_end = self->prefix_end;

  while (own_end > own && own_end[-1] == ' ')
    own_end--;
  /* A line number looks like the rest of a wrapped figure, except that it counts up. */
  if (own < own_end && skip_digits (own) >= own_end
      && g_ascii_strtoull (skip_spaces (line), NULL, 10) - g_ascii_strtoull (own, NULL, 10)
             > MAX_LINE_STEP)
    return NULL;

  for (; own < own_end; own = skip_spaces (own))
    {
      p = skip_spaces (p);
      if (g_ascii_isdigit (*own) && g_ascii_isdigit (*p))
        {
          own = skip_digits (own);
          p = skip_digits (p);
        }
      else if (*own++ != *p++)
        return NULL;
    }
  for (own = p == line ? self->prefix : own_end; own < self->prefix_end && *p == ' '; own++)
    p++;
  return p;
}

void
wf_cursor_cross (WfCursor *self)
{
  const char *line = self->at + 1;

  self->at = match_prefix (self, line);
  if (self->at != NULL)
    return;

  /* Quoting survives where a paragraph was filled anew. */
  self->at = line;
  for (const char *own = self->prefix;
       own < self->prefix_end && *own == *self->at && strchr (">|# ", *own) != NULL; own++)
    self->at++;
}

void
wf_cursor_skip (WfCursor *self)
{
  /* Markdown's stars put stress on a figure. */
  for (int i = 0; i < MAX_GAP_BYTES; i++)
    if (*self->at == ' ' || *self->at == '*')
      self->at++;
    else if (wf_is_break (*self->at))
      wf_cursor_cross (self);
    else
      break;
}

gboolean
wf_cursor_take (WfCursor *self, const char *phrase)
{
  WfCursor ahead = *self;

  for (; *phrase != '\0'; phrase++)
    {
      if (*ahead.at != *phrase)
        {
          if (*phrase == ' ')
            continue;
          wf_cursor_skip (&ahead);
          if (*ahead.at != *phrase)
            return FALSE;
        }
      ahead.at++;
    }
  *self = ahead;
  return TRUE;
}

gboolean
wf_cursor_sees (const WfCursor *self, const char *phrase)
{
  WfCursor ahead = *self;

  return wf_cursor_take (&ahead, phrase);
}

static void
add_digits (WfCursor *self, gint64 *number)
{
  for (const char *end = skip_digits (self->at); self->at < end; self->at++)
    *number = MIN (*number * 10 + (*self->at - '0'), (gint64)G_MAXINT + 1);
}

gboolean
wf_cursor_take_digits (WfCursor *self, gint64 *out_number)
{
  WfCursor ahead = *self;

  wf_cursor_skip (&ahead);
  if (!g_ascii_isdigit (*ahead.at))
    return FALSE;
  *out_number = 0;
  add_digits (&ahead, out_number);
  *self = ahead;
  return TRUE;
}

gboolean
wf_cursor_take_number (WfCursor *self, const char *unit, gint64 *out_number)
{
  WfCursor ahead = *self;
  gint64 number;

  if (!wf_cursor_take_digits (&ahead, &number))
    return FALSE;
  if (wf_is_break (*ahead.at))
    {
      wf_cursor_skip (&ahead);
      add_digits (&ahead, &number);
    }
  if (!wf_cursor_take (&ahead, unit))
    return FALSE;
  *out_number = number;
  *self = ahead;
  return TRUE;
}

gboolean
wf_cursor_ends_line (const WfCursor *self)
{
  const char next = *skip_spaces (self->at);

  return next == '\0' || wf_is_break (next);
}

/* The length of the line that ends at @end, up to MAX_WIDTH. */
static int
measure_back (const WfCursor *self, const char *end)
{
  int length = 0;

  while (length < MAX_WIDTH && end - length > self->start && end[-length - 1] != '\n')
    length++;
  return length;
}

gboolean
wf_cursor_fills_line (const WfCursor *self)
{
  const int width = measure_back (self, self->at);
  const char *before = self->at - width - 1, *after = self->at;

  for (int i = 0; i < NEAR_LINES && width < MAX_WIDTH; i++)
    {
      int length = 0;

      for (after += *after != '\0'; *after != '\0' && *after != '\n' && length <= width; after++)
        length++;
      if (before > self->start)
        {
          const int earlier = measure_back (self, before);

          before -= earlier + 1;
          length = MAX (length, earlier);
        }
      if (length > width)
        return FALSE;
    }
  return TRUE;
}
