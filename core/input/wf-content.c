#include "input/wf-content.h"

#include "input/wf-json.h"
#include "input/wf-launch-csv.h"
#include "input/wf-limits.h"
#include "input/wf-log.h"
#include "wf-error.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static gboolean
read_text (WfReader *reader, const char *text, gsize length, GError **error)
{
  g_autoptr (WfCsv) csv = NULL;

  if (length >= strlen (BYTE_ORDER_MARK)
      && memcmp (text, BYTE_ORDER_MARK, strlen (BYTE_ORDER_MARK)) == 0)
    {
      text += strlen (BYTE_ORDER_MARK);
      length -= strlen (BYTE_ORDER_MARK);
    }
  if (wf_json_is_ours (text, length))
    return wf_json_read (reader, text, length, error);

  csv = wf_csv_new (text, length, wf_launch_csv_is_header);
  if (csv != NULL)
    return wf_launch_csv_read (reader, csv, error);
  return wf_log_read (reader, text, length, error);
}

gboolean
wf_content_read (WfReader *reader, const char *bytes, gsize length, GError **error)
{
  const char *encoding = reader->options->encoding;
  g_autofree char *converted = NULL, *text = NULL;
  g_autoptr (GError) cause = NULL;

  if (length > WF_MAX_TEXT_BYTES)
    return wf_refuse (error, "this is not a binary, and text is limited to %d GiB",
                      (int)(WF_MAX_TEXT_BYTES / WF_GIB));
  if (encoding != NULL)
    {
      bytes = converted = g_convert (bytes, length, "UTF-8", encoding, NULL, &length, &cause);
      if (converted == NULL)
        return wf_refuse (error, "--encoding: %s", cause->message);
    }
  text = g_utf8_make_valid (bytes, length);
  return read_text (reader, text, strlen (text), error);
}
