#include "input/wf-content.h"

#include "base/wf-bytes.h"
#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "base/wf-text.h"
#include "input/log/wf-log.h"
#include "input/table/wf-launch-table.h"
#include "input/table/wf-profile.h"
#include "input/table/wf-report-json.h"

/* What people have at hand that we do not read, and what to make of it. */
static const struct
{
  const char *magic, *advice;
} strangers[] = {
  { "PK\x03\x04", "this is a zip file; unpack a wheel or an archive, or save a workbook as CSV" },
  { "\xD0\xCF\x11\xE0", "this is an Office file; save the sheet as CSV" },
  { "\x1F\x8B", "this is a gzip file; unpack it first" },
  { "\x28\xB5\x2F\xFD", "this is a zstd file; unpack it first" },
  { "\xFD"
    "7zXZ",
    "this is an xz file; unpack it first" },
  { "SQLite format 3",
    "this is a database; export it with “nsys stats --report cuda_gpu_trace --format csv”" },
};

static gboolean
is_header (const WfCsv *csv)
{
  return wf_profile_is_header (csv) || wf_launch_table_is_header (csv);
}

static gboolean
read_text (WfReader *reader, const char *text, gsize length, GError **error)
{
  g_autoptr (WfCsv) csv = NULL;
  const char *table;
  int n_lines = 0;

  if (wf_json_is_ours (text, length))
    return wf_json_read (reader, text, length, error);

  csv = wf_csv_new (text, length, is_header);
  if (csv != NULL)
    return wf_profile_is_header (csv) ? wf_profile_read (reader, csv, 0, error)
                                      : wf_launch_table_read (reader, csv, error);

  table = wf_profile_find_table (text, length);
  if (table > text)
    csv = wf_csv_new (table, length - (table - text), wf_profile_is_header);
  if (csv == NULL)
    return wf_log_read (reader, text, length, error);
  for (; text < table; text++)
    n_lines += *text == '\n';
  return wf_profile_read (reader, csv, n_lines, error);
}

gboolean
wf_content_read (WfReader *reader, const char *bytes, gsize length, WfBinaryHints hints,
                 GError **error)
{
  const char *encoding = reader->options->encoding;
  g_autofree char *converted = NULL, *valid = NULL;
  g_autoptr (GError) cause = NULL;
  const char *text;

  if (wf_binary_is_one (bytes, length))
    return wf_binary_read (reader, bytes, length, hints, error);
  for (gsize i = 0; i < G_N_ELEMENTS (strangers); i++)
    if (wf_bytes_have_prefix (bytes, length, strangers[i].magic))
      return wf_refuse (error, "%s", strangers[i].advice);
  if (length > WF_MAX_TEXT_BYTES)
    return wf_refuse (error, "this is not a binary, and text is limited to %d GiB",
                      (int)(WF_MAX_TEXT_BYTES / WF_GIB));

  if (encoding != NULL)
    {
      bytes = converted = g_convert (bytes, length, "UTF-8", encoding, NULL, &length, &cause);
      if (converted == NULL)
        return wf_refuse (error, "the text cannot be read in that encoding: %s", cause->message);
    }
  valid = g_utf8_make_valid (bytes, length);
  text = valid + wf_text_get_bom_length (bytes, length);
  return hints.is_found ? wf_log_read (reader, text, strlen (text), error)
                        : read_text (reader, text, strlen (text), error);
}
