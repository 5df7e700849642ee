#include "document/wf-workspace.h"

#include "base/wf-records.h"

static void
append_texts (GString *out, const char *key, const char *const *texts)
{
  g_string_append_printf (out, ",\n\"%s\": [", key);
  for (gsize i = 0; texts != NULL && texts[i] != NULL; i++)
    {
      g_string_append (out, i > 0 ? ", " : "");
      wf_json_append_text (out, texts[i]);
    }
  g_string_append_c (out, ']');
}

static void
append_text (GString *out, const char *key, const char *text)
{
  g_string_append_printf (out, ",\n\"%s\": ", key);
  wf_json_append_text (out, text);
}

static void
append_kernels (GString *out, const WfKernelList *kernels)
{
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON_ITEMS, out);

  g_string_append (out, ",\n\"kernels\": [\n");
  for (guint i = 0; i < wf_kernel_list_get_length (kernels); i++)
    {
      wf_records_add_kernel (records, wf_kernel_list_get (kernels, i));
      wf_records_end (records);
    }
  g_string_append (out, "\n]");
}

static void
append_what_ifs (GString *out, const GPtrArray *what_ifs)
{
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON_ITEMS, out);

  g_string_append (out, ",\n\"what_ifs\": [\n");
  for (guint i = 0; i < what_ifs->len; i++)
    {
      const WfWhatIf *what_if = what_ifs->pdata[i];
      const char *keys[WF_N_FIELDS + 1] = { NULL };
      WfKernel kernel = what_if->values;
      gsize n_keys = 0;

      for (WfField field = 0; field < WF_N_FIELDS; field++)
        if (what_if->fields & (1U << field))
          keys[n_keys++] = wf_field_get_key (field);
      kernel.name = what_if->name;
      kernel.arch = what_if->arch;
      wf_records_add_texts (records, "changed", keys);
      wf_records_add_count (records, "occurrence", what_if->occurrence);
      wf_records_add_kernel (records, &kernel);
      wf_records_end (records);
    }
  g_string_append (out, "\n]");
}

/* Each run is an array of its JSON lines. */
static void
append_measurements (GString *out, const WfDocument *document)
{
  const char *separator = "";

  g_string_append (out, ",\n\"measurements\": [");
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    {
      const WfResults *results = wf_document_get_results (document, mode);
      g_autoptr (GString) text = g_string_new (NULL);
      g_auto (GStrv) lines = NULL;
      g_autofree char *items = NULL;

      if (results == NULL)
        continue;
      wf_results_append (results, text, WF_FORMAT_JSONL);
      lines = g_strsplit (g_strchomp (text->str), "\n", -1);
      items = g_strjoinv (",\n", lines);
      g_string_append_printf (out, "%s[\n%s\n]", separator, items);
      separator = ", ";
    }
  g_string_append_c (out, ']');
}

GBytes *
wf_workspace_serialize (const WfDocument *document)
{
  const WfKernelList *kernels = wf_document_get_report (document)->kernels;
  const WfKernel *current = wf_item_get_real_row (wf_document_get_current (document))->kernel;
  const WfSource *source = wf_document_get_source (document);
  const WfTarget target = wf_document_get_target (document);
  GString *out = g_string_new (NULL);

  g_string_printf (out, "{\"schema\": %d, \"kind\": \"warpfit-workspace\"", WF_SCHEMA_VERSION);
  append_text (out, "version", WF_VERSION);
  append_text (out, "target_arch", target.arch != NULL ? target.arch->name : NULL);
  append_text (out, "target_gpu", target.gpu);
  g_string_append_printf (out, ",\n\"opt_in\": %s,\n\"current\": %td",
                          wf_document_get_opt_in (document) ? "true" : "false",
                          current - wf_kernel_list_get (kernels, 0));
  append_text (out, "title", source != NULL ? source->title : "Calculator");
  append_texts (out, "paths", source != NULL ? (const char *const *)source->paths : NULL);
  append_kernels (out, kernels);
  append_what_ifs (out, wf_document_get_what_ifs (document));
  append_measurements (out, document);
  g_string_append (out, "}\n");
  return g_string_free_to_bytes (out);
}
