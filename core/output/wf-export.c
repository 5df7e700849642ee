#include "output/wf-export.h"

#include "model/wf-use-list.h"

static const struct
{
  const char *key, *extension;
} formats[WF_N_FORMATS] = {
  { "table", "txt" },   { "csv", "csv" },  { "json", "json" },
  { "markdown", "md" }, { "header", "h" }, { "jsonl", "jsonl" },
};

const char *
wf_format_get_key (WfFormat format)
{
  return formats[format].key;
}

const char *
wf_format_get_extension (WfFormat format)
{
  return formats[format].extension;
}

WfRecords *
wf_export_new_records (GString *out, WfFormat format)
{
  if (format == WF_FORMAT_JSONL)
    return wf_records_new (WF_RECORDS_JSON_LINES, out);
  return wf_records_new (format == WF_FORMAT_JSON ? WF_RECORDS_JSON : WF_RECORDS_CSV, out);
}

WfRecords *
wf_export_begin (GString *out, WfFormat format, const char *key)
{
  WfRecords *records = wf_export_new_records (out, format);

  if (format == WF_FORMAT_JSON)
    {
      wf_records_add_count (records, "schema", WF_SCHEMA_VERSION);
      wf_records_add_text (records, "version", WF_VERSION);
      wf_records_begin_list (records, key);
    }
  return records;
}

void
wf_export_end (WfRecords *records, const GArray *warnings)
{
  g_auto (GStrv) texts = NULL;

  if (wf_records_get_kind (records) != WF_RECORDS_JSON)
    return;
  texts = g_new0 (char *, warnings != NULL ? warnings->len + 1 : 1);
  for (guint i = 0; warnings != NULL && i < warnings->len; i++)
    texts[i] = wf_warning_dup_text (&g_array_index (warnings, WfWarning, i));
  wf_records_end_list (records);
  wf_records_add_texts (records, "warnings", (const char *const *)texts);
  wf_records_end (records);
}

void
wf_export_table (GString *out, const WfTable *table, WfFormat format)
{
  (format == WF_FORMAT_MARKDOWN ? wf_table_append_markdown : wf_table_append_text) (table, out);
}
