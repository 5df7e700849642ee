#include "document/wf-excerpt.h"

#include "base/wf-file.h"
#include "base/wf-text.h"

#include <string.h>

#define LINES_BEFORE 5
#define LINES_AFTER 20
#define MAX_LINE_CHARS 400

static GBytes *
load (const WfSource *source, const char *file)
{
  if (source->text != NULL)
    return g_bytes_ref (source->text);
  return g_file_test (file, G_FILE_TEST_IS_REGULAR) ? wf_file_load (file, NULL, NULL) : NULL;
}

static GBytes *
decode (GBytes *contents, const char *encoding)
{
  gsize length;
  const char *bytes = g_bytes_get_data (contents, &length);
  char *converted = encoding != NULL && length > 0
                        ? g_convert (bytes, (gssize)length, "UTF-8", encoding, NULL, &length, NULL)
                        : NULL;

  return converted != NULL ? g_bytes_new_take (converted, length) : g_bytes_ref (contents);
}

static void
append_line (GString *text, int number, const char *start, gsize length)
{
  g_autofree char *raw = g_strndup (start, length);
  g_autofree char *line = wf_text_dup_line (raw, MAX_LINE_CHARS);

  g_string_append_printf (text, "%5d  %s\n", number, line);
}

char *
wf_excerpt_new (const WfSource *source, const char *file, int line, int *out_index)
{
  g_autoptr (GBytes) contents = file != NULL && line > 0 ? load (source, file) : NULL;
  g_autoptr (GBytes) decoded = contents != NULL ? decode (contents, source->encoding) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  const int first = MAX (line - LINES_BEFORE, 1);
  gsize left = 0;
  const char *start = decoded != NULL ? g_bytes_get_data (decoded, &left) : NULL;
  int number = 1;

  for (; left > 0 && number - LINES_AFTER <= line; number++)
    {
      const char *end = memchr (start, '\n', left);
      const gsize length = end != NULL ? (gsize)(end - start) : left;

      if (number >= first)
        append_line (text, number, start, length);
      start += length + (end != NULL);
      left -= length + (end != NULL);
    }
  *out_index = line - first;
  return line > 0 && number > line ? g_string_free (g_steal_pointer (&text), FALSE) : NULL;
}
