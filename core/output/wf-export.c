#include "output/wf-export.h"

#include "base/wf-error.h"
#include "output/wf-views.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>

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

void
wf_export_begin_json (GString *out, const char *key)
{
  g_string_append_printf (out, "{\n  \"schema\": %d,\n  \"version\": \"%s\",\n  \"%s\": [",
                          WF_SCHEMA_VERSION, WF_VERSION, key);
}

void
wf_export_end_json (GString *out, const GArray *warnings)
{
  const guint n_warnings = warnings != NULL ? warnings->len : 0;

  g_string_append (out, "\n  ],\n  \"warnings\": [");
  for (guint i = 0; i < n_warnings; i++)
    {
      g_autofree char *text = wf_warning_dup_text (&g_array_index (warnings, WfWarning, i));

      g_string_append (out, i > 0 ? ",\n    " : "\n    ");
      wf_json_append_text (out, text);
    }
  g_string_append (out, n_warnings > 0 ? "\n  ]\n}\n" : "]\n}\n");
}

WfRecords *
wf_export_begin (GString *out, WfFormat format, const char *key)
{
  if (format == WF_FORMAT_JSON)
    wf_export_begin_json (out, key);
  return wf_records_new (format == WF_FORMAT_JSON ? WF_RECORDS_JSON_ITEMS : WF_RECORDS_CSV, out);
}

void
wf_export_end (GString *out, WfFormat format, const GArray *warnings)
{
  if (format == WF_FORMAT_JSON)
    wf_export_end_json (out, warnings);
}

void
wf_export_table (GString *out, const WfTable *table, WfFormat format)
{
  (format == WF_FORMAT_MARKDOWN ? wf_table_append_markdown : wf_table_append_text) (table, out);
}

void
wf_export_report (GString *out, const WfReport *report, WfFormat format)
{
  g_autoptr (WfRecords) records = NULL;

  if (format == WF_FORMAT_HEADER)
    wf_header_append (out, report);
  else if (!wf_format_has_records (format))
    wf_report_append_text (out, report, format);
  else
    {
      records = wf_export_begin (out, format, "kernels");
      for (guint i = 0; i < report->rows->len; i++)
        {
          wf_records_add_row (records, wf_report_get_row (report, i));
          wf_records_end (records);
        }
      wf_export_end (out, format, report->warnings);
    }
}

/* A device or a pipe, such as /dev/stdout, must be written to and not replaced. */
static gboolean
write_through (const char *path, const char *bytes, gsize length)
{
  FILE *file = fopen (path, "we");
  gboolean written;

  if (file == NULL)
    return FALSE;
  written = fwrite (bytes, 1, length, file) == length;
  return fclose (file) == 0 && written;
}

gboolean
wf_export_save (const char *path, const char *bytes, gsize length, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GStatBuf status;
  const gboolean exists = g_stat (path, &status) == 0;
  /* Replace the file that a link points to, and keep the link. */
  g_autofree char *real_path = realpath (path, NULL);

  if (exists && !S_ISREG (status.st_mode)
          ? write_through (path, bytes, length)
          : g_file_set_contents_full (real_path != NULL ? real_path : path, bytes, length,
                                      G_FILE_SET_CONTENTS_CONSISTENT,
                                      exists ? (int)status.st_mode & 0777 : 0666, &cause))
    return TRUE;

  /* GLib's message names its temporary file, and ends in the reason. */
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write %s: %s", path,
               cause == NULL                              ? g_strerror (errno)
               : g_strrstr (cause->message, ": ") != NULL ? g_strrstr (cause->message, ": ") + 2
                                                          : cause->message);
  return FALSE;
}
