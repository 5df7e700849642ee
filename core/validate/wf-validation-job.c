#include "validate/wf-validation-job.h"

#include "advice/wf-row-record.h"
#include "base/wf-error.h"
#include "base/wf-file.h"
#include "hardware/wf-arch-table.h"
#include "input/table/wf-report-json.h"
#include "validate/wf-sweep.h"

void
wf_validation_job_clear (WfValidationJob *self)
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

static GBytes *
dup_input (const WfValidationJob *self, const WfCatalog *catalog)
{
  GString *out = g_string_new (NULL);
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON, out);
  g_auto (GStrv) archs = dup_changed_archs (catalog);

  wf_records_add_texts (records, "architectures", (const char *const *)archs);
  wf_records_begin_list (records, "kernels");
  for (guint i = 0; self->launches != NULL && i < wf_launch_list_get_length (self->launches); i++)
    {
      wf_records_add_launch (records, wf_launch_list_get (self->launches, i));
      wf_records_end (records);
    }
  wf_records_end_list (records);
  wf_records_end (records);
  return g_string_free_to_bytes (out);
}

typedef struct
{
  WfJobCall call;
  WfValidationStream *stream;
} Call;

static gboolean
take_result (WfJobCall *call, const WfJobEvent *event, GError **error)
{
  return wf_validation_put (((Call *)call)->stream, event->values, event->text, error);
}

gboolean
wf_validation_job_run (const WfValidationJob *self, const WfCatalog *catalog, WfJobClient *client,
                       WfValidationStream *stream, GError **error)
{
  g_autoptr (GBytes) input = dup_input (self, catalog);
  Call call = { { take_result, input }, stream };
  json_t *values
      = json_pack ("{ss ss si si si sb sb}", "job", "validate", "mode",
                   wf_mode_get_key (self->mode), "device", self->device, "seed", self->seed,
                   "random", self->n_random, "derive", self->derive, "opt_in", self->opt_in);

  if (wf_job_client_run (client, &call.call, values, error))
    return stream->results->state == WF_VALIDATION_COMPLETE
           || wf_unavailable (error, "warpfit ended without sending all its results");
  /* Cancelling ends ssh before the server's last line arrives, so the run is closed here. */
  if (!wf_progress_check (client->progress, NULL))
    wf_validation_close (stream, NULL, NULL, NULL);
  return FALSE;
}

static gboolean
read_input (WfValidationJob *self, GBytes *input, WfCatalog *catalog, GError **error)
{
  g_autoptr (json_t) document
      = wf_json_parse_object (g_bytes_get_data (input, NULL), g_bytes_get_size (input), error);
  g_auto (GStrv) archs = wf_members_dup_texts (WF_MEMBERS (document), "architectures");
  const json_t *rows = json_object_get (document, "kernels");

  for (gsize i = 0; archs[i] != NULL; i++)
    if (!wf_catalog_read_archs (catalog, archs[i], error))
      return FALSE;
  self->launches = wf_launch_list_new ();
  for (gsize i = 0; i < json_array_size (rows); i++)
    if (!wf_json_add_launch (WF_MEMBERS (json_array_get (rows, i)), self->launches, error))
      return FALSE;
  return document != NULL;
}

gboolean
wf_validation_job_read (WfValidationJob *self, WfMembers values, WfCatalog *catalog, GError **error)
{
  g_autoptr (GBytes) input = wf_file_load ("-", NULL, error);

  self->device = wf_members_get_int (values, "device");
  self->seed = wf_members_get_int (values, "seed");
  self->n_random = wf_members_get_int (values, "random");
  self->derive = wf_members_get_flag (values, "derive");
  self->opt_in = wf_members_get_flag (values, "opt_in");
  if (input == NULL || !wf_mode_parse (wf_members_get_text (values, "mode"), &self->mode, error))
    return FALSE;
  if (self->device < 0 || self->seed < 0 || self->n_random < 0
      || self->n_random > WF_SWEEP_MAX_RANDOM)
    return wf_refuse (error, "device, seed or random is missing or out of range");
  return read_input (self, input, catalog, error);
}
