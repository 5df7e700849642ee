#include "trace/wf-trace.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"

#include <string.h>

#define WARN(...) wf_launch_list_warn (self->launches, NULL, 0, __VA_ARGS__)
#define MISS(...) wf_launch_list_miss (self->launches, NULL, 0, __VA_ARGS__)

/* `env NAME=VALUE program` is named after the program. */
static void
set_program (WfTrace *self, const char *const *command)
{
  const char *const *word = command;

  g_clear_pointer (&self->program, g_free);
  if (command == NULL || command[0] == NULL)
    return;
  self->program = g_path_get_basename (command[0]);
  if (!g_str_equal (self->program, "env"))
    return;
  do
    word++;
  while (*word != NULL && strchr (*word, '=') != NULL);
  if (*word != NULL && **word != '-')
    set_program (self, word);
}

WfTrace *
wf_trace_new (const WfTraceRequest *request, const char *host)
{
  const WfTrace trace = { request,
                          host,
                          NULL,
                          wf_launch_list_new (),
                          g_array_new (FALSE, FALSE, sizeof (WfDevice)),
                          g_ptr_array_new_null_terminated (1, g_free, TRUE),
                          .exit_status = -1,
                          .rank = WF_NO_RANK };
  WfTrace *self = g_memdup2 (&trace, sizeof trace);

  set_program (self, request->command);
  return self;
}

void
wf_trace_free (WfTrace *self)
{
  g_free (self->program);
  wf_launch_list_unref (self->launches);
  g_array_unref (self->devices);
  g_ptr_array_unref (self->derived_archs);
  g_clear_error (&self->fault);
  g_clear_pointer (&self->source_tuning, wf_source_tuning_free);
  g_free (self);
}

gboolean
wf_trace_is_partial (const WfTrace *self)
{
  return self->end != WF_TRACE_ENDED || self->n_ended < self->n_launching || self->n_dropped > 0
         || self->n_outliving > 0 || self->fault != NULL;
}

gboolean
wf_trace_has_failed (const WfTrace *self)
{
  return self->failed_in_rerun || (self->end == WF_TRACE_ENDED && self->exit_status != 0);
}

gboolean
wf_trace_is_idle (const WfTrace *self)
{
  return wf_launch_list_get_length (self->launches) == 0 && !wf_trace_is_partial (self)
         && !wf_trace_has_failed (self);
}

char *
wf_trace_dup_ending (const WfTrace *self)
{
  const char *when = self->failed_in_rerun ? " in its second run" : "";

  if (self->signal != 0)
    return g_strdup_printf ("was killed by signal %d (%s)%s", self->signal,
                            g_strsignal (self->signal), when);
  return g_strdup_printf ("exited with status %d%s", self->exit_status, when);
}

static gboolean
explain_absence (const WfTrace *self, GError **error)
{
  g_autofree char *program = wf_text_dup_line (self->request->command[0], WF_SHOWN_NAME_CHARS);
  g_autofree char *ending = wf_trace_dup_ending (self);

  if (self->fault != NULL)
    {
      g_propagate_error (error, g_error_copy (self->fault));
      return FALSE;
    }
  if (self->n_dropped > 0)
    return wf_unavailable (error,
                           "%s made %s, but their records were lost. Another profiler inside the "
                           "program may have taken them",
                           program, WF_PLURAL (self->n_dropped, "launch"));
  if (wf_trace_has_failed (self))
    return wf_refuse (error, "the program %s, and no launch was recorded", ending);
  if (self->n_outliving > 0)
    return wf_refuse (error,
                      "%s ended before any launch was recorded, and left %s running. Make it wait "
                      "for its children",
                      program, WF_PLURAL (self->n_outliving, "process"));
  if (self->n_ended < self->n_launching)
    return wf_refuse (error, "%s ended abruptly, before any of its launches was recorded", program);
  if (self->end != WF_TRACE_ENDED)
    return wf_refuse (error, "%s had launched no kernel when it was stopped", program);
  return wf_refuse (error, "%s launched no kernel%s", program,
                    self->n_attached > 0
                        ? ""
                        : ": it never started CUDA, or did so in a container or with a cleared "
                          "environment, where the trace cannot follow");
}

/* Warns of a trace that ended early. Reaching the time limit is only a warning and no gap, because
 * the user asked for it. */
static void
explain_end (const WfTrace *self)
{
  /* After a fault, a process may have had no way to say that it ended. */
  const gint64 n_cut = self->fault == NULL ? self->n_launching - self->n_ended : 0;

  if (self->end == WF_TRACE_TIME_UP)
    WARN ("the trace is partial: the program was stopped after %s",
          wf_word_duration (self->request->duration_ms > 0
                                ? self->request->duration_ms * 1000000
                                : (gint64)(CLAMP (self->seconds, 0, 1e9) * 1e9))
              .text);
  else if (self->end == WF_TRACE_INTERRUPTED)
    MISS ("the trace is partial: it was interrupted");
  else if (self->end == WF_TRACE_CUT && self->rank.index != WF_UNKNOWN)
    MISS ("the trace is partial: rank %d was killed, or is still running", self->rank.index);
  else if (self->end == WF_TRACE_CUT)
    MISS ("the trace is partial: the connection to %s was lost",
          self->host != NULL ? self->host : "warpfit");
  else if (self->n_outliving > 0)
    MISS ("the trace is partial: the program left %s running, whose later launches are missing",
          WF_PLURAL (self->n_outliving, "process"));
  else if (n_cut > 0 && self->n_launching == 1)
    MISS ("the trace is partial: the process that used the GPU did not exit in the normal way, so "
          "its last launches may be missing");
  else if (n_cut > 0)
    MISS ("the trace is partial: %s of the %s processes that used the GPU did not exit in the "
          "normal way, so their last launches may be missing",
          WF_COUNT (n_cut), WF_COUNT (self->n_launching));
}

static void
explain_losses (const WfTrace *self, gint64 n_untimed)
{
  if (self->fault != NULL)
    wf_launch_list_add_warning (self->launches, WF_WARNING_GAP, (WfLocation){ 0 },
                                wf_error_get_remedy (self->fault), "not all was traced: %s",
                                self->fault->message);
  if (self->n_dropped > 0)
    MISS ("the records of %s were dropped", WF_PLURAL (self->n_dropped, "launch"));
  if (self->n_waiting > 0)
    WARN ("it lacks at least %s that had not finished, or came after one that had not",
          WF_PLURAL (self->n_waiting, "launch"));
  if (n_untimed > 0)
    WARN ("no time is known for %s that had not finished, or had faulted, when the program ended",
          WF_PLURAL (n_untimed, "launch"));
  if (self->n_lumped > 0)
    WARN ("a kernel ran in too many configurations to list, so %s are counted without their grids",
          WF_PLURAL (self->n_lumped, "launch"));
  for (guint i = 0; i < self->derived_archs->len; i++)
    {
      const char *row = strchr (self->derived_archs->pdata[i], '\n') + 1;

      WARN ("the table of architectures lacks the limits that the GPU of capability %.*s reports, "
            "so they are taken from the device",
            (int)strcspn (row, ","), row);
    }
}

gboolean
wf_trace_conclude (WfTrace *self, GError **error)
{
  gint64 n_untimed = 0;

  if (wf_launch_list_get_length (self->launches) == 0)
    return explain_absence (self, error);
  WF_FOREACH (WfLaunch, launch, wf_launch_list_get_array (self->launches))
    {
      WfTiming *timing = &launch->timing;

      timing->rank = self->rank;
      timing->is_partial = wf_trace_is_partial (self);
      n_untimed += timing->time_ns == WF_UNKNOWN ? timing->launches : 0;
    }
  explain_end (self);
  explain_losses (self, n_untimed);
  if (wf_trace_has_failed (self))
    {
      g_autofree char *ending = wf_trace_dup_ending (self);

      MISS ("the program %s", ending);
    }
  return TRUE;
}

void
wf_trace_add_to (const WfTrace *self, WfRecords *records)
{
  g_autoptr (json_t) tuning
      = self->source_tuning != NULL ? wf_source_tuning_to_json (self->source_tuning) : NULL;

  wf_records_add_texts (records, "command", (const char *const[]){ self->program, NULL });
  wf_records_add_text (records, "host", self->host);
  wf_records_add_count (records, "rank", self->rank.index);
  wf_records_add_count (records, "rank_count",
                        self->rank.count > 0 ? self->rank.count : WF_UNKNOWN);
  wf_records_add_count (records, "exit_status", self->exit_status);
  wf_records_add_count (records, "signal", self->signal != 0 ? self->signal : WF_UNKNOWN);
  wf_records_add_number (records, "seconds", self->seconds, 2);
  wf_records_add_flag (records, "partial", wf_trace_is_partial (self));
  wf_records_add_count (records, "dropped_records", self->n_dropped);
  wf_records_add_texts (records, "derived_archs", (const char *const *)self->derived_archs->pdata);
  wf_records_begin_list (records, "devices");
  WF_FOREACH (const WfDevice, device, self->devices)
    {
      wf_device_add_to (device, records);
      wf_records_end (records);
    }
  wf_records_end_list (records);
  if (tuning != NULL)
    wf_records_add_value (records, "source_tuning", tuning);
}

void
wf_trace_add_state (const WfTrace *self, WfRecords *records)
{
  wf_trace_add_to (self, records);
  wf_records_add_count (records, "end", self->end);
  wf_records_add_count (records, "attached", self->n_attached);
  wf_records_add_count (records, "launching", self->n_launching);
  wf_records_add_count (records, "ended", self->n_ended);
  wf_records_add_count (records, "outliving", self->n_outliving);
  wf_records_add_flag (records, "failed_in_rerun", self->failed_in_rerun);
  wf_records_add_count (records, "waiting", self->n_waiting);
  wf_records_add_count (records, "lumped", self->n_lumped);
  wf_job_add_error (records, self->fault);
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
  g_clear_error (&self->fault);
  self->fault = wf_job_read_error (state, self->host);
  g_clear_pointer (&self->source_tuning, wf_source_tuning_free);
  self->source_tuning = wf_source_tuning_new_from_json (wf_members_get (state, "source_tuning"));

  set_program (self, (const char *const *)command);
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
