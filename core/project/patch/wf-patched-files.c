#include "project/patch/wf-patched-files.h"

#include "project/patch/wf-unified-diff.h"
#include "project/tree/wf-tree-copy.h"
#include "project/wf-own-files.h"

#include <string.h>

/* The folder @here, which may be NULL, if every edited file is under it, or else the top of their
 * repository, or else the deepest folder that holds them all. */
static char *
dup_root (const GPtrArray *files, const char *here)
{
  g_autofree char *root = NULL;
  gboolean is_here = here != NULL || files->len == 0;

  WF_FOREACH_PTR (const char, file, files)
    is_here = is_here && wf_path_is_under (file, here);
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

/* The text that a source file had when its edits were made, since the user may have saved it again.
 * Other files are edited only in a copy. */
static char *
dup_text (const WfPatchPlan *plan, const char *file)
{
  char *bytes = NULL;
  GHashTableIter each;
  gpointer code;

  for (g_hash_table_iter_init (&each, plan->codes); g_hash_table_iter_next (&each, NULL, &code);)
    {
      const WfSourceText *source
          = code != NULL ? g_hash_table_lookup (((const WfUserCode *)code)->sources, file) : NULL;

      if (source != NULL)
        return g_strdup (source->bytes);
    }
  return g_file_get_contents (file, &bytes, NULL, NULL) ? bytes : g_strdup ("");
}

/* A copy has longer paths in its text, so its offsets are not those of the user's file. */
static guint
get_own_offset (const WfPatchPlan *plan, const char *text, guint offset)
{
  const gsize length = strlen (plan->prefix);
  guint own = offset;

  for (const char *at = text;
       length > 0 && (at = strstr (at, plan->prefix)) != NULL && at + length <= text + offset;
       at += length)
    own -= length;
  return own;
}

static const char *
get_name (const WfSourcePatch *patch, const char *path)
{
  return path + strlen (patch->folder) + !g_str_equal (patch->folder, "/");
}

static GPtrArray *
dup_own_edits (const WfSourcePatch *patch, const WfPatchPlan *plan, GHashTable *texts,
               const GPtrArray *edits)
{
  GPtrArray *own = wf_patch_new ();

  WF_FOREACH_PTR (const WfEdit, edit, edits)
    {
      const char *text = g_hash_table_lookup (texts, edit->file + strlen (plan->prefix));
      g_autofree char *code = wf_text_dup_unmoved (edit->code->str, plan->prefix);
      const guint start = get_own_offset (plan, text, edit->offset);

      wf_patch_replace (own, get_name (patch, edit->file + strlen (plan->prefix)), start,
                        get_own_offset (plan, text, edit->offset + edit->length) - start, code);
    }
  return own;
}

static void
add_passage (const WfPatchedFile *file, const char *text, const char *start, const char *end)
{
  GArray *passages = file->passages;
  const WfPassage *last
      = passages->len > 0 ? &g_array_index (passages, WfPassage, passages->len - 1) : NULL;

  if (last != NULL && text + last->offset + strlen (last->text) >= start)
    {
      start = text + last->offset;
      g_array_remove_index (passages, passages->len - 1);
    }
  g_array_append_vals (passages,
                       (&(WfPassage){ 1 + wf_text_count_lines (text, start), start - text,
                                      g_strndup (start, end - start) }),
                       1);
}

static void
add_file (const WfSourcePatch *patch, const WfPatchPlan *plan, const GPtrArray *edits,
          const char *path, const char *moved)
{
  g_autofree char *text = wf_text_dup_unmoved (moved, plan->prefix);
  g_autofree char *checksum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
  const WfPatchedFile *file = wf_source_patch_add_file (patch, get_name (patch, path), checksum);

  WF_FOREACH_PTR (const WfEdit, edit, edits)
    if (g_str_equal (edit->file, file->path))
      {
        const char *start = text + edit->offset, *end = start + edit->length;

        for (int n_ends = 0; start > text && (n_ends += start[-1] == '\n') <= WF_CONTEXT_LINES;)
          start--;
        for (int n_ends = 0; *end != '\0' && n_ends <= WF_CONTEXT_LINES; end++)
          n_ends += *end == '\n';
        add_passage (file, text, start, end);
      }
}

void
wf_source_patch_find_files (WfSourcePatch *patch, const WfPatchPlan *plan)
{
  g_autofree char *here = plan->folder != NULL || plan->project->options->shows_absolute_paths
                              ? g_strdup (plan->folder)
                              : g_get_current_dir ();
  g_autoptr (GPtrArray) planned = wf_source_patch_dup_edits (patch), paths = g_ptr_array_new ();
  g_autoptr (GHashTable) texts = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GPtrArray) edits = NULL;

  WF_FOREACH_PTR (const WfEdit, edit, planned)
    {
      char *path = edit->file + strlen (plan->prefix);

      if (g_hash_table_contains (texts, path))
        continue;
      g_hash_table_insert (texts, path, dup_text (plan, edit->file));
      g_ptr_array_add (paths, path);
    }
  patch->folder = dup_root (paths, here);
  WF_FOREACH (WfPatchItem, item, patch->items)
    {
      g_autoptr (GPtrArray) former = item->edits;

      item->edits = dup_own_edits (patch, plan, texts, former);
    }
  edits = wf_source_patch_dup_edits (patch);
  WF_FOREACH_PTR (const char, path, paths)
    add_file (patch, plan, edits, path, g_hash_table_lookup (texts, path));
}
