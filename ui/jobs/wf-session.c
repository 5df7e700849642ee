#include "jobs/wf-session.h"

#include "advice/wf-program-gain.h"
#include "base/wf-error.h"
#include "capture/wf-tune-options.h"
#include "document/wf-earlier-tunings.h"
#include "document/wf-window-remedies.h"
#include "jobs/wf-child.h"
#include "kernel/tuning/wf-tuning-json.h"
#include "trace/wf-trace-client.h"

/* If more than MAX_WAITING_BYTES of output is uncollected, the oldest is dropped.
 * MAX_COLLECTED_BYTES is about as much as the window can add in one frame. */
#define MAX_WAITING_BYTES (256 << 10)
#define MAX_COLLECTED_BYTES (16 << 10)

typedef struct
{
  WfProgress progress;
  WfSession *session;
} Watcher;

struct WfSession
{
  WfTraceClient client;
  Watcher watcher;
  WfErrand errand;
  const WfCatalog *catalog;
  gboolean has_results; /* Only the session's thread uses this. */

  GMutex lock;
  WfBulletin news;
  GString *output;
};

#define LOCK(self)                                                                                 \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

static gboolean
on_output (WfTraceClient *client, const char *bytes, gsize length)
{
  WfSession *self = (WfSession *)client;
  LOCK (self);

  g_string_append_len (self->output, bytes, (gssize)length);
  if (self->output->len > MAX_WAITING_BYTES)
    g_string_erase (self->output, 0, (gssize)(self->output->len - MAX_WAITING_BYTES));
  return TRUE;
}

static void
on_notice (WfTraceClient *client, const char *text)
{
  WfSession *self = (WfSession *)client;
  LOCK (self);

  g_free (self->news.step);
  self->news.step = g_strdup (text);
  self->news.step[0] = g_ascii_toupper (text[0]);
  self->news.fraction = -1;
}

static void
on_step (WfProgress *progress, const char *step, gsize done, gsize total)
{
  WfSession *self = ((Watcher *)progress)->session;
  LOCK (self);

  self->news.fraction = total > 0 ? (double)done / total : -1;
}

static gboolean
has_tunings (const WfLaunchList *launches)
{
  return wf_program_gain_find (launches).n_tunings > 0;
}

static void
post (WfSession *self, WfLaunchList *launches, gboolean is_final)
{
  const WfCatalog *own = self->client.catalog;

  for (guint i = 0; i < wf_catalog_get_n_archs (own); i++)
    wf_catalog_adopt (self->catalog, wf_catalog_get_arch (own, i));
  if (self->errand.earlier != NULL)
    wf_earlier_tunings_pass_on (self->errand.earlier, launches);
  self->has_results = TRUE;

  g_mutex_lock (&self->lock);
  g_clear_pointer (&self->news.launches, wf_launch_list_unref);
  self->news.launches = wf_launch_list_ref (launches);
  self->news.is_final = is_final;
  g_mutex_unlock (&self->lock);
}

/* A tuning starts by tracing the program again. Its launches are held back until they have tunings,
 * so that the kernels on screen do not disappear meanwhile. */
static void
on_update (WfTraceClient *client, const WfTrace *trace)
{
  WfSession *self = (WfSession *)client;

  if (self->errand.tunes
          ? has_tunings (trace->launches)
          : trace->end == WF_TRACE_CUT && wf_launch_list_get_length (trace->launches) > 0)
    post (self, trace->launches, FALSE);
}

/* The main loop may still be reading the launches that were posted last, so wf_trace_conclude()
 * gets a copy to change. */
static void
detach_launches (WfTrace *trace)
{
  g_autoptr (WfLaunchList) posted = trace->launches;

  trace->launches = wf_launch_list_new ();
  for (guint i = 0; i < wf_launch_list_get_length (posted); i++)
    {
      WfLaunch launch = *wf_launch_list_get (posted, i);
      g_autoptr (WfTuning) ended
          = launch.tuning != NULL ? wf_tuning_dup_ended (launch.tuning) : NULL;

      launch.tuning = ended;
      wf_launch_list_add (trace->launches, &launch);
    }
}

static char *
dup_ending (const WfSession *self, const WfTrace *trace)
{
  g_autofree char *ending = wf_trace_dup_ending (trace);

  if (!wf_progress_check (&self->watcher.progress, NULL))
    return g_strdup (self->errand.tunes ? "The tuning was stopped." : "The program was stopped.");
  if (self->errand.tunes && !wf_trace_has_failed (trace))
    return g_strdup ("The tuning is done.");
  return g_strdup_printf ("The program %s after %s.", ending,
                          wf_word_duration ((gint64)(CLAMP (trace->seconds, 0, 1e9) * 1e9)).text);
}

/* Posts whatever was recorded. If @error is already set, it is kept, because any later error is
 * only its consequence. */
static void
conclude (WfSession *self, WfTrace *trace, GError **error)
{
  const gboolean was_stopped = !wf_progress_check (&self->watcher.progress, NULL);
  g_autofree char *ending = wf_trace_dup_ending (trace);
  g_autoptr (GError) cause = NULL;

  if (was_stopped)
    g_clear_error (error);
  if (was_stopped && trace->end == WF_TRACE_CUT)
    trace->end = WF_TRACE_INTERRUPTED;
  detach_launches (trace);
  if (wf_trace_conclude (trace, &cause) && (!self->errand.tunes || self->has_results))
    post (self, trace->launches, TRUE);
  else if (was_stopped || *error != NULL)
    return;
  else if (trace->fault == NULL && wf_trace_has_failed (trace))
    wf_refuse (error, "the program %s, and %s", ending,
               cause != NULL ? "no launch was recorded" : "nothing was tuned");
  else if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else
    wf_refuse (error, "nothing was tuned: the program did not run %s to its end",
               self->errand.kernel != NULL ? "this kernel" : "any kernel");
}

static char *
dup_arguments (const WfErrand *errand)
{
  const char *patterns[] = { errand->kernel, NULL };
  const WfTuneOptions options = { errand->kernel != NULL ? (GStrv)patterns : NULL };
  g_autofree char *plan = wf_tune_options_encode (&options);

  return errand->tunes ? g_strconcat ("tune --plan=", plan, NULL) : g_strdup ("trace");
}

/* Runs the trace or tuning to its end, and returns a sentence that says how it ended. */
static char *
attend (WfSession *self, const WfTraceRequest *request, GError **error)
{
  char *const *parts = self->errand.program->parts;
  const gboolean is_here = *parts[WF_PROGRAM_HOST] == '\0';
  g_autofree char *warpfit = wf_child_dup_program ();
  g_autofree char *arguments = dup_arguments (&self->errand);
  g_autoptr (WfCatalog) catalog = wf_catalog_new ();
  const WfHost host = { wf_text_or_null (parts[WF_PROGRAM_HOST]),
                        is_here ? warpfit : wf_text_or_null (parts[WF_PROGRAM_REMOTE_WARPFIT]) };
  g_autoptr (WfTrace) trace = wf_trace_new (request, host.name);

  self->client = (WfTraceClient){
    &host,     arguments, self->errand.tunes, catalog, &self->watcher.progress, on_output,
    on_notice, on_update, .is_detached = TRUE
  };
  wf_trace_client_run (&self->client, trace, error);
  conclude (self, trace, error);
  return dup_ending (self, trace);
}

static void
clear_session (gpointer data)
{
  WfSession *self = data;

  wf_program_unref (self->errand.program);
  g_free ((char *)self->errand.kernel);
  g_clear_pointer (&self->errand.earlier, wf_launch_list_unref);
  wf_bulletin_clear (&self->news);
  g_string_free (self->output, TRUE);
  g_mutex_clear (&self->lock);
}

static gboolean
on_thread_ended (gpointer session)
{
  g_rc_box_release_full (session, clear_session);
  g_application_release (g_application_get_default ());
  return G_SOURCE_REMOVE;
}

static gpointer
work (gpointer data)
{
  WfSession *self = data;
  g_auto (GStrv) command = NULL, environment = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *ending = NULL;

  if (wf_program_parse (self->errand.program, &command, &environment, &error))
    ending = attend (
        self,
        &(WfTraceRequest){ (const char *const *)command,
                           wf_text_or_null (self->errand.program->parts[WF_PROGRAM_FOLDER]),
                           .environment = (const char *const *)environment },
        &error);

  g_mutex_lock (&self->lock);
  self->news.is_over = TRUE;
  if (error != NULL)
    self->news.failure = wf_window_dup_error (error);
  else
    self->news.ending = g_steal_pointer (&ending);
  g_mutex_unlock (&self->lock);
  g_idle_add (on_thread_ended, self);
  return NULL;
}

WfSession *
wf_session_start (const WfErrand *errand, const WfCatalog *catalog)
{
  WfSession *self = g_rc_box_new0 (WfSession);

  self->watcher = (Watcher){ { on_step }, self };
  self->errand
      = (WfErrand){ wf_program_ref (errand->program), errand->tunes, g_strdup (errand->kernel),
                    errand->earlier != NULL ? wf_launch_list_ref (errand->earlier) : NULL };
  self->catalog = catalog;
  self->news.fraction = -1;
  self->output = g_string_new (NULL);
  g_mutex_init (&self->lock);
  g_application_hold (g_application_get_default ());
  g_thread_unref (g_thread_new ("session", work, g_rc_box_acquire (self)));
  return self;
}

void
wf_session_stop (WfSession *self)
{
  wf_progress_cancel (&self->watcher.progress);
}

void
wf_session_drop (WfSession *self)
{
  wf_session_stop (self);
  g_rc_box_release_full (self, clear_session);
}

/* Takes the next part of the output. An incomplete UTF-8 character at its end is left until the
 * rest arrives. */
static char *
take_output (WfSession *self)
{
  GString *waiting = self->output;
  const char *end = waiting->str + MIN (waiting->len, MAX_COLLECTED_BYTES);
  const char *last = g_utf8_find_prev_char (waiting->str, end);
  char *text;

  if (last != NULL && (last > waiting->str || !self->news.is_over)
      && g_utf8_get_char_validated (last, end - last) == (gunichar)-2 && *last != '\0')
    end = last;
  text = g_utf8_make_valid (waiting->str, end - waiting->str);
  g_string_erase (waiting, 0, end - waiting->str);
  return text;
}

void
wf_session_collect (WfSession *self, WfBulletin *out)
{
  LOCK (self);

  *out = (WfBulletin){ g_steal_pointer (&self->news.launches), self->news.is_final,
                       take_output (self), g_strdup (self->news.step), self->news.fraction };
  out->is_over = self->news.is_over && self->output->len == 0;
  if (out->is_over)
    {
      out->ending = g_steal_pointer (&self->news.ending);
      out->failure = g_steal_pointer (&self->news.failure);
    }
}

void
wf_bulletin_clear (WfBulletin *self)
{
  g_clear_pointer (&self->launches, wf_launch_list_unref);
  g_clear_pointer (&self->output, g_free);
  g_clear_pointer (&self->step, g_free);
  g_clear_pointer (&self->ending, g_free);
  g_clear_pointer (&self->failure, g_free);
}
