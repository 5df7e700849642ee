#include "output/wf-export.h"

#include "gate/wf-gate.h"

static const struct
{
  const char *key, *extensions[5];
} formats[WF_N_FORMATS] = {
  [WF_FORMAT_TABLE] = { "table", { "txt" } },
  [WF_FORMAT_CSV] = { "csv", { "csv" } },
  [WF_FORMAT_JSON] = { "json", { "json" } },
  [WF_FORMAT_MARKDOWN] = { "markdown", { "md" } },
  [WF_FORMAT_HEADER] = { "header", { "h", "cuh", "hpp", "hh", "hxx" } },
  [WF_FORMAT_SARIF] = { "sarif", { "sarif" } },
  [WF_FORMAT_LAUNCHES] = { "launches", { "csv" } },
  [WF_FORMAT_JSONL] = { "jsonl", { "jsonl" } },
  [WF_FORMAT_PATCH] = { "patch", { "patch", "diff" } },
};

const char *
wf_format_get_key (WfFormat format)
{
  return formats[format].key;
}

const char *
wf_format_get_extension (WfFormat format)
{
  return formats[format].extensions[0];
}

gboolean
wf_format_has_extension (WfFormat format, const char *extension)
{
  const char *const *own = formats[format].extensions;

  for (gsize i = 0; i < G_N_ELEMENTS (formats[format].extensions) && own[i] != NULL; i++)
    if (g_ascii_strcasecmp (extension, own[i]) == 0)
      return TRUE;
  return FALSE;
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

static void
add_warnings (WfRecords *records, const char *key, const GArray *warnings, gboolean only_gaps)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; warnings != NULL && i < warnings->len; i++)
    if (!only_gaps || g_array_index (warnings, WfWarning, i).kind == WF_WARNING_GAP)
      g_ptr_array_add (texts, wf_warning_dup_text (&g_array_index (warnings, WfWarning, i)));
  wf_records_add_texts (records, key, (const char *const *)texts->pdata);
}

static void
add_violations (WfRecords *records, const GArray *violations)
{
  wf_records_begin_list (records, "violations");
  WF_FOREACH (const WfViolation, violation, violations)
    {
      const WfRow *row = violation->row;

      wf_records_add_text (records, "check", wf_check_get_key (violation->check));
      wf_records_add_text (records, "name", row != NULL ? row->launch->build.name : NULL);
      wf_records_add_text (records, "target_arch",
                           row != NULL && row->target.arch != NULL ? row->target.arch->name : NULL);
      wf_records_add_text (records, "text", violation->text);
      wf_records_add_text (records, "waiver", violation->waiver);
      wf_records_end (records);
    }
  wf_records_end_list (records);
}

void
wf_export_end (WfRecords *records, const GArray *warnings, const GArray *violations)
{
  if (wf_records_get_kind (records) != WF_RECORDS_JSON)
    return;
  wf_records_end_list (records);
  add_warnings (records, "warnings", warnings, FALSE);
  if (warnings != NULL)
    add_warnings (records, "gaps", warnings, TRUE);
  if (violations != NULL)
    add_violations (records, violations);
  wf_records_end (records);
}

void
wf_export_table (GString *out, const WfTable *table, WfFormat format)
{
  (format == WF_FORMAT_MARKDOWN ? wf_table_append_markdown : wf_table_append_text) (table, out);
}

void
wf_export_paragraph (GString *out, const char *lead, const char *text, WfFormat format)
{
  if (format != WF_FORMAT_MARKDOWN)
    {
      wf_paragraph_append (out, lead, text);
      return;
    }
  wf_markdown_append_text (out, lead);
  wf_markdown_append_text (out, text);
  g_string_append (out, "\n\n");
}
