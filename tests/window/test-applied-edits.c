/* Which edits of a patch its file already has. */

#include "document/wf-applied-edits.h"

#include <glib/gstdio.h>

#define ORIGINAL "a = 128;\nb = 16 + c;\n"

/* One item for each: the first is a prefix of what it replaces, the second starts with what it
 * replaces, and the third, a deletion, follows the second directly. */
static const struct
{
  guint offset, length;
  const char *code;
} edits[] = { { 4, 3, "12" }, { 13, 2, "160" }, { 15, 4, "" } };

typedef struct
{
  const char *path;
  const char *text;     /* NULL if the file is missing. */
  const char *expected; /* A digit for each item; NULL if none is applied. */
} Case;

static const Case cases[] = {
  { "/applied/none", ORIGINAL, NULL },
  { "/applied/all", "a = 12;\nb = 160;\n", "111" },
  { "/applied/first", "a = 12;\nb = 16 + c;\n", "100" },
  { "/applied/second", "a = 128;\nb = 160 + c;\n", "010" },
  { "/applied/third", "a = 128;\nb = 16;\n", "001" },
  { "/applied/first-and-third", "a = 12;\nb = 16;\n", "101" },
  { "/applied/another-value", "a = 256;\nb = 16 + c;\n", NULL },
  { "/applied/cut", "a = 12", NULL },
  { "/applied/empty", "", NULL },
  { "/applied/missing", NULL, NULL },
};

static WfSourcePatch *
new_patch (const char *folder)
{
  WfSourcePatch *patch = wf_source_patch_new (NULL);
  const WfPassage passage = { 1, 0, g_strdup (ORIGINAL) };

  patch->folder = g_strdup (folder);
  g_array_append_val (wf_source_patch_add_file (patch, "k.cu", "")->passages, passage);
  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_autoptr (GPtrArray) own = wf_patch_new ();

      wf_patch_replace (own, "k.cu", edits[i].offset, edits[i].length, edits[i].code);
      wf_source_patch_add_item (patch, (WfPatchItem){ .edits = own });
    }
  return patch;
}

static void
test_applied (gconstpointer data)
{
  const Case *c = data;
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "k.cu", NULL);
  g_autoptr (WfSourcePatch) patch = new_patch (folder);
  g_autofree gboolean *applied = NULL;
  char digits[G_N_ELEMENTS (edits) + 1] = "";

  g_assert_true (c->text == NULL || g_file_set_contents (path, c->text, -1, NULL));
  applied = wf_source_patch_dup_applied (patch);
  g_unlink (path);
  g_rmdir (folder);
  for (gsize i = 0; applied != NULL && i < G_N_ELEMENTS (edits); i++)
    digits[i] = applied[i] ? '1' : '0';
  g_assert_cmpstr (applied != NULL ? digits : NULL, ==, c->expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_applied);
  return g_test_run ();
}
