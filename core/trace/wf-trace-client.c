#include "trace/wf-trace-client.h"

#include "base/wf-error.h"
#include "input/table/wf-report-json.h"
#include "trace/wf-trace-wire.h"

#include <errno.h>
#include <string.h>

typedef struct
{
  WfProcess process;
  WfTrace *trace;
  WfCatalog *catalog;
  gboolean (*print) (const char *bytes, gsize length);
  WfUseList *arriving;
} Client;

static gboolean
take_output (const Client *self, WfMembers line, GError **error)
{
  const char *encoded = wf_members_get_text (line, "bytes");
  gsize length;
  g_autofree guchar *bytes = g_base64_decode (encoded != NULL ? encoded : "", &length);

  if (self->print ((const char *)bytes, length))
    return TRUE;
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write the program's output: %s",
               g_strerror (errno));
  return FALSE;
}

static gboolean
take_use (const Client *self, WfMembers line, GError **error)
{
  WfUse use;

  if (!wf_json_read_use (line, NULL, &use, error)
      || !wf_json_read_lists (line, self->arriving, &use, error))
    return FALSE;
  wf_use_list_add (self->arriving, &use);
  return TRUE;
}

static gboolean
take_state (Client *self, WfMembers line, GError **error)
{
  WfTrace *trace = self->trace;
  const guint n_known = trace->derived_archs->len;

  if (!wf_trace_read_state (trace, line, error))
    return FALSE;
  for (guint i = n_known; i < trace->derived_archs->len; i++)
    if (!wf_catalog_read_archs (self->catalog, trace->derived_archs->pdata[i], error))
      {
        g_ptr_array_set_size (trace->derived_archs, (int)i);
        return FALSE;
      }
  wf_use_list_unref (trace->uses);
  trace->uses = self->arriving;
  self->arriving = wf_use_list_new ();
  return TRUE;
}

/* Other lines, and the start of the first, come from the login shell. */
static gboolean
on_line (WfProcess *process, const char *text, GError **error)
{
  Client *self = (Client *)process;
  const char *start = strstr (text, WF_WIRE_START), *kind;
  g_autoptr (json_t) line
      = start != NULL ? wf_json_parse_object (start, strlen (start), error) : NULL;

  if (line == NULL)
    return start == NULL;
  kind = wf_members_get_text (WF_MEMBERS (line), WF_WIRE_KEY);
  if (g_strcmp0 (kind, "output") == 0)
    return take_output (self, WF_MEMBERS (line), error);
  if (g_strcmp0 (kind, "use") == 0)
    return take_use (self, WF_MEMBERS (line), error);
  return take_state (self, WF_MEMBERS (line), error);
}

gboolean
wf_trace_on_host (WfTrace *trace, const WfHost *host, WfCatalog *catalog,
                  gboolean (*print) (const char *bytes, gsize length), WfProgress *progress,
                  GError **error)
{
  g_autofree char *request = wf_trace_request_encode (trace->request);
  g_autofree char *arguments = g_strconcat ("trace --serve=", request, NULL);
  Client self
      = { { .keeps_stdin = TRUE, .on_line = on_line }, trace, catalog, print, wf_use_list_new () };
  g_auto (WfProcessOutcome) outcome = { 0 };
  const gboolean has_run = wf_host_run (host, arguments, &self.process, progress, &outcome, error);

  wf_use_list_unref (self.arriving);
  return has_run
         && (trace->end != WF_TRACE_CUT
             || wf_host_explain (host, outcome.exit_status, progress, error));
}
