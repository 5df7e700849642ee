#include "output/wf-views.h"

#include "project/patch/wf-unified-diff.h"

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

/* Code keeps its lines, so that it can be pasted. */
static void
append_snippet (GString *out, const char *snippet)
{
  g_auto (GStrv) lines = g_strsplit (snippet, "\n", -1);

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *line = wf_text_dup_line (lines[i], G_MAXINT);

      g_string_append_printf (out, "#%s%s\n", *line != '\0' ? "     " : "", line);
    }
}

char *
wf_patch_item_dup_text (const WfPatchItem *item)
{
  return item->reason != NULL ? g_strdup_printf ("%s: %s. Left out because %s.", item->place,
                                                 item->text, item->reason)
                              : g_strdup_printf ("%s: %s.", item->place, item->text);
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
      text = wf_patch_item_dup_text (item);
      g_string_append (out, heading);
      heading = "";
      append_comment (out, "- ", text);
      if (item->snippet != NULL)
        append_snippet (out, item->snippet);
    }
}

void
wf_export_patch (GString *out, const WfSourcePatch *patch, gboolean names_folder)
{
  g_autofree char *here = g_get_current_dir (), *real = wf_output_dup_real_path (here);
  const gboolean is_here
      = !names_folder
        && (g_strcmp0 (patch->folder, here) == 0 || g_strcmp0 (patch->folder, real) == 0);
  g_autofree char *diff = wf_source_patch_dup_diff (patch);
  g_autofree char *text
      = g_strconcat (patch->summary, patch->files->len > 0 ? " Apply it with “patch -p1”" : NULL,
                     is_here ? "" : " in ", is_here ? "" : patch->folder, ".", NULL);

  append_comment (out, "", text);
  append_items (out, patch, FALSE);
  append_items (out, patch, TRUE);
  g_string_append (out, diff);
}
