#include "jobs/wf-validator.h"

#include "jobs/wf-child.h"
#include "output/wf-views.h"

/* Results can arrive very fast, so "changed" is emitted at most this often for them. */
#define REFRESH_MS 150

struct _WfValidator
{
  GObject parent_instance;
  WfDocument *document;

  WfChild *child;
  WfValidation *live; /* The results so far of a validation, or NULL during a search for devices. */
  GString *listing;   /* The output so far of a search for devices. */
  gboolean cancelled;
  guint refresh_timer;

  GArray *devices;
  char *failure;
};

G_DEFINE_FINAL_TYPE (WfValidator, wf_validator, G_TYPE_OBJECT)

static guint changed_signal;

static void
drop_child (WfValidator *self)
{
  if (self->child != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->child, self);
      wf_child_stop (self->child, NULL);
    }
  g_clear_object (&self->child);
  g_clear_pointer (&self->live, wf_validation_free);
  g_clear_handle_id (&self->refresh_timer, g_source_remove);
  g_string_truncate (self->listing, 0);
  self->cancelled = FALSE;
}

static void
wf_validator_finalize (GObject *object)
{
  WfValidator *self = WF_VALIDATOR (object);

  drop_child (self);
  g_object_unref (self->document);
  g_string_free (self->listing, TRUE);
  g_clear_pointer (&self->devices, g_array_unref);
  g_free (self->failure);
  G_OBJECT_CLASS (wf_validator_parent_class)->finalize (object);
}

static void
wf_validator_class_init (WfValidatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_validator_finalize;
  changed_signal = g_signal_new ("changed", WF_TYPE_VALIDATOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
wf_validator_init (WfValidator *self)
{
  self->listing = g_string_new (NULL);
}

WfValidator *
wf_validator_new (WfDocument *document)
{
  WfValidator *self = g_object_new (WF_TYPE_VALIDATOR, NULL);

  self->document = g_object_ref (document);
  return self;
}

static gboolean
on_refresh (gpointer data)
{
  WfValidator *self = data;

  self->refresh_timer = 0;
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_REMOVE;
}

static char *
dup_unreadable (const GError *error)
{
  return g_strdup_printf ("The answer from warpfit could not be read: %s", error->message);
}

static void
on_line (WfValidator *self, const char *line)
{
  g_autoptr (GError) error = NULL;

  if (self->live == NULL)
    g_string_append_printf (self->listing, "%s\n", line);
  else if (!wf_run_feed (&self->live->run, line, &error))
    {
      g_autofree char *reason = dup_unreadable (error);

      wf_child_stop (self->child, reason);
    }
  if (self->refresh_timer == 0)
    self->refresh_timer = g_timeout_add (REFRESH_MS, on_refresh, self);
}

static void
finish_search (WfValidator *self)
{
  g_autoptr (GError) error = NULL;

  if (self->failure != NULL || self->cancelled)
    return;
  self->devices = wf_devices_read (self->listing->str, self->listing->len, &error);
  if (self->devices == NULL)
    self->failure = dup_unreadable (error);
}

static void
on_finished (WfValidator *self)
{
  g_autoptr (WfValidation) results = g_steal_pointer (&self->live);

  self->failure = wf_child_dup_failure (self->child);
  if (results == NULL)
    finish_search (self);
  else if (wf_run_get_n_rows (&results->run) == 0 && self->failure == NULL && !self->cancelled)
    self->failure = g_strdup ("warpfit ended without measuring anything.");
  drop_child (self);

  if (results != NULL && wf_run_get_n_rows (&results->run) > 0)
    wf_document_take_results (self->document, g_steal_pointer (&results), FALSE);
  g_signal_emit (self, changed_signal, 0);
}

static void
add_option (GStrvBuilder *arguments, const char *flag, const char *value)
{
  if (*value != '\0')
    g_strv_builder_add_many (arguments, flag, value, NULL);
}

static void
start (WfValidator *self, const WfServer *server, GStrvBuilder *builder, GBytes *request)
{
  g_auto (GStrv) arguments = NULL;

  add_option (builder, "--host", server->host);
  add_option (builder, "--remote-program", *server->host != '\0' ? server->remote_program : "");
  for (gsize i = 0; server->arch_files != NULL && server->arch_files[i] != NULL; i++)
    add_option (builder, "--arch-file", server->arch_files[i]);
  if (request != NULL)
    g_strv_builder_add (builder, "-");
  arguments = g_strv_builder_end (builder);

  g_clear_pointer (&self->failure, g_free);
  self->child = wf_child_spawn ((const char *const *)arguments, request, server->timeout_s);
  g_signal_connect_swapped (self->child, "line", G_CALLBACK (on_line), self);
  g_signal_connect_swapped (self->child, "finished", G_CALLBACK (on_finished), self);
  g_signal_emit (self, changed_signal, 0);
}

void
wf_validator_find_devices (WfValidator *self, const WfServer *server)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();

  drop_child (self);
  g_clear_pointer (&self->devices, g_array_unref);
  g_strv_builder_add_many (arguments, "list", "devices", "--format", "json", NULL);
  start (self, server, arguments, NULL);
}

static GBytes *
dup_json (const WfDocument *document, const GPtrArray *rows)
{
  g_autoptr (WfReport) report = wf_report_new_of_rows (wf_document_get_report (document), rows);

  return wf_export_report_to_bytes (report, WF_FORMAT_JSON);
}

/* The request holds every build of the current kernel, so that the command line can pick the one
 * for the device. */
static GBytes *
dup_request_for_current (const WfDocument *document)
{
  g_autoptr (GArray) builds = wf_document_dup_builds (document);
  g_autofree WfRow *evaluated = g_new (WfRow, builds->len);
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  for (guint i = 0; i < builds->len; i++)
    {
      const WfLaunch *launch = &g_array_index (builds, WfLaunch, i);

      if (i > 0 && launch->build.arch == g_array_index (builds, WfLaunch, 0).build.arch)
        continue;
      evaluated[i]
          = wf_row_evaluate (launch, wf_document_get_catalog (document), WF_NO_TARGET, FALSE);
      g_ptr_array_add (rows, &evaluated[i]);
    }
  return dup_json (document, rows);
}

static GBytes *
dup_request (const WfDocument *document, WfMode mode)
{
  g_autoptr (GPtrArray) rows = NULL;

  if (mode != WF_MODE_LAUNCHES || wf_document_get_report (document)->rows->len == 1)
    return dup_request_for_current (document);
  rows = wf_document_dup_rows (document);
  return dup_json (document, rows);
}

void
wf_validator_run (WfValidator *self, const WfServer *server, int device, WfMode mode)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();
  g_autoptr (GBytes) request = mode != WF_MODE_LATENCY ? dup_request (self->document, mode) : NULL;

  drop_child (self);
  self->live = wf_validation_new ();
  g_strv_builder_add_many (arguments, "validate", "--format", "jsonl", NULL);
  if (mode != WF_MODE_LAUNCHES)
    g_strv_builder_add (arguments, mode == WF_MODE_CURVE ? "--curve" : "--latency");
  if (device != WF_UNKNOWN)
    add_option (arguments, "--device", WF_NUMBER (device, 0));
  if (request != NULL && wf_document_get_opt_in (self->document))
    g_strv_builder_add (arguments, "--opt-in");
  start (self, server, arguments, request);
}

void
wf_validator_cancel (WfValidator *self)
{
  if (self->child != NULL)
    {
      self->cancelled = TRUE;
      wf_child_stop (self->child, NULL);
    }
}

void
wf_validator_drop (WfValidator *self)
{
  drop_child (self);
  g_signal_emit (self, changed_signal, 0);
}

void
wf_validator_forget (WfValidator *self)
{
  g_clear_pointer (&self->devices, g_array_unref);
  g_clear_pointer (&self->failure, g_free);
  wf_validator_drop (self);
}

gboolean
wf_validator_is_busy (const WfValidator *self)
{
  return self->child != NULL;
}

GArray *
wf_validator_get_devices (const WfValidator *self)
{
  return self->devices;
}

const WfValidation *
wf_validator_get_live_results (const WfValidator *self)
{
  return self->live;
}

const char *
wf_validator_get_failure (const WfValidator *self)
{
  return self->failure;
}
