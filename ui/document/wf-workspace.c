#include "document/wf-workspace.h"

#include "base/wf-error.h"
#include "input/table/wf-report-json.h"

#include <string.h>

#define SNIFFED_BYTES 4096

typedef gboolean (*ReadItem) (WfWorkspace *self, const json_t *item, GError **error);

gboolean
wf_workspace_sniff (const char *bytes, gsize length)
{
  return length > 0 && bytes[0] == '{'
         && g_strstr_len (bytes, MIN (length, SNIFFED_BYTES), "\"warpfit-workspace\"") != NULL;
}

static gboolean
read_use (WfWorkspace *self, const json_t *item, GError **error)
{
  WfUse use;

  if (!wf_json_read_use (WF_MEMBERS (item), NULL, &use, error))
    return FALSE;
  use.sources = wf_json_intern_sources (WF_MEMBERS (item), self->uses);
  wf_use_list_add (self->uses, &use);
  return TRUE;
}

static gboolean
add_field (WfWhatIf *what_if, const char *key, GError **error)
{
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (wf_field_has_role (field, WF_ROLES_FIGURES)
        && g_strcmp0 (key, wf_field_get_key (field)) == 0)
      {
        what_if->fields |= WF_FIELD_BIT (field - wf_field_is_shape (field));
        return TRUE;
      }
  return wf_refuse (error, "changed: expected the names of launch fields");
}

static gboolean
read_what_if (WfWorkspace *self, const json_t *item, GError **error)
{
  const json_t *keys = json_object_get (item, "changed");
  WfWhatIf *what_if;
  WfUse use;

  if (!wf_json_read_use (WF_MEMBERS (item), NULL, &use, error))
    return FALSE;
  what_if = wf_what_if_new (use.build.name, use.build.arch,
                            MAX (wf_members_get_int (WF_MEMBERS (item), "occurrence"), 0));
  g_ptr_array_add (self->what_ifs, what_if);
  for (gsize i = 0; i < json_array_size (keys); i++)
    if (!add_field (what_if, json_string_value (json_array_get (keys, i)), error))
      return FALSE;
  wf_fields_copy (what_if->fields, &use, &what_if->values);
  return TRUE;
}

static gboolean
read_run (WfWorkspace *self, const json_t *lines, GError **error)
{
  WfValidation *results = wf_validation_new ();

  g_ptr_array_add (self->results, results);
  for (gsize i = 0; i < json_array_size (lines); i++)
    if (!wf_run_take (&results->run, json_array_get (lines, i), error))
      return FALSE;
  return results->run.state != WF_RUN_EMPTY || wf_refuse (error, "expected the lines of a run");
}

static gboolean
read_array (WfWorkspace *self, const json_t *root, const char *key, ReadItem read, GError **error)
{
  const json_t *array = json_object_get (root, key);

  if (array != NULL && !json_is_array (array))
    return wf_refuse (error, "%s: expected an array", key);
  for (gsize i = 0; i < json_array_size (array); i++)
    if (!read (self, json_array_get (array, i), error))
      {
        g_prefix_error (error, "%s, item %zu: ", key, i + 1);
        return FALSE;
      }
  return TRUE;
}

static WfSource *
read_source (const json_t *root)
{
  g_auto (GStrv) paths = wf_members_dup_texts (WF_MEMBERS (root), "paths");
  const char *title = wf_members_get_text (WF_MEMBERS (root), "title");

  if (paths[0] != NULL)
    return wf_source_new_for_paths ((const char *const *)paths, NULL);
  return wf_source_new_for_text (title != NULL ? title : "Workspace", NULL);
}

WfWorkspace *
wf_workspace_parse (const char *bytes, gsize length, const WfCatalog *catalog, GError **error)
{
  WfJsonPlace place;
  g_autoptr (json_t) root = wf_json_parse (bytes, length, 0, &place, error);
  g_autoptr (WfWorkspace) self = g_new0 (WfWorkspace, 1);

  self->uses = wf_use_list_new ();
  self->what_ifs = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_what_if_free);
  self->results = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_validation_free);
  self->source = read_source (root);
  self->opt_in = wf_members_get_flag (WF_MEMBERS (root), "opt_in");
  self->current = MAX (wf_members_get_int (WF_MEMBERS (root), "current"), 0);

  if (root == NULL)
    g_prefix_error (error, "line %d: this workspace is damaged: ", place.line);
  else if (wf_members_check_schema (WF_MEMBERS (root), FALSE, error)
           && wf_catalog_find_target (
               catalog, wf_members_get_text (WF_MEMBERS (root), "target_arch"),
               wf_members_get_text (WF_MEMBERS (root), "target_gpu"), &self->target, error)
           && read_array (self, root, "kernels", read_use, error)
           && read_array (self, root, "what_ifs", read_what_if, error)
           && read_array (self, root, "measurements", read_run, error)
           && (wf_use_list_get_length (self->uses) > 0
               || wf_refuse (error, "this workspace has no kernels")))
    return g_steal_pointer (&self);
  return NULL;
}

void
wf_workspace_free (WfWorkspace *self)
{
  wf_use_list_unref (self->uses);
  wf_source_unref (self->source);
  g_clear_pointer (&self->what_ifs, g_ptr_array_unref);
  g_ptr_array_unref (self->results);
  g_free (self);
}

void
wf_workspace_restore (WfWorkspace *self, WfDocument *document)
{
  const guint last = wf_use_list_get_length (self->uses) - 1;

  /* The calculator is the cheapest thing to judge while the options change. */
  wf_document_show_calculator (document);
  wf_document_set_target (document, self->target);
  wf_document_set_opt_in (document, self->opt_in);
  wf_document_take_what_ifs (document, g_steal_pointer (&self->what_ifs));
  wf_document_clear_results (document);
  while (self->results->len > 0)
    wf_document_take_results (document, g_ptr_array_steal_index (self->results, 0));
  wf_document_load (document, self->uses, self->source, WF_COMPARE_NEVER);

  wf_document_show_use (document, wf_use_list_get (self->uses, MIN (self->current, last)));
  wf_document_mark_saved (document, wf_document_get_revision (document));
  wf_workspace_free (self);
}
