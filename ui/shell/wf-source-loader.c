#include "shell/wf-source-loader.h"

#include "document/wf-source-contents.h"
#include "document/wf-watch.h"

struct WfSourceLoader
{
  WfShell *shell;
  WfSaveActions *saving;

  WfSource *watched; /* The document's source, as last seen; NULL for the calculator. */
  const WfArch *target;
  WfWatch *watch;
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
  WfSourceContents contents;
} Load;

static WfDocument *
get_document (const WfSourceLoader *self)
{
  return self->shell->document;
}

static gboolean
run_load (WfJob *job, GError **error)
{
  Load *load = (Load *)job;

  return wf_source_contents_read (&load->contents, load->source, &load->options, error);
}

static void
clear_load (WfJob *job)
{
  Load *load = (Load *)job;

  wf_source_unref (load->source);
  wf_source_contents_clear (&load->contents);
}

static void
toast_changes (const WfSourceLoader *self)
{
  const GPtrArray *items = wf_document_get_items (get_document (self));
  guint counts[WF_CHANGE_NONE + 1] = { 0 };

  for (guint i = 0; i < items->len; i++)
    counts[wf_item_get_change (items->pdata[i])]++;
  if (counts[WF_CHANGE_IMPROVED] + counts[WF_CHANGE_REGRESSED] > 0)
    wf_shell_toast (self->shell, "Since the build before: %s better, %s worse",
                    WF_COUNT (counts[WF_CHANGE_IMPROVED]), WF_COUNT (counts[WF_CHANGE_REGRESSED]));
}

static void
finish_load (WfJob *job, const GError *error)
{
  Load *load = (Load *)job;
  WfSourceLoader *self = load->loader;
  WfSourceContents *contents = &load->contents;

  if (error != NULL)
    {
      wf_shell_show_error (self->shell, error);
      return;
    }
  wf_banner_hide (self->shell->banner);
  if (load->source->paths[0] != NULL && !g_str_equal (load->source->paths[0], "-"))
    wf_shell_add_recent (self->shell, load->source->paths[0]);

  if (contents->workspace != NULL)
    wf_save_actions_open (self->saving, g_steal_pointer (&contents->workspace),
                          load->source->paths[0]);
  else if (contents->results != NULL)
    {
      const WfMode mode = contents->results->mode;

      wf_document_take_results (get_document (self), g_steal_pointer (&contents->results));
      gtk_widget_activate_action (GTK_WIDGET (self->shell->window), "win.show-results", "u", mode);
    }
  else
    {
      wf_document_load (get_document (self), contents->uses, load->source, WF_COMPARE_WITH_SHOWN);
      toast_changes (self);
    }
}

/* A profile may have fewer launches than the last one, and still be whole. */
static guint
count_kernels (const WfUseList *uses)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (WfRow));

  for (guint i = 0; i < wf_use_list_get_length (uses); i++)
    g_array_append_vals (rows, &(WfRow){ wf_use_list_get (uses, i) }, 1);
  return wf_rows_number_kernels (rows, 0, 0);
}

/* Nobody asked for this, and the build may still be writing, so it never takes kernels away. */
static void
finish_refresh (WfJob *job, const GError *error)
{
  const Load *load = (const Load *)job;
  const WfSourceLoader *self = load->loader;
  WfUseList *uses = load->contents.uses;
  const guint n_shown = count_kernels (wf_document_get_report (get_document (self))->uses);
  WfBanner *banner = self->shell->banner;
  g_autofree char *text = NULL;

  if (load->source != self->watched || (error == NULL && uses == NULL))
    return;
  if (error != NULL)
    {
      text = g_strdup_printf ("Still showing the last good figures. %s", error->message);
      wf_banner_show (banner, text, "Try Again", "win.reload");
    }
  else if (load->cause == FILE_CHANGED && count_kernels (uses) < n_shown)
    {
      text = g_strdup_printf ("%s now has %s instead of %s. The build may not have finished.",
                              load->source->title, WF_PLURAL (count_kernels (uses), "kernel"),
                              WF_COUNT (n_shown));
      wf_banner_show (banner, text, "Load Anyway", "win.reload");
    }
  else
    {
      wf_banner_hide (banner);
      wf_document_load (get_document (self), uses, load->source,
                        load->cause == FILE_CHANGED ? WF_COMPARE_WITH_LAST_DIFFERENT
                                                    : WF_COMPARE_NEVER);
      toast_changes (self);
    }
}

static void
start (WfSourceLoader *self, WfSource *source, Cause cause)
{
  /* Two kinds, so that a file which changes does not cancel what the user asked for. */
  static const WfJobKind asked = { run_load, finish_load, clear_load };
  static const WfJobKind unasked = { run_load, finish_refresh, clear_load };
  g_autofree char *title = g_strconcat ("Reading ", source->title, NULL);
  Load *load = g_new0 (Load, 1);

  load->loader = self;
  load->cause = cause;
  load->source = wf_source_ref (source);
  load->options = (WfReadOptions){
    .catalog = wf_document_get_catalog (get_document (self)),
    .target = wf_document_get_target (get_document (self)).arch,
    .compiler_flags = (const char *const *)source->compiler_flags,
    .progress = &load->job.progress,
  };
  wf_job_bar_run (self->shell->jobs, cause == ASKED ? &asked : &unasked, &load->job, title);
}

static void
on_settled (WfSourceLoader *self)
{
  start (self, self->watched, FILE_CHANGED);
}

static void
on_report (WfSourceLoader *self)
{
  const WfDocument *document = get_document (self);
  WfSource *source = wf_document_get_source (document);
  const WfArch *target = wf_document_get_target (document).arch;

  if (source != self->watched)
    {
      g_clear_pointer (&self->watched, wf_source_unref);
      g_clear_object (&self->watch);
      if (source != NULL)
        {
          self->watched = wf_source_ref (source);
          self->watch = wf_watch_new ((const char *const *)source->paths);
          g_signal_connect_swapped (self->watch, "settled", G_CALLBACK (on_settled), self);
        }
    }
  else if (target != self->target && source != NULL && wf_source_has_code (source))
    start (self, source, TARGET_CHANGED);
  self->target = target;
}

WfSourceLoader *
wf_source_loader_new (WfShell *shell, WfSaveActions *saving)
{
  WfSourceLoader *self = g_new (WfSourceLoader, 1);

  *self = (WfSourceLoader){ shell, saving };
  g_signal_connect_swapped (get_document (self), "notify::report", G_CALLBACK (on_report), self);
  return self;
}

void
wf_source_loader_free (WfSourceLoader *self)
{
  g_signal_handlers_disconnect_by_data (get_document (self), self);
  g_clear_pointer (&self->watched, wf_source_unref);
  g_clear_object (&self->watch);
  g_free (self);
}

void
wf_source_loader_load (WfSourceLoader *self, WfSource *source)
{
  start (self, source, ASKED);
}
