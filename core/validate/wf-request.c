#include "validate/wf-request.h"

#include "advice/wf-row-record.h"
#include "base/wf-error.h"
#include "hardware/wf-arch-table.h"
#include "input/table/wf-report-json.h"
#include "validate/wf-sweep.h"

void
wf_request_clear (WfRequest *self)
{
  g_clear_pointer (&self->launches, wf_launch_list_unref);
}

/* The architectures that differ from the built-in ones, each as a CSV table of its own. */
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

GBytes *
wf_request_write (const WfRequest *self, const WfCatalog *catalog)
{
  GString *out = g_string_new (NULL);
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON, out);
  g_auto (GStrv) archs = dup_changed_archs (catalog);

  wf_records_add_count (records, "schema", WF_SCHEMA_VERSION);
  wf_records_add_text (records, "validation", wf_mode_get_key (self->mode));
  wf_records_add_count (records, "device_index", self->device);
  wf_records_add_count (records, "seed", self->seed);
  wf_records_add_count (records, "random", self->n_random);
  wf_records_add_flag (records, "derive", self->derive);
  wf_records_add_flag (records, "opt_in", self->opt_in);
  wf_records_add_texts (records, "architectures", (const char *const *)archs);
  wf_records_begin_list (records, "kernels");
  for (guint i = 0; self->launches != NULL && i < wf_launch_list_get_length (self->launches); i++)
    {
      WfLaunch launch = *wf_launch_list_get (self->launches, i);
      WfRow row;

      /* A 0.1.0 server does not know the required cluster, so it is sent as the launch's cluster
       * too. */
      if (launch.config.cluster == WF_UNKNOWN)
        launch.config.cluster = launch.build.required_cluster;
      row = wf_row_evaluate (&launch, catalog, WF_NO_TARGET, self->opt_in);
      wf_records_add_row (records, &row);
      wf_records_end (records);
    }
  wf_records_end_list (records);
  wf_records_end (records);
  return g_string_free_to_bytes (out);
}

gboolean
wf_request_read (WfRequest *self, const char *json, gsize length, WfCatalog *catalog,
                 GError **error)
{
  g_autoptr (json_t) document = wf_json_parse_object (json, length, error);
  const WfMembers members = WF_MEMBERS (document);
  g_auto (GStrv) archs = wf_members_dup_texts (members, "architectures");
  const json_t *rows = json_object_get (document, "kernels");

  if (document == NULL || !wf_members_check_schema (members, TRUE, error)
      || !wf_mode_parse (wf_members_get_text (members, "validation"), &self->mode, error))
    return FALSE;

  self->device = wf_members_get_int (members, "device_index");
  self->seed = wf_members_get_int (members, "seed");
  self->n_random = wf_members_get_int (members, "random");
  self->derive = wf_members_get_flag (members, "derive");
  self->opt_in = wf_members_get_flag (members, "opt_in");
  if (self->device < 0 || self->seed < 0 || self->n_random < 0
      || self->n_random > WF_SWEEP_MAX_RANDOM)
    return wf_refuse (error, "device_index, seed or random is missing or out of range");

  for (gsize i = 0; archs[i] != NULL; i++)
    if (!wf_catalog_read_archs (catalog, archs[i], error))
      return FALSE;

  self->launches = wf_launch_list_new ();
  for (gsize i = 0; i < json_array_size (rows); i++)
    if (!wf_json_add_launch (WF_MEMBERS (json_array_get (rows, i)), self->launches, error))
      return FALSE;
  return TRUE;
}
