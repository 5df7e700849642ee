#include "shell/wf-source-loader.h"

#include "base/wf-error.h"
#include "document/wf-file-state.h"
#include "document/wf-project-folder.h"
#include "document/wf-source-contents.h"
#include "document/wf-watch.h"
#include "document/wf-window-remedies.h"
#include "shell/wf-input-target.h"
#include "shell/wf-save-actions.h"

#define TRUST_LABEL "Trust and Compile"
#define MAX_CAUSE_CHARS 240

struct WfSourceLoader
{
  WfShell *shell;

  WfSource *watched; /* The document's source, as last seen; NULL for the calculator. */
  const WfArch *target;
  gboolean awaits_target; /* The source files have yet to be compiled for `target`. */
  WfWatch *watch;
  WfSource *refused;     /* What the user last asked for, if that failed. */
  WfLaunchList *awaited; /* What was last read, until the document shows it. */
};

typedef enum
{
  ASKED,
  FILE_CHANGED,
  TARGET_CHANGED,
} Cause;

typedef struct
{
  WfJob job;
  WfSourceLoader *loader;
  Cause cause;
  WfSource *source;
  WfReadOptions options;
  /* The launches that were shown when the load began, for a refresh to compare with. */
  WfLaunchList *shown;
  WfLaunchList *part; /* What a project has so far. Both threads exchange it atomically. */
  gboolean has_shown_part;

  /* A refresh leaves this empty if the files are unchanged, or if they may be compiled only on
   * request. */
  WfSourceContents contents;
  WfFileState *files;
  gboolean has_changed, has_same_figures;
  guint n_kernels, n_shown;
} Load;

/* What was read, until the user has answered for the work that it replaces. */
typedef struct
{
  WfIntent intent;
  WfSourceLoader *loader;
  WfSource *source;
  WfSourceContents contents;
  gboolean has_shown_part;
} Opening;

static void start (WfSourceLoader *self, WfSource *source, Cause cause);

static WfDocument *
get_document (const WfSourceLoader *self)
{
  return self->shell->document;
}

static void
stat_files (Load *load, const WfLaunchList *launches)
{
  g_clear_pointer (&load->files, wf_file_state_free);
  load->files = wf_file_state_new ((const char *const *)load->source->paths,
                                   wf_launch_list_get_paths (launches), &load->job.progress);
}

static gboolean
run_load (WfJob *job, GError **error)
{
  Load *load = (Load *)job;
  const gint64 start_us = g_get_real_time ();
  gboolean is_outdated;

  if (!wf_source_contents_read (&load->contents, load->source, &load->options, error))
    return FALSE;
  if (load->contents.launches == NULL || !wf_source_has_files (load->source))
    return TRUE;

  /* If a file was saved during a long compilation, what was read is already out of date. An empty
   * stamp makes the next refresh read it again. */
  stat_files (load, load->contents.launches);
  is_outdated = load->files->newest_us > start_us && load->files->newest_us <= g_get_real_time ();
  wf_launch_list_set_stamp (load->contents.launches, is_outdated ? "" : load->files->stamp);
  return TRUE;
}

/* The main loop looks at the source only once there is a part of it to show. */
static gboolean
run_opening (WfJob *job, GError **error)
{
  Load *load = (Load *)job;
  g_autoptr (WfSource) asked = load->source;

  load->source = wf_source_dup_with_projects (asked, &load->options);
  load->options.compiler_flags = (const char *const *)load->source->compiler_flags;
  load->options.encoding = load->source->encoding;
  return run_load (job, error);
}

static void
post_part (WfProgress *progress, WfLaunchList *launches)
{
  G_GNUC_UNUSED g_autoptr (WfLaunchList) uncollected
      = g_atomic_pointer_exchange (&((Load *)progress)->part, wf_launch_list_ref (launches));
}

/* Counts kernels rather than launches, because a complete profile may well have fewer launches than
 * the one before. */
static guint
count_kernels (const WfLaunchList *launches)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (WfRow));

  WF_FOREACH_LAUNCH (launch, launches)
    g_array_append_vals (rows, &(WfRow){ launch }, 1);
  return wf_rows_number_kernels (rows, 0, 0);
}

static gboolean
have_same_figures (const WfLaunchList *a, const WfLaunchList *b)
{
  if (wf_launch_list_get_length (a) != wf_launch_list_get_length (b))
    return FALSE;
  for (guint i = 0; i < wf_launch_list_get_length (a); i++)
    if (wf_fields_compare (wf_fields_with_role (WF_ROLES_TYPED), wf_launch_list_get (a, i),
                           wf_launch_list_get (b, i))
        != 0)
      return FALSE;
  return TRUE;
}

/* Most changes in a build folder do not touch the inputs, so they are read again only if their
 * stamp has changed. */
static gboolean
run_refresh (WfJob *job, GError **error)
{
  Load *load = (Load *)job;

  stat_files (load, load->shown);
  load->has_changed
      = load->cause == TARGET_CHANGED
        || g_strcmp0 (load->files->stamp, wf_launch_list_get_stamp (load->shown)) != 0;
  if (!load->has_changed || load->source->flags_state != WF_FLAGS_SOUND)
    return TRUE;
  if (!run_load (job, error))
    return FALSE;
  if (load->contents.launches != NULL)
    {
      load->n_kernels = count_kernels (load->contents.launches);
      load->n_shown = count_kernels (load->shown);
      load->has_same_figures = have_same_figures (load->contents.launches, load->shown);
    }
  return TRUE;
}

static void
clear_load (WfJob *job)
{
  Load *load = (Load *)job;

  wf_source_unref (load->source);
  wf_launch_list_unref (load->shown);
  g_clear_pointer (&load->part, wf_launch_list_unref);
  wf_source_contents_clear (&load->contents);
  g_clear_pointer (&load->files, wf_file_state_free);
}

static void
toast_changes (const WfSourceLoader *self)
{
  const guint *counts = wf_document_get_evaluation (get_document (self))->n_changes;

  if (counts[WF_CHANGE_IMPROVED] + counts[WF_CHANGE_REGRESSED] > 0)
    wf_shell_toast (self->shell, "Since the build before: %s better, %s worse",
                    WF_COUNT (counts[WF_CHANGE_IMPROVED]), WF_COUNT (counts[WF_CHANGE_REGRESSED]));
}

static void
show_refusal (const WfSourceLoader *self, const GError *error)
{
  g_autofree char *text = wf_error_dup_text (error, &wf_window_remedies, "");

  if (wf_error_suggests (error, WF_REMEDY_TRUST))
    wf_banner_show (self->shell->banner, text, TRUST_LABEL, "win.trust");
  else if (wf_source_has_files (self->refused)
           && (wf_error_suggests (error, WF_REMEDY_NAME_ENCODING)
               || self->refused->encoding != NULL))
    wf_banner_show (self->shell->banner, text, "Choose Encoding…", "win.edit-encoding");
  else
    wf_shell_show_error (self->shell, error);
}

static void
offer_to_read_code (const WfSourceLoader *self, const WfLaunchList *launches,
                    const WfSource *source)
{
  for (guint i = 0; wf_source_has_files (source) && !source->reads_all_code
                    && i < wf_launch_list_get_length (launches);
       i++)
    if (wf_launch_list_get (launches, i)->build.facts & WF_FACT_DEFERRED)
      {
        wf_banner_show (self->shell->banner,
                        "There is too much code to read unasked, so no block size is proved yet.",
                        "Read Code", "win.read-code");
        return;
      }
}

static void
offer_to_trust (const WfSourceLoader *self, const WfLaunchList *launches)
{
  for (guint i = 0; i < wf_launch_list_get_n_warnings (launches); i++)
    if (wf_launch_list_get_warning (launches, i)->remedy == WF_REMEDY_TRUST)
      wf_banner_show (self->shell->banner, wf_launch_list_get_warning (launches, i)->text,
                      TRUST_LABEL, "win.trust");
}

static void
show (WfSourceLoader *self, WfLaunchList *launches, WfSource *source, WfCompare compare)
{
  g_clear_pointer (&self->awaited, wf_launch_list_unref);
  self->awaited = wf_launch_list_ref (launches);
  wf_document_load (get_document (self), launches, source, compare);
  offer_to_read_code (self, launches, source);
  offer_to_trust (self, launches);
}

/* A part replaces nothing that would be lost, and nothing of the same project that is whole. */
static void
show_part (WfJob *job)
{
  Load *load = (Load *)job;
  WfShell *shell = load->loader->shell;
  g_autoptr (WfLaunchList) part = g_atomic_pointer_exchange (&load->part, NULL);
  const WfSource *shown = wf_document_get_latest_source (shell->document);

  if (part == NULL || (wf_document_get_unsaved (shell->document) & WF_WORK_RUN)
      || wf_program_job_get (shell->runner)->child.is_busy
      || (load->has_shown_part
              ? shown != load->source
              : wf_source_continues (load->source, shown) && load->loader->watch != NULL))
    return;
  if (!load->has_shown_part)
    {
      wf_banner_hide (shell->banner);
      wf_shell_follow_input (shell, part, TRUE);
    }
  wf_document_load_part (shell->document, part, load->source,
                         load->has_shown_part ? WF_COMPARE_AS_BEFORE : WF_COMPARE_WITH_SHOWN);
  load->has_shown_part = TRUE;
}

static void
take_opening (WfIntent *intent)
{
  Opening *opening = (Opening *)intent;
  WfSourceLoader *self = opening->loader;
  WfSourceContents *contents = &opening->contents;
  const char *path = opening->source->paths[0];

  if (contents->launches == NULL && path != NULL)
    g_ptr_array_add (self->shell->opened, g_strdup (path));
  if (contents->workspace != NULL)
    wf_save_actions_open (self->shell->saving, g_steal_pointer (&contents->workspace), path);
  else if (contents->results != NULL)
    {
      const WfMode mode = contents->results->mode;

      wf_document_take_results (get_document (self), g_steal_pointer (&contents->results), TRUE);
      gtk_widget_activate_action (GTK_WIDGET (self->shell->window), "win.show-results", "u", mode);
    }
  else if (opening->has_shown_part)
    show (self, contents->launches, opening->source, WF_COMPARE_AS_BEFORE);
  else
    {
      wf_shell_follow_input (self->shell, contents->launches, TRUE);
      show (self, contents->launches, opening->source, WF_COMPARE_WITH_SHOWN);
    }
}

static void
clear_opening (WfIntent *intent)
{
  Opening *opening = (Opening *)intent;

  wf_source_unref (opening->source);
  wf_source_contents_clear (&opening->contents);
}

/* New kernels keep the what-ifs and the validation results. */
static WfWork
find_replaced (const WfSourceContents *contents)
{
  if (contents->workspace != NULL)
    return WF_WORK_ALL;
  return contents->results != NULL ? wf_work_for_results (contents->results->mode) : WF_WORK_RUN;
}

static void
finish_load (WfJob *job, const GError *error)
{
  Load *load = (Load *)job;
  WfSourceLoader *self = load->loader;
  Opening *opening;

  g_clear_pointer (&self->refused, wf_source_unref);
  if (error != NULL)
    {
      self->refused = wf_source_ref (load->source);
      show_refusal (self, error);
      return;
    }
  if (!load->has_shown_part)
    wf_banner_hide (self->shell->banner);
  if (load->source->paths[0] != NULL && !g_str_equal (load->source->paths[0], "-"))
    wf_shell_add_recent (self->shell, load->source->paths[0]);

  opening = g_new (Opening, 1);
  *opening
      = (Opening){ { find_replaced (&load->contents), take_opening, clear_opening },
                   self,
                   wf_source_ref (load->source),
                   load->contents,
                   load->has_shown_part
                       && load->source == wf_document_get_latest_source (get_document (self)) };
  load->contents = (WfSourceContents){ 0 };
  wf_save_actions_ask (self->shell->saving, &opening->intent);
}

static void
on_settled (gpointer data)
{
  WfSourceLoader *self = data;

  start (self, self->watched, self->awaits_target ? TARGET_CHANGED : FILE_CHANGED);
}

static void
ask_to_compile (const WfSourceLoader *self, gboolean has_changed)
{
  g_autofree char *joined = g_strjoinv (" ", self->watched->compiler_flags);
  g_autofree char *flags = wf_text_dup_line (joined, G_MAXINT);
  g_autofree char *text = g_strconcat (has_changed ? "The saved figures may be out of date. " : "",
                                       self->watched->flags_state == WF_FLAGS_LOST
                                           ? "This workspace has no record of its compiler flags: "
                                             "set them in the menu, if it had any."
                                           : "This workspace has compiler flags that could run a "
                                             "program, so it compiles only when you ask: ",
                                       flags, NULL);

  if (has_changed || self->watched->flags_state == WF_FLAGS_RISKY)
    wf_banner_show (self->shell->banner, text, "Compile", "win.reload");
}

/* A refresh is automatic, and a build may still be writing its files, or an edit may be half done.
 * So if it finds fewer kernels, it asks before showing them, unless they are of source that all
 * compiled. */
static gboolean
asks_about_fewer (const Load *load)
{
  const WfLaunchList *launches = load->contents.launches;
  const gboolean is_compiled = wf_launch_list_get_units (launches)->len > 0;
  const WfWarning *gap = wf_launch_list_find_gap (launches);
  g_autofree char *cause = NULL, *line = NULL, *text = NULL, *label = NULL;

  if (load->cause != FILE_CHANGED || load->n_kernels >= load->n_shown
      || (is_compiled && gap == NULL))
    return FALSE;
  cause = is_compiled ? wf_compiler_dup_first_error (gap->text)
                      : g_strdup ("The build may not have finished.");
  line = wf_text_dup_line (cause, MAX_CAUSE_CHARS);
  text = g_strdup_printf ("%s now has %s instead of %s. %s", load->source->title,
                          WF_PLURAL (load->n_kernels, "kernel"), WF_COUNT (load->n_shown), line);
  label = g_strconcat ("Show the ", WF_PLURAL (load->n_kernels, "Kernel"), NULL);
  wf_banner_show (load->loader->shell->banner, text, label, "win.reload");
  return TRUE;
}

static void
finish_refresh (WfJob *job, const GError *error)
{
  const Load *load = (const Load *)job;
  WfSourceLoader *self = load->loader;
  WfLaunchList *launches = load->contents.launches;
  WfBanner *banner = self->shell->banner;
  g_autofree char *text = NULL;

  if (load->source != self->watched
      || load->source != wf_document_get_latest_source (get_document (self)))
    return;
  self->awaits_target = FALSE;
  if (self->watch == NULL && launches != NULL)
    wf_shell_toast (self->shell, "The inputs have changed, and were read again");
  if (self->watch == NULL)
    self->watch = wf_watch_new (on_settled, self);
  /* Folders and links may have been created or removed. */
  wf_watch_set_paths (self->watch, (const char *const *)load->files->watched);
  if (load->source->flags_state != WF_FLAGS_SOUND)
    ask_to_compile (self, load->has_changed);
  if (error == NULL && launches == NULL)
    return;

  if (error != NULL)
    {
      text = g_strdup_printf ("Still showing the last good figures. %s", error->message);
      wf_banner_show (banner, text, "Try Again", "win.reload");
    }
  else if (!asks_about_fewer (load))
    {
      wf_banner_hide (banner);
      wf_shell_follow_input (self->shell, launches, FALSE);
      /* One build may write a file twice. If the figures are unchanged, the earlier baseline is
       * kept, so that the marked changes stay. */
      show (self, launches, load->source,
            load->cause != FILE_CHANGED ? WF_COMPARE_NEVER
            : load->has_same_figures    ? WF_COMPARE_AS_BEFORE
                                        : WF_COMPARE_WITH_SHOWN);
    }
}

static void
start (WfSourceLoader *self, WfSource *source, Cause cause)
{
  /* Two kinds, so that a file which changes does not cancel what the user asked for. */
  static const WfJobKind asked = { run_opening, finish_load, clear_load, .poll = show_part };
  static const WfJobKind unasked = { run_refresh, finish_refresh, clear_load };
  g_autofree char *title = g_strconcat ("Reading ", source->title, NULL);
  Load *load = g_new0 (Load, 1);

  load->loader = self;
  load->cause = cause;
  self->awaits_target = self->awaits_target || cause == TARGET_CHANGED;
  load->source = wf_source_ref (source);
  load->shown = wf_launch_list_ref (wf_document_get_report (get_document (self))->launches);
  load->options = (WfReadOptions){
    .catalog = wf_document_get_catalog (get_document (self)),
    .target = wf_document_get_chosen_target (get_document (self)).arch,
    .is_target_remembered = !self->shell->keeps_target,
    .encoding = source->encoding,
    .compiler_flags = (const char *const *)source->compiler_flags,
    .progress = &load->job.progress,
    .reads_all_code = source->reads_all_code,
    .trusts_projects = source->is_trusted,
    .shows_absolute_paths = TRUE,
    .show_partial = cause == ASKED ? post_part : NULL,
  };
  wf_job_bar_run (self->shell->jobs, cause == ASKED ? &asked : &unasked, &load->job, title);
}

/* A new source is refreshed at once. That starts the watch, and finds any change that was made
 * while its workspace was closed. */
static void
on_report (WfSourceLoader *self)
{
  const WfDocument *document = get_document (self);
  const gboolean is_growing = wf_document_get_evaluation (document)->input.is_growing;
  WfSource *source = is_growing ? NULL : wf_document_get_source (document);
  const WfArch *target = wf_document_get_chosen_target (document).arch;

  if (self->awaited == wf_document_get_report (document)->launches)
    {
      g_clear_pointer (&self->awaited, wf_launch_list_unref);
      toast_changes (self);
    }
  if (source != self->watched)
    {
      g_clear_pointer (&self->watched, wf_source_unref);
      g_clear_pointer (&self->watch, wf_watch_free);
      self->awaits_target = FALSE;
      self->watched = source != NULL ? wf_source_ref (source) : NULL;
      if (source != NULL && wf_source_has_files (source))
        start (self, source, FILE_CHANGED);
    }
  else if (target != self->target && source != NULL && wf_source_has_files (source)
           && (wf_source_has_code (source)
               || wf_launch_list_get_units (wf_document_get_report (document)->launches)->len > 0))
    start (self, source, TARGET_CHANGED);
  self->target = target;
}

WfSourceLoader *
wf_source_loader_new (WfShell *shell)
{
  WfSourceLoader *self = g_new (WfSourceLoader, 1);

  *self = (WfSourceLoader){ shell };
  g_signal_connect_swapped (get_document (self), "notify::report", G_CALLBACK (on_report), self);
  return self;
}

void
wf_source_loader_free (WfSourceLoader *self)
{
  g_signal_handlers_disconnect_by_data (get_document (self), self);
  g_clear_pointer (&self->watched, wf_source_unref);
  g_clear_pointer (&self->refused, wf_source_unref);
  g_clear_pointer (&self->awaited, wf_launch_list_unref);
  g_clear_pointer (&self->watch, wf_watch_free);
  g_free (self);
}

void
wf_source_loader_load (WfSourceLoader *self, WfSource *source)
{
  start (self, source, ASKED);
}

const WfSource *
wf_source_loader_get_refused (const WfSourceLoader *self)
{
  return self->refused;
}
