/* The copy has each file at its absolute path under the scratch folder, so relative includes find
 * one another as they did. The original folders follow on the include path, for any header that
 * only the edited code includes. */

#include "project/wf-copy.h"

#include "base/wf-arrays.h"
#include "base/wf-error.h"
#include "project/wf-own-files.h"

#include <string.h>

/* Whether the ".." in an absolute @path never lead above its root. */
static gboolean
stays_inside (const char *path)
{
  g_auto (GStrv) parts = g_strsplit (path, "/", -1);
  int depth = 0;

  for (gsize i = 0; parts[i] != NULL && depth >= 0; i++)
    depth += g_str_equal (parts[i], "..") ? -1 : *parts[i] != '\0' && !g_str_equal (parts[i], ".");
  return depth >= 0 && *path == '/';
}

static gboolean
copy_file (const char *path, const GPtrArray *patch, const WfScratch *scratch, GError **error)
{
  g_autofree char *canonical = g_canonicalize_filename (path, NULL),
                  *escaped = g_strescape (canonical, NULL);
  g_autofree char *copy = wf_scratch_dup_path (scratch, path), *folder = g_path_get_dirname (copy);
  g_autofree char *bytes = NULL, *directive = g_strdup_printf ("#line 1 \"%s\"\n", escaped);
  g_autoptr (GString) text = NULL;
  g_autoptr (GError) cause = NULL;
  gsize length;

  if (!stays_inside (path) || !g_file_get_contents (path, &bytes, &length, NULL))
    return wf_refuse (error, "%s cannot be copied", path);
  text = g_string_new_len (bytes, (gssize)length);
  wf_patch_apply (patch, canonical, text);
  g_string_erase (text, 0, (gssize)wf_text_get_bom_length (text->str, text->len));
  g_string_prepend (text, directive);
  g_mkdir_with_parents (folder, 0700);
  if (!g_file_set_contents_full (copy, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0600,
                                 &cause))
    wf_scratch_explain (cause, error);
  return cause == NULL;
}

/* Whether an edit of @patch defines the macro that @flag does. */
static gboolean
is_redefined (const char *flag, const GPtrArray *patch)
{
  const gsize length = strcspn (flag, "=");

  WF_FOREACH_PTR (const WfEdit, edit, patch)
    if (edit->place == WF_PLACE_FLAG && strchr (flag, ',') == NULL
        && strncmp (edit->code->str, flag, length) == 0 && edit->code->str[length] == '=')
      return TRUE;
  return FALSE;
}

static GStrv
dup_flags (const WfTranslationUnit *unit, const GPtrArray *patch, const WfScratch *scratch)
{
  g_autoptr (GStrvBuilder) flags = g_strv_builder_new ();
  g_autofree char *home = g_path_get_dirname (unit->path);

  for (char *const *flag = unit->flags; *flag != NULL; flag++)
    {
      g_autofree char *copy = stays_inside (*flag) ? wf_scratch_dup_path (scratch, *flag) : NULL;

      if (!is_redefined (*flag, patch))
        g_strv_builder_add (flags, copy != NULL && flag > unit->flags
                                           && !g_str_equal (flag[-1], "-ccbin")
                                           && g_file_test (copy, G_FILE_TEST_EXISTS)
                                       ? copy
                                       : *flag);
    }
  /* System folders come last, so this cannot hide a copy that is itself in such a folder. */
  for (char *const *flag = unit->flags; *flag != NULL; flag++)
    if ((g_str_equal (*flag, "-I") || g_str_equal (*flag, "-isystem")) && flag[1] != NULL)
      g_strv_builder_add_many (flags, "-isystem", flag[1], NULL);
  if (strchr (home, ',') == NULL)
    g_strv_builder_add_many (flags, "-isystem", home, NULL);
  WF_FOREACH_PTR (const WfEdit, edit, patch)
    if (edit->place == WF_PLACE_FLAG)
      g_strv_builder_add (flags, edit->code->str);
  return g_strv_builder_end (flags);
}

WfTranslationUnit *
wf_copy_new_unit (const WfTranslationUnit *unit, const char *const *included,
                  const char *const *own_files, const GPtrArray *patch, const WfScratch *scratch,
                  GError **error)
{
  WfTranslationUnit *copy;

  if (!copy_file (unit->path, patch, scratch, error))
    return NULL;
  for (; *included != NULL; included++)
    {
      g_autofree char *canonical = g_canonicalize_filename (*included, NULL);

      if (g_strv_contains (own_files, canonical) && !copy_file (*included, patch, scratch, error))
        return NULL;
    }

  copy = wf_translation_unit_new ();
  *copy = *unit;
  copy->label = g_strdup (unit->label);
  copy->path = wf_scratch_dup_path (scratch, unit->path);
  copy->program = g_strdup (unit->program);
  copy->flags = dup_flags (unit, patch, scratch);
  copy->host_flags = g_strdupv (unit->host_flags);
  copy->folder = g_strdup (unit->folder);
  copy->build_target = g_strdup (unit->build_target);
  return copy;
}

/* nvcc lists the file that a #line names too, so an original in the list is no fault by itself. */
gboolean
wf_copy_restore_paths (const WfTranslationUnit *unit, GStrv included, const GPtrArray *patch,
                       const WfScratch *scratch, GError **error)
{
  g_autofree char *root = wf_scratch_dup_path (scratch, NULL);
  g_autoptr (GHashTable) copied = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (char **path = included; *path != NULL; path++)
    if (wf_path_is_under (*path, root))
      {
        memmove (*path, *path + strlen (root), strlen (*path) - strlen (root) + 1);
        g_hash_table_add (copied, g_canonicalize_filename (*path, NULL));
      }
  for (char **path = included; *path != NULL; path++)
    {
      g_autofree char *canonical = g_canonicalize_filename (*path, NULL);

      if (wf_patch_edits_file (patch, canonical) && !g_hash_table_contains (copied, canonical)
          && !g_str_equal (canonical, unit->path))
        return wf_refuse (error, "it includes %s by a path that does not reach a copy of it",
                          canonical);
    }
  return TRUE;
}
