#include "kernel/tuning/wf-edit.h"

#include "base/wf-arrays.h"
#include "base/wf-numbers.h"

static const char *const comments[] = {
  [WF_PLACE_KERNEL] = "// On the kernel.",
  [WF_PLACE_KERNEL_LIMIT] = "// On the kernel, in place of the limit that it has:",
  [WF_PLACE_TRITON_OPTIONS] = "# Among its launch options:",
  [WF_PLACE_BODY_START] = "// As the first statement of its body:",
  [WF_PLACE_BEFORE_LAUNCH] = "// Once, before its first launch:",
  [WF_PLACE_LAUNCH] = "// At its launch.",
  [WF_PLACE_EACH_LAUNCH] = "// At each of its launches.",
};

static void
free_edit (WfEdit *edit)
{
  g_string_free (edit->remark, TRUE);
  g_string_free (edit->code, TRUE);
  g_free (edit->file);
  g_free (edit);
}

GPtrArray *
wf_patch_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify)free_edit);
}

WfEdit *
wf_patch_add (GPtrArray *patch, WfEditPlace place)
{
  const WfEdit edit = { place, g_string_new (NULL), g_string_new (NULL) };

  g_ptr_array_add (patch, g_memdup2 (&edit, sizeof edit));
  return patch->pdata[patch->len - 1];
}

static int
compare_offsets (gconstpointer first, gconstpointer second)
{
  const WfEdit *a = *(const WfEdit *const *)first, *b = *(const WfEdit *const *)second;
  const int order = g_strcmp0 (a->file, b->file);

  return order != 0 ? order : WF_COMPARE (a->offset, b->offset);
}

static const WfEdit *
find_overlap (const GPtrArray *patch, const char *file, guint offset, guint length)
{
  WF_FOREACH_PTR (const WfEdit, other, patch)
    if (g_strcmp0 (other->file, file) == 0 && offset < other->offset + MAX (other->length, 1)
        && other->offset < offset + MAX (length, 1))
      return other;
  return NULL;
}

static gboolean
is_edit (const WfEdit *edit, guint offset, guint length, const char *code)
{
  return edit->offset == offset && edit->length == length && g_str_equal (edit->code->str, code);
}

gboolean
wf_patch_replace (GPtrArray *patch, const char *file, guint offset, guint length, const char *code)
{
  const WfEdit *other = find_overlap (patch, file, offset, length);
  WfEdit *edit;

  if (other != NULL)
    return is_edit (other, offset, length, code);
  edit = wf_patch_add (patch, WF_PLACE_RANGE);
  g_string_assign (edit->code, code);
  edit->file = g_strdup (file);
  edit->offset = offset;
  edit->length = length;
  g_ptr_array_sort (patch, compare_offsets);
  return TRUE;
}

gboolean
wf_patch_merge (GPtrArray *patch, const GPtrArray *other)
{
  WF_FOREACH_PTR (const WfEdit, edit, other)
    {
      const WfEdit *own = find_overlap (patch, edit->file, edit->offset, edit->length);

      if (own != NULL && !is_edit (own, edit->offset, edit->length, edit->code->str))
        return FALSE;
    }
  WF_FOREACH_PTR (const WfEdit, edit, other)
    wf_patch_replace (patch, edit->file, edit->offset, edit->length, edit->code->str);
  return TRUE;
}

gboolean
wf_patch_edits_file (const GPtrArray *patch, const char *file)
{
  WF_FOREACH_PTR (const WfEdit, edit, patch)
    if (g_strcmp0 (edit->file, file) == 0)
      return TRUE;
  return FALSE;
}

void
wf_patch_apply (const GPtrArray *patch, const char *file, GString *text)
{
  for (guint i = patch->len; i-- > 0;)
    {
      const WfEdit *edit = patch->pdata[i];

      if (g_strcmp0 (edit->file, file) == 0 && edit->offset + edit->length <= text->len)
        g_string_insert (g_string_erase (text, edit->offset, edit->length), edit->offset,
                         edit->code->str);
    }
}

char *
wf_patch_dup_text (const GPtrArray *patch)
{
  GString *out;

  if (patch == NULL)
    return NULL;
  out = g_string_new (NULL);
  WF_FOREACH_PTR (const WfEdit, edit, patch)
    {
      g_autoptr (GString) remark = g_string_new (edit->remark->str);

      g_string_replace (remark, "\n", "\n// ", 0);
      if (edit->place != WF_PLACE_SAVED)
        g_string_append_printf (out, "%s%s\n", comments[edit->place], remark->str);
      g_string_append (out, edit->code->str);
    }
  return g_strchomp (g_string_free (out, FALSE));
}
