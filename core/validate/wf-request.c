#include "validate/wf-request.h"

#include "base/wf-error.h"
#include "model/wf-arch-table.h"
#include "validate/wf-measure-private.h"
#include "validate/wf-sweep.h"

void
wf_request_clear (WfRequest *self)
{
  g_clear_pointer (&self->kernels, wf_kernel_list_unref);
}

/* Each changed row as a table of its own. */
static GStrv
dup_changed_archs (const WfCatalog *catalog)
{
  g_autoptr (WfCatalog) built_in = wf_catalog_new ();
  g_autoptr (GStrvBuilder) tables = g_strv_builder_new ();

  for (guint i = 0; i < wf_catalog_get_n_archs (catalog); i++)
    {
      const WfArch *arch = wf_catalog_get_arch (catalog, i);
      const WfArch *original = wf_catalog_lookup (built_in, arch->cc);
      g_autofree char *table = wf_arch_table_dup_csv (arch);
      g_autofree char *original_table = original != NULL ? wf_arch_table_dup_csv (original) : NULL;

      if (g_strcmp0 (table, original_table) != 0)
        g_strv_builder_add (tables, table);
    }
  return g_strv_builder_end (tables);
}

GString *
wf_request_write (const WfRequest *self, const WfCatalog *catalog)
{
  GString *out = g_string_new (NULL);
  g_autoptr (WfRecords) settings = wf_records_new (WF_RECORDS_JSON_LINES, out);
  g_autoptr (WfRecords) rows = wf_records_new (WF_RECORDS_JSON_ITEMS, out);
  g_auto (GStrv) archs = dup_changed_archs (catalog);

  wf_records_add_count (settings, "schema", WF_SCHEMA_VERSION);
  wf_records_add_text (settings, "validation", wf_mode_get_key (self->mode));
  wf_records_add_count (settings, "device_index", self->device);
  wf_records_add_count (settings, "seed", self->seed);
  wf_records_add_count (settings, "random", self->n_random);
  wf_records_add_flag (settings, "derive", self->derive);
  wf_records_add_flag (settings, "opt_in", self->opt_in);
  wf_records_add_texts (settings, "architectures", (const char *const *)archs);
  wf_records_end (settings);

  wf_member_begin_array (out, "kernels");
  for (guint i = 0; self->kernels != NULL && i < wf_kernel_list_get_length (self->kernels); i++)
    {
      const WfRow row = wf_row_judge (wf_kernel_list_get (self->kernels, i), catalog, WF_NO_TARGET,
                                      self->opt_in);

      wf_records_add_row (rows, &row);
      wf_records_end (rows);
    }
  g_string_append (out, "]}\n");
  return out;
}

gboolean
wf_request_read (WfRequest *self, const char *json, gsize length, WfCatalog *catalog,
                 GError **error)
{
  g_autoptr (json_t) document = wf_member_parse (json, length, error);
  const json_t *archs = json_object_get (document, "architectures");
  const json_t *rows = json_object_get (document, "kernels");

  if (document == NULL || !wf_member_check_schema (document, error)
      || !wf_mode_parse (wf_member_get_text (document, "validation"), &self->mode, error))
    return FALSE;

  self->device = wf_member_get_count (document, "device_index");
  self->seed = wf_member_get_count (document, "seed");
  self->n_random = wf_member_get_count (document, "random");
  self->derive = json_is_true (json_object_get (document, "derive"));
  self->opt_in = json_is_true (json_object_get (document, "opt_in"));
  if (self->device < 0 || self->seed < 0 || self->n_random < 0
      || self->n_random > WF_SWEEP_MAX_RANDOM)
    return wf_refuse (error, "device_index, seed or random is missing or out of range");

  for (gsize i = 0; i < json_array_size (archs); i++)
    {
      const char *table = json_string_value (json_array_get (archs, i));

      if (!wf_catalog_read_archs (catalog, table != NULL ? table : "", error))
        return FALSE;
    }

  self->kernels = wf_kernel_list_new ();
  for (gsize i = 0; i < json_array_size (rows); i++)
    if (wf_member_read_kernel (json_array_get (rows, i), self->kernels, error) == NULL)
      return FALSE;
  return TRUE;
}
