#include "output/wf-views.h"

#include "project/wf-own-files.h"

#include <string.h>

#define CONTEXT_LINES 3

/* The current folder if every edited file is under it, or else the top of their repository, or else
 * the deepest folder that holds them all. */
static char *
dup_root (const WfSourcePatch *patch)
{
  g_autofree char *root = g_get_current_dir ();
  gboolean is_here = TRUE;

  WF_FOREACH_PTR (const WfEdit, edit, patch->edits)
    is_here &= wf_path_is_under (edit->file, root);
  if (is_here)
    return g_steal_pointer (&root);

  g_free (root);
  root = g_path_get_dirname (((const WfEdit *)patch->edits->pdata[0])->file);
  WF_FOREACH_PTR (const WfEdit, edit, patch->edits)
    while (!wf_path_is_under (edit->file, root))
      *strrchr (root, '/') = '\0';
  for (g_autofree char *top = g_strdup (root); *top != '\0'; *strrchr (top, '/') = '\0')
    {
      g_autofree char *repository = g_build_filename (top, ".git", NULL);

      if (g_file_test (repository, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&top);
    }
  return g_strdup (*root != '\0' ? root : "/");
}

/* patch and git both read a name in quotes as C does. */
static void
append_name (GString *out, const char *lead, const char *side, const char *path)
{
  g_autofree char *escaped = g_strescape (path, NULL);

  g_string_append_printf (
      out,
      g_str_equal (escaped, path) && strchr (path, ' ') == NULL ? "%s %s/%s\n" : "%s \"%s/%s\"\n",
      lead, side, escaped);
}

/* The last line is empty if the text ends with a newline. */
static void
append_lines (GString *out, char sign, char *const *lines, guint first, guint end)
{
  for (guint i = first; i < end; i++)
    g_string_append_printf (out, "%c%s\n%s", sign, lines[i],
                            lines[i + 1] == NULL ? "\\ No newline at end of file\n" : "");
}

/* No edit adds or removes a line, so the two texts are compared line by line. */
static void
append_hunks (GString *out, char *const *old, char *const *new, guint n_lines)
{
  for (guint line = 0, end; line < n_lines; line = MAX (end, line + 1))
    {
      const guint first = line - MIN (line, CONTEXT_LINES);
      guint last = line;

      end = 0;
      if (g_str_equal (old[line], new[line]))
        continue;
      for (guint i = line; i < n_lines && i <= last + 2 * CONTEXT_LINES + 1; i++)
        last = g_str_equal (old[i], new[i]) ? last : i;
      end = MIN (last + CONTEXT_LINES + 1, n_lines);
      g_string_append_printf (out, "@@ -%u,%u +%u,%u @@\n", first + 1, end - first, first + 1,
                              end - first);
      for (guint from = first, to = first; from < end; from = to)
        {
          const gboolean is_same = g_str_equal (old[from], new[from]);

          while (to < end && g_str_equal (old[to], new[to]) == is_same)
            to++;
          append_lines (out, is_same ? ' ' : '-', old, from, to);
          append_lines (out, '+', new, from, is_same ? from : to);
        }
    }
}

static void
append_file (GString *out, const WfSourcePatch *patch, const char *file, const char *root)
{
  const char *text = g_hash_table_lookup (patch->texts, file),
             *path = file + strlen (root) + !g_str_equal (root, "/");
  g_autoptr (GString) edited = g_string_new (text);
  g_auto (GStrv) old = g_strsplit (text, "\n", -1);
  g_auto (GStrv) new = NULL;

  wf_patch_apply (patch->edits, file, edited);
  new = g_strsplit (edited->str, "\n", -1);
  append_name (out, "---", "a", path);
  append_name (out, "+++", "b", path);
  append_hunks (out, old, new, g_strv_length (old) - g_str_has_suffix (text, "\n"));
}

/* Text before the first file is ignored by patch and git, as long as no line of it looks like a
 * diff. */
static void
append_comment (GString *out, const char *lead, const char *text)
{
  g_autoptr (GString) paragraph = g_string_new (NULL);
  g_autofree char *line = wf_text_dup_line (text, G_MAXINT);

  wf_paragraph_append (paragraph, lead, line);
  g_string_truncate (paragraph, paragraph->len - 1);
  g_string_replace (paragraph, "\n", "\n# ", 0);
  g_string_append_printf (out, "# %s\n", paragraph->str);
}

static void
append_items (GString *out, const WfSourcePatch *patch, gboolean are_left_out)
{
  const char *heading = are_left_out ? "#\n# Not in the patch:\n" : "#\n";

  WF_FOREACH (const WfPatchItem, item, patch->items)
    {
      g_autofree char *text = NULL;

      if ((item->reason != NULL) != are_left_out)
        continue;
      text = are_left_out ? g_strdup_printf ("%s: %s. Left out because %s.", item->place,
                                             item->text, item->reason)
                          : g_strdup_printf ("%s: %s.", item->place, item->text);
      g_string_append (out, heading);
      heading = "";
      append_comment (out, "- ", text);
      if (item->snippet != NULL)
        append_comment (out, "    ", item->snippet);
    }
}

void
wf_export_patch (GString *out, const WfSourcePatch *patch)
{
  g_autofree char *root = dup_root (patch), *here = g_get_current_dir ();
  g_autofree char *how = g_strconcat (
      "Each edit was compiled and its launch read back, but nothing was timed. Apply it with "
      "“patch -p1”",
      g_str_equal (root, here) ? "" : " in ", g_str_equal (root, here) ? "" : root, ".", NULL);
  const char *file = NULL;

  append_comment (out, "",
                  patch->edits->len > 0   ? how
                  : patch->items->len > 0 ? "No edit is proved safe."
                                          : "There is nothing to change.");
  append_items (out, patch, FALSE);
  append_items (out, patch, TRUE);
  WF_FOREACH_PTR (const WfEdit, edit, patch->edits)
    {
      if (g_strcmp0 (edit->file, file) != 0)
        append_file (out, patch, edit->file, root);
      file = edit->file;
    }
}
