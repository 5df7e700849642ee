#include "project/wf-line-marker.h"

#include <string.h>

gboolean
wf_line_marker_read (WfLineMarker *self, const char *text)
{
  const char *number = g_str_has_prefix (text, "#line ") ? text + strlen ("#line ") : text + 2,
             *end;
  g_autofree char *escaped = NULL;
  char *name;

  if (text[0] != '#' || (text[1] != ' ' && number == text + 2) || !g_ascii_isdigit (*number))
    return FALSE;
  self->line = (int)MIN (g_ascii_strtoull (number, &name, 10), G_MAXINT / 2);
  if (name[0] != ' ' || name[1] != '"')
    return TRUE;
  for (end = name += 2; *end != '"' && *end != '\n' && *end != '\0'; end++)
    end += end[0] == '\\' && end[1] != '\0';
  escaped = g_strndup (name, end - name);
  g_free (self->file);
  self->file = g_strcompress (escaped);
  return TRUE;
}

char *
wf_line_marker_dup_path (const WfLineMarker *self, const char *folder)
{
  return g_canonicalize_filename (self->file != NULL ? self->file : "", folder);
}

void
wf_line_marker_clear (WfLineMarker *self)
{
  g_clear_pointer (&self->file, g_free);
}
