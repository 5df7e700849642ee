#include "project/patch/wf-unified-diff.h"

#include "project/tree/wf-tree-copy.h"
#include "project/wf-own-files.h"

#include <string.h>

#define CONTEXT_LINES 3

/* The folder @here if every edited file is under it, or else the top of their repository, or else
 * the deepest folder that holds them all. */
static char *
dup_root (const GPtrArray *files, const char *here)
{
  g_autofree char *root = NULL;
  gboolean is_here = TRUE;

  WF_FOREACH_PTR (const char, file, files)
    is_here &= wf_path_is_under (file, here);
  if (is_here)
    return g_strdup (here);

  root = g_path_get_dirname (files->pdata[0]);
  WF_FOREACH_PTR (const char, file, files)
    while (!wf_path_is_under (file, root))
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

/* The text that a source file had when its edits were made, since the user may have saved it again.
 * Other files are edited only in a copy. */
static GString *
dup_text (const WfPatchPlan *plan, const char *file)
{
  g_autofree char *bytes = NULL;
  GHashTableIter each;
  gpointer code;

  for (g_hash_table_iter_init (&each, plan->codes); g_hash_table_iter_next (&each, NULL, &code);)
    {
      const WfSourceText *source
          = code != NULL ? g_hash_table_lookup (((const WfUserCode *)code)->sources, file) : NULL;

      if (source != NULL)
        return g_string_new (source->bytes);
    }
  g_file_get_contents (file, &bytes, NULL, NULL);
  return g_string_new (bytes);
}

static GStrv
dup_lines (const WfPatchPlan *plan, const GString *text)
{
  g_autofree char *own = wf_text_dup_unmoved (text->str, plan->prefix);

  return g_strsplit (own, "\n", -1);
}

static void
append_file (GString *out, const WfPatchPlan *plan, const GPtrArray *edits, const char *path,
             const char *root)
{
  const char *name = path + strlen (root) + !g_str_equal (root, "/");
  g_autofree char *file = g_strconcat (plan->prefix, path, NULL);
  g_autoptr (GString) text = dup_text (plan, file);
  g_auto (GStrv) old = dup_lines (plan, text);
  g_auto (GStrv) new = NULL;

  wf_patch_apply (edits, file, text);
  new = dup_lines (plan, text);
  append_name (out, "---", "a", name);
  append_name (out, "+++", "b", name);
  append_hunks (out, old, new, g_strv_length (old) - g_str_has_suffix (text->str, "\n"));
}

void
wf_source_patch_set_edits (WfSourcePatch *patch, const WfPatchPlan *plan, const GPtrArray *edits)
{
  g_autofree char *here = plan->folder != NULL ? g_strdup (plan->folder) : g_get_current_dir ();
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  GString *out = g_string_new (NULL);

  WF_FOREACH_PTR (const WfEdit, edit, edits)
    if (!g_ptr_array_find_with_equal_func (files, edit->file + strlen (plan->prefix), g_str_equal,
                                           NULL))
      g_ptr_array_add (files, edit->file + strlen (plan->prefix));
  patch->folder = dup_root (files, here);
  WF_FOREACH_PTR (const char, file, files)
    append_file (out, plan, edits, file, patch->folder);
  g_free (patch->diff);
  patch->diff = g_string_free (out, FALSE);
}
