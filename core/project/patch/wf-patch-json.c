/* The key "diff" is for other programs. What is shown and applied is made again from the files and
 * the edits, so that a saved patch cannot show one thing and do another. Their texts are escaped as
 * in C, because source need not be UTF-8. */

#include "project/patch/wf-patch-json.h"

#include "base/wf-arrays.h"
#include "base/wf-text.h"
#include "project/patch/wf-unified-diff.h"

#include <string.h>

/* Checking takes time in the square of the number of edits, and no patch has more passages. */
#define MAX_EDITS 4096

static json_t *
pack_bytes (const char *bytes)
{
  g_autofree char *escaped = g_strescape (bytes, "\n\t\"");

  return json_string (escaped);
}

static json_t *
pack_item (const WfPatchItem *item)
{
  json_t *edits = json_array ();

  WF_FOREACH_PTR (const WfEdit, edit, item->edits)
    json_array_append_new (edits,
                           json_pack ("{so sI sI so}", "file", pack_bytes (edit->file), "offset",
                                      (json_int_t)edit->offset, "length", (json_int_t)edit->length,
                                      "code", pack_bytes (edit->code->str)));
  return json_pack ("{ss ss ss? ss? so}", "place", item->place, "change", item->text, "left_out",
                    item->reason, "snippet", item->snippet, "edits", edits);
}

static json_t *
pack_file (const WfPatchedFile *file)
{
  json_t *passages = json_array ();

  WF_FOREACH (const WfPassage, passage, file->passages)
    json_array_append_new (passages, json_pack ("{si sI so}", "line", passage->line, "offset",
                                                (json_int_t)passage->offset, "text",
                                                pack_bytes (passage->text)));
  return json_pack ("{so ss so}", "file", pack_bytes (file->path), "sha256", file->checksum,
                    "passages", passages);
}

json_t *
wf_source_patch_to_json (const WfSourcePatch *patch)
{
  g_autofree char *diff = wf_source_patch_dup_diff (patch);
  const gboolean is_text = g_utf8_validate (diff, -1, NULL);
  g_autofree char *encoded = is_text ? NULL : g_base64_encode ((const guchar *)diff, strlen (diff));
  json_t *items = json_array (), *files = json_array ();

  WF_FOREACH (const WfPatchItem, item, patch->items)
    json_array_append_new (items, pack_item (item));
  WF_FOREACH (const WfPatchedFile, file, patch->files)
    json_array_append_new (files, pack_file (file));
  return json_pack ("{so so so? ss? ss*}", "items", items, "files", files, "folder",
                    json_string (patch->folder), "diff", is_text ? diff : NULL, "diff_base64",
                    encoded);
}

static char *
dup_text (const json_t *object, const char *key)
{
  return g_strdup (wf_json_get_text_or (object, key, NULL));
}

/* g_strcompress() warns of a backslash at the end, which is never written. */
static char *
dup_bytes (const json_t *object, const char *key)
{
  g_autofree char *padded = g_strconcat (wf_json_get_text_or (object, key, ""), " ", NULL);
  char *bytes = g_strcompress (padded);

  bytes[MAX (strlen (bytes), 1) - 1] = '\0';
  return bytes;
}

static guint
get_size (const json_t *object, const char *key)
{
  return MAX (wf_members_get_int (WF_MEMBERS (object), key), 0);
}

/* Returns how many edits it has. */
static gsize
read_item (const WfSourcePatch *patch, const json_t *object, gsize n_before)
{
  const json_t *list = json_object_get (object, "edits");
  g_autofree char *place = g_strdup (wf_json_get_text_or (object, "place", "")),
                  *text = g_strdup (wf_json_get_text_or (object, "change", ""));
  g_autofree char *reason = dup_text (object, "left_out"), *snippet = dup_text (object, "snippet");
  g_autoptr (GPtrArray) edits = wf_patch_new ();

  for (gsize i = 0; i < json_array_size (list) && n_before + i < MAX_EDITS; i++)
    {
      const json_t *edit = json_array_get (list, i);
      g_autofree char *file = dup_bytes (edit, "file"), *code = dup_bytes (edit, "code");

      wf_patch_replace (edits, file, get_size (edit, "offset"), get_size (edit, "length"), code);
    }
  wf_source_patch_add_item (patch, (WfPatchItem){ place, text, reason, snippet, edits });
  return json_array_size (list);
}

/* Returns how many passages it has. */
static gsize
read_file (const WfSourcePatch *patch, const json_t *object)
{
  const json_t *list = json_object_get (object, "passages");
  g_autofree char *path = dup_bytes (object, "file");
  const WfPatchedFile *file
      = wf_source_patch_add_file (patch, path, wf_json_get_text_or (object, "sha256", ""));

  for (gsize i = 0; i < json_array_size (list); i++)
    {
      const json_t *item = json_array_get (list, i);
      const WfPassage passage
          = { (int)get_size (item, "line"), get_size (item, "offset"), dup_bytes (item, "text") };

      g_array_append_val (file->passages, passage);
    }
  return file->passages->len;
}

static int
count_lines (const char *text, gsize length)
{
  return wf_text_count_lines (text, text + length);
}

/* Whether exactly one passage has the bytes of @edit, and keeps its number of lines. */
static gboolean
fits (const WfSourcePatch *patch, const WfEdit *edit)
{
  guint n_holders = 0, n_keepers = 0;

  WF_FOREACH (const WfPatchedFile, file, patch->files)
    WF_FOREACH (const WfPassage, passage, file->passages)
      if (g_str_equal (file->path, edit->file) && wf_passage_holds (passage, edit))
        {
          n_holders++;
          n_keepers += count_lines (passage->text + (edit->offset - passage->offset), edit->length)
                       == count_lines (edit->code->str, edit->code->len);
        }
  return n_holders == 1 && n_keepers == 1;
}

static gboolean
is_sound (const WfSourcePatch *patch)
{
  g_autoptr (GPtrArray) edits = wf_source_patch_dup_edits (patch);

  if (edits == NULL || patch->folder == NULL || !g_path_is_absolute (patch->folder))
    return FALSE;
  WF_FOREACH (const WfPatchedFile, file, patch->files)
    if (!wf_patch_edits_file (edits, file->path)
        || g_regex_match_simple ("^/|(^|/)\\.\\.(/|$)", file->path, G_REGEX_RAW, 0))
      return FALSE;
  WF_FOREACH_PTR (const WfEdit, edit, edits)
    if (!fits (patch, edit))
      return FALSE;
  return TRUE;
}

void
wf_source_patch_read_json (WfSourcePatch *patch, const json_t *object)
{
  const json_t *items = json_object_get (object, "items"),
               *files = json_object_get (object, "files");
  gsize n_edits = 0, n_passages = 0;

  patch->folder = dup_text (object, "folder");
  for (gsize i = 0; i < MIN (json_array_size (items), MAX_EDITS); i++)
    n_edits += read_item (patch, json_array_get (items, i), n_edits);
  for (gsize i = 0; i < MIN (json_array_size (files), MAX_EDITS); i++)
    n_passages += read_file (patch, json_array_get (files, i));
  if (n_edits <= MAX_EDITS && n_passages <= n_edits && is_sound (patch))
    return;
  g_array_set_size (patch->files, 0);
  WF_FOREACH (const WfPatchItem, item, patch->items)
    g_ptr_array_set_size (item->edits, 0);
}
