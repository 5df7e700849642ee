#include "trace/wf-trace-wire.h"

#include "base/wf-error.h"
#include "base/wf-file.h"

#include <string.h>

/* A request is a series of NUL-terminated strings, and not JSON, because arguments need not be
 * UTF-8. They come in this order. An empty string ends the environment, and the command follows
 * it. */
enum
{
  VERSION,
  DIRECTORY,
  CUPTI,
  DURATION,
  ENVIRONMENT,
};

static void
append_string (GString *bytes, const char *text)
{
  g_string_append_c (g_string_append (bytes, text != NULL ? text : ""), '\0');
}

char *
wf_trace_request_encode (const WfTraceRequest *request)
{
  g_autoptr (GString) bytes = g_string_new (NULL);

  append_string (bytes, WF_VERSION);
  append_string (bytes, request->directory);
  append_string (bytes, request->cupti);
  append_string (bytes, WF_NUMBER (request->duration_ms, 0));
  for (gsize i = 0; request->environment != NULL && request->environment[i] != NULL; i++)
    append_string (bytes, request->environment[i]);
  append_string (bytes, "");
  for (const char *const *word = request->command; *word != NULL; word++)
    append_string (bytes, *word);
  return g_base64_encode ((const guchar *)bytes->str, bytes->len);
}

GStrv
wf_trace_request_dup_command (const WfTraceRequest *request, const char *program,
                              const char *arguments)
{
  g_autofree char *word = wf_trace_request_encode (request);
  g_auto (GStrv) words = g_strsplit (arguments, " ", -1);
  g_autoptr (GStrvBuilder) argv = g_strv_builder_new ();

  g_strv_builder_add (argv, program);
  g_strv_builder_addv (argv, (const char **)words);
  g_strv_builder_add_many (argv, "--serve", word, NULL);
  return g_strv_builder_end (argv);
}

GPtrArray *
wf_trace_request_decode (const char *word, WfTraceRequest *out_request, GError **error)
{
  gsize length;
  g_autofree char *bytes = (char *)g_base64_decode (word, &length);
  g_autoptr (GPtrArray) all = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *program = NULL;
  guint gap = ENVIRONMENT;
  char **strings;

  for (gsize i = 0; i < length && bytes[length - 1] == '\0'; i += strlen (bytes + i) + 1)
    g_ptr_array_add (all, g_strdup (bytes + i));
  strings = (char **)all->pdata;
  while (gap < all->len && strchr (strings[gap], '=') != NULL)
    gap++;
  if (gap + 1 >= all->len || *strings[gap] != '\0' || !g_str_equal (strings[VERSION], WF_VERSION))
    {
      wf_refuse (error, "this request is not from warpfit " WF_VERSION);
      return NULL;
    }
  g_clear_pointer (&strings[gap], g_free);
  program = strings[gap + 1];
  strings[gap + 1] = wf_path_dup_expanded (program);
  *out_request
      = (WfTraceRequest){ (const char *const *)strings + gap + 1,
                          wf_text_or_null (strings[DIRECTORY]), wf_text_or_null (strings[CUPTI]),
                          g_ascii_strtoll (strings[DURATION], NULL, 10),
                          (const char *const *)strings + ENVIRONMENT };
  return g_steal_pointer (&all);
}

void
wf_trace_add_state (const WfTrace *self, WfRecords *records)
{
  const GError *fault = self->fault;

  wf_trace_add_to (self, records);
  wf_records_add_count (records, "end", self->end);
  wf_records_add_count (records, "attached", self->n_attached);
  wf_records_add_count (records, "launching", self->n_launching);
  wf_records_add_count (records, "ended", self->n_ended);
  wf_records_add_count (records, "outliving", self->n_outliving);
  wf_records_add_flag (records, "failed_in_rerun", self->failed_in_rerun);
  wf_records_add_count (records, "waiting", self->n_waiting);
  wf_records_add_count (records, "lumped", self->n_lumped);
  wf_records_add_text (records, "fault", fault != NULL ? fault->message : NULL);
  wf_records_add_flag (records, "bad_input", g_error_matches (fault, WF_ERROR, WF_ERROR_INPUT));
  wf_records_add_count (records, "remedy",
                        fault != NULL ? wf_error_get_remedy (fault) : WF_REMEDY_NONE);
}

static void
read_fault (WfTrace *self, WfMembers state)
{
  const char *text = wf_members_get_text (state, "fault");
  const int remedy = wf_members_get_int (state, "remedy");

  g_clear_error (&self->fault);
  if (text == NULL)
    return;
  (wf_members_get_flag (state, "bad_input") ? wf_refuse : wf_unavailable) (&self->fault, "%s",
                                                                           text);
  if (self->host != NULL)
    g_prefix_error (&self->fault, "on %s: ", self->host);
  if (remedy == WF_REMEDY_LOCATE_CUPTI || remedy == WF_REMEDY_LEAVE_MPS
      || (remedy == WF_REMEDY_CHOOSE_HOST && self->host == NULL))
    wf_error_suggest (&self->fault, remedy);
}

gboolean
wf_trace_read_state (WfTrace *self, WfMembers state, WfCatalog *catalog, GError **error)
{
  const json_t *devices = wf_members_get (state, "devices");
  g_auto (GStrv) archs = wf_members_dup_texts (state, "derived_archs");
  g_auto (GStrv) command = wf_members_dup_texts (state, "command");
  const int end = wf_members_get_int (state, "end");

  if (end < WF_TRACE_CUT || end > WF_TRACE_INTERRUPTED)
    return wf_refuse (error, "the state of the trace is missing");
  self->end = end;
  self->exit_status = wf_members_get_int (state, "exit_status");
  self->signal = MAX (wf_members_get_int (state, "signal"), 0);
  self->seconds = wf_members_get_number (state, "seconds");
  self->n_attached = wf_members_get_count (state, "attached");
  self->n_launching = wf_members_get_count (state, "launching");
  self->n_ended = wf_members_get_count (state, "ended");
  self->n_outliving = wf_members_get_count (state, "outliving");
  self->failed_in_rerun = wf_members_get_flag (state, "failed_in_rerun");
  self->n_dropped = wf_members_get_count (state, "dropped_records");
  self->n_waiting = wf_members_get_count (state, "waiting");
  self->n_lumped = wf_members_get_count (state, "lumped");
  read_fault (self, state);

  wf_trace_set_program (self, (const char *const *)command);
  for (guint i = self->derived_archs->len; i < g_strv_length (archs); i++)
    if (wf_catalog_read_archs (catalog, archs[i], error))
      g_ptr_array_add (self->derived_archs, g_strdup (archs[i]));
    else
      return FALSE;
  g_array_set_size (self->devices, 0);
  for (gsize i = 0; i < json_array_size (devices); i++)
    {
      WfDevice device;

      if (wf_device_read (WF_MEMBERS (json_array_get (devices, i)), &device, NULL))
        g_array_append_val (self->devices, device);
    }
  return TRUE;
}
