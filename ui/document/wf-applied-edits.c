#include "document/wf-applied-edits.h"

#include "base/wf-arrays.h"
#include "base/wf-file.h"

#include <string.h>

/* A walk through one file, from edit to edit. */
typedef struct
{
  const char *text;
  gsize length;
  gssize shift;     /* How many bytes the edits that were found so far have added. */
  GPtrArray *found; /* Those edits, in all the files. */
} Walk;

/* Whether the file has @text at the place that was @offset before it was patched. */
static gboolean
has_text (const Walk *self, gsize offset, const char *text)
{
  const gsize start = offset + self->shift, length = strlen (text);

  return start <= self->length && length <= self->length - start
         && memcmp (self->text + start, text, length) == 0;
}

/* An edit is known by its code together with the unchanged text after it, up to @end. If the old
 * and the new text both fit, one starts the other, and the longer one is taken to be there. */
static void
look_for (Walk *self, const WfEdit *edit, const WfPassage *passage, gsize end)
{
  g_autofree char *old
      = g_strndup (passage->text + (edit->offset - passage->offset), end - edit->offset);
  g_autofree char *new = g_strconcat (edit->code->str, old + edit->length, NULL);

  if (has_text (self, edit->offset, new)
      && (edit->code->len > edit->length || !has_text (self, edit->offset, old)))
    {
      g_ptr_array_add (self->found, (gpointer)edit);
      self->shift += (gssize)edit->code->len - (gssize)edit->length;
    }
}

static void
walk_passage (Walk *self, const WfPassage *passage, const char *path, const GPtrArray *edits)
{
  const WfEdit *previous = NULL;

  WF_FOREACH_PTR (const WfEdit, edit, edits)
    if (g_str_equal (edit->file, path) && wf_passage_holds (passage, edit))
      {
        if (previous != NULL)
          look_for (self, previous, passage, edit->offset);
        previous = edit;
      }
  if (previous != NULL)
    look_for (self, previous, passage, passage->offset + strlen (passage->text));
}

static void
walk_file (GPtrArray *found, const char *folder, const WfPatchedFile *file, const GPtrArray *edits)
{
  g_autofree char *path = g_build_filename (folder, file->path, NULL);
  g_autoptr (GBytes) bytes
      = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? wf_file_load (path, NULL, NULL) : NULL;
  Walk walk = { .found = found };

  if (bytes == NULL || g_bytes_get_size (bytes) == 0)
    return;
  walk.text = g_bytes_get_data (bytes, &walk.length);
  WF_FOREACH (const WfPassage, passage, file->passages)
    walk_passage (&walk, passage, file->path, edits);
}

static gboolean
is_same_place (gconstpointer first, gconstpointer second)
{
  const WfEdit *a = first, *b = second;

  return a->offset == b->offset && a->length == b->length && g_str_equal (a->file, b->file);
}

static gboolean
has_all (GPtrArray *found, const GPtrArray *edits)
{
  WF_FOREACH_PTR (const WfEdit, edit, edits)
    if (!g_ptr_array_find_with_equal_func (found, edit, is_same_place, NULL))
      return FALSE;
  return edits->len > 0;
}

gboolean *
wf_source_patch_dup_applied (const WfSourcePatch *patch)
{
  g_autoptr (GPtrArray) edits = wf_source_patch_dup_edits (patch), found = g_ptr_array_new ();
  g_autofree gboolean *applied = g_new (gboolean, patch->items->len);
  gboolean has_any = FALSE;

  WF_FOREACH (const WfPatchedFile, file, patch->files)
    walk_file (found, patch->folder, file, edits);
  for (guint i = 0; i < patch->items->len; i++)
    {
      applied[i] = has_all (found, g_array_index (patch->items, WfPatchItem, i).edits);
      has_any |= applied[i];
    }
  return has_any ? g_steal_pointer (&applied) : NULL;
}
