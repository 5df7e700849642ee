#include "job/wf-job-protocol.h"

#include "base/wf-error.h"

#include <string.h>

json_t *
wf_job_pack_texts (const char *const *texts)
{
  json_t *list = texts != NULL ? json_array () : NULL;

  for (; texts != NULL && *texts != NULL; texts++)
    json_array_append_new (list, wf_job_pack_text (*texts));
  return list;
}

static char *
dup_escaped (const char *text)
{
  return g_strescape (text, NULL);
}

/* Replaces every string in @value with what @convert makes of it. */
static void
convert_strings (json_t *value, char *(*convert) (const char *text))
{
  g_autofree char *text = json_is_string (value) ? convert (json_string_value (value)) : NULL;
  const char *key;
  json_t *member;

  if (text != NULL)
    json_string_set_nocheck (value, text);
  for (gsize i = 0; i < json_array_size (value); i++)
    convert_strings (json_array_get (value, i), convert);
  json_object_foreach (value, key, member)
    convert_strings (member, convert);
}

char *
wf_job_request_encode (const json_t *request)
{
  g_autoptr (json_t) copy = json_deep_copy (request);
  g_autofree char *text = NULL;

  json_object_set_new (copy, "version", json_string (WF_VERSION));
  convert_strings (copy, dup_escaped);
  text = json_dumps (copy, JSON_COMPACT);
  return g_base64_encode ((const guchar *)text, strlen (text));
}

json_t *
wf_job_request_decode (const char *word)
{
  gsize length;
  g_autofree char *text = (char *)g_base64_decode (word, &length);
  json_t *request = wf_json_parse_object (text, length, NULL);

  convert_strings (request, g_strcompress);
  return request;
}

void
wf_job_add_error (WfRecords *records, const GError *error)
{
  wf_records_add_text (records, "fault", error != NULL ? error->message : NULL);
  wf_records_add_flag (records, "bad_input", g_error_matches (error, WF_ERROR, WF_ERROR_INPUT));
  wf_records_add_count (records, "remedy",
                        error != NULL ? wf_error_get_remedy (error) : WF_REMEDY_NONE);
}

GError *
wf_job_read_error (WfMembers values, const char *host)
{
  const char *text = wf_members_get_text (values, "fault");
  const int remedy = wf_members_get_int (values, "remedy");
  GError *error = NULL;

  if (text == NULL)
    return NULL;
  (wf_members_get_flag (values, "bad_input") ? wf_refuse : wf_unavailable) (&error, "%s", text);
  if (host != NULL)
    g_prefix_error (&error, "on %s: ", host);
  if (remedy > WF_REMEDY_NONE && remedy < WF_N_REMEDIES
      && (remedy != WF_REMEDY_CHOOSE_HOST || host == NULL))
    wf_error_suggest (&error, remedy);
  return error;
}

void
wf_job_server_send_json (WfJobServer *self, const char *event, const char *values)
{
  g_autofree char *line = g_strconcat (WF_JOB_EVENT_PREFIX, event, " ", values, "\n", NULL);

  self->n_bytes += strlen (line);
  if (!self->write (line, strlen (line)))
    wf_progress_cancel (self->progress);
}

void
wf_job_server_send (WfJobServer *self, const char *event)
{
  wf_records_end (self->records);
  wf_job_server_send_json (self, event, g_strchomp (self->values->str));
  g_string_truncate (self->values, 0);
}

gboolean
wf_job_server_open (WfJobServer *self, const json_t *request, GError **error)
{
  self->values = g_string_new (NULL);
  self->records = wf_records_new (WF_RECORDS_JSON_LINES, self->values);
  wf_records_add_text (self->records, "version", WF_VERSION);
  wf_job_server_send (self, "header");
  return g_strcmp0 (wf_members_get_text (WF_MEMBERS (request), "version"), WF_VERSION) == 0
         || wf_unavailable (error, "this request is not from warpfit " WF_VERSION);
}

void
wf_job_server_close (WfJobServer *self, const GError *error)
{
  wf_job_add_error (self->records, error);
  wf_job_server_send (self, "summary");
  wf_records_free (self->records);
  g_string_free (self->values, TRUE);
}

void
wf_job_server_send_output (WfJobServer *self, const char *bytes, gsize length)
{
  g_autofree char *encoded = g_base64_encode ((const guchar *)bytes, length);

  wf_records_add_text (self->records, "bytes", encoded);
  wf_job_server_send (self, "output");
}

void
wf_job_server_send_notice (WfJobServer *self, const char *text)
{
  wf_records_add_text (self->records, "text", text);
  wf_job_server_send (self, "notice");
}

void
wf_job_server_send_progress (WfJobServer *self, const char *step, gsize done, gsize total)
{
  wf_records_add_text (self->records, "text", step);
  wf_records_add_count (self->records, "done", (gint64)done);
  wf_records_add_count (self->records, "total", (gint64)total);
  wf_job_server_send (self, "progress");
}
