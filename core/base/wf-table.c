#include "base/wf-table.h"

#include "base/wf-text.h"

#include <string.h>

/* A wider cell is shown whole, but pushes only its own row out of line. */
#define MAX_PADDED_COLUMNS 96
#define PARAGRAPH_COLUMNS 100
#define MAX_CELL_CHARS 2000

struct WfTable
{
  GPtrArray *cells; /* The titles, and then row after row. */
  GStringChunk *texts;
  GArray *to_right;
};

void
wf_table_add_column (WfTable *self, const char *title)
{
  const gboolean to_right = title[0] == '>';

  g_array_append_val (self->to_right, to_right);
  wf_table_add (self, title + to_right);
}

WfTable *
wf_table_new (const char *first_title, ...)
{
  WfTable *self = g_new (WfTable, 1);
  va_list args;

  self->cells = g_ptr_array_new ();
  self->texts = g_string_chunk_new (4096);
  self->to_right = g_array_new (FALSE, FALSE, sizeof (gboolean));
  va_start (args, first_title);
  for (const char *title = first_title; title != NULL; title = va_arg (args, const char *))
    wf_table_add_column (self, title);
  va_end (args);
  return self;
}

void
wf_table_free (WfTable *self)
{
  g_ptr_array_unref (self->cells);
  g_string_chunk_free (self->texts);
  g_array_unref (self->to_right);
  g_free (self);
}

void
wf_table_add (WfTable *self, const char *text)
{
  g_autofree char *line = wf_text_dup_line (text != NULL ? text : "–", MAX_CELL_CHARS);

  g_ptr_array_add (self->cells, g_string_chunk_insert (self->texts, line));
}

void
wf_table_add_count (WfTable *self, gint64 count)
{
  wf_table_add (self, count >= 0 ? WF_COUNT (count) : NULL);
}

void
wf_table_add_printf (WfTable *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);
  wf_table_add (self, text);
}

static int
measure (const char *text)
{
  int columns = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      const gunichar c = g_utf8_get_char (text);

      columns += c < 0x80 ? 1 : g_unichar_iszerowidth (c) ? 0 : 1 + g_unichar_iswide (c);
    }
  return columns;
}

/* Each column's width; 0 for one that is left out. */
static int *
dup_widths (const WfTable *self)
{
  const guint n_columns = self->to_right->len;
  int *widths = g_new0 (int, n_columns);

  for (guint i = n_columns; i < self->cells->len; i++)
    widths[i % n_columns]
        = MAX (widths[i % n_columns], MIN (measure (self->cells->pdata[i]), MAX_PADDED_COLUMNS));
  for (guint i = 0; i < n_columns; i++)
    if (widths[i] > 0 || self->cells->len == n_columns)
      widths[i] = MAX (widths[i], measure (self->cells->pdata[i]));
  return widths;
}

void
wf_table_append_text (const WfTable *self, GString *out)
{
  const guint n_columns = self->to_right->len;
  g_autofree int *widths = dup_widths (self);
  int owed = 0; /* Spaces, held back so that no line ends in them. */

  for (guint i = 0; i < self->cells->len; i++)
    {
      const guint column = i % n_columns;
      const char *cell = self->cells->pdata[i];
      const int padding = MAX (widths[column] - measure (cell), 0);
      const gboolean to_right = g_array_index (self->to_right, gboolean, column);

      if (widths[column] > 0 && *cell == '\0')
        owed += padding + 2;
      else if (widths[column] > 0)
        {
          g_string_append_printf (out, "%*s%s", owed + (to_right ? padding : 0), "", cell);
          owed = (to_right ? 0 : padding) + 2;
        }
      if (column == n_columns - 1)
        {
          g_string_append_c (out, '\n');
          owed = 0;
        }
    }
}

void
wf_markdown_append_text (GString *out, const char *text)
{
  for (const char *p = text; *p != '\0'; p++)
    {
      /* An underscore inside a word is plain, and names are easier to read without escapes. */
      const gboolean inside_word
          = *p == '_' && p > text && g_ascii_isalnum (p[-1]) && g_ascii_isalnum (p[1]);

      if (strchr ("\\`*_[]<>|&~#$@!", *p) != NULL && !inside_word)
        g_string_append_c (out, '\\');
      g_string_append_c (out, g_ascii_iscntrl (*p) ? ' ' : *p);
    }
}

void
wf_table_append_markdown (const WfTable *self, GString *out)
{
  const guint n_columns = self->to_right->len;
  g_autofree int *widths = dup_widths (self);

  for (guint i = 0; i < self->cells->len; i++)
    {
      if (widths[i % n_columns] > 0)
        {
          g_string_append (out, "| ");
          wf_markdown_append_text (out, self->cells->pdata[i]);
          g_string_append_c (out, ' ');
        }
      if (i % n_columns == n_columns - 1)
        g_string_append (out, "|\n");
      if (i != n_columns - 1)
        continue;

      for (guint column = 0; column < n_columns; column++)
        if (widths[column] > 0)
          g_string_append (out,
                           g_array_index (self->to_right, gboolean, column) ? "| ---: " : "| --- ");
      g_string_append (out, "|\n");
    }
}

void
wf_paragraph_append (GString *out, const char *lead, const char *text)
{
  g_autofree char *line = wf_text_dup_line (text, G_MAXINT);
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  const int indent = measure (lead);
  int column = indent;

  g_string_append (out, lead);
  for (gsize i = 0; words[i] != NULL; i++)
    {
      const int width = measure (words[i]);

      if (i > 0 && column + 1 + width > PARAGRAPH_COLUMNS)
        {
          g_string_append_printf (out, "\n%*s", indent, "");
          column = indent;
        }
      else if (i > 0)
        {
          g_string_append_c (out, ' ');
          column++;
        }
      g_string_append (out, words[i]);
      column += width;
    }
  g_string_append_c (out, '\n');
}
