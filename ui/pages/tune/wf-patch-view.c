#include "pages/tune/wf-patch-view.h"

#include "document/wf-applied-edits.h"
#include "document/wf-window-remedies.h"
#include "jobs/wf-job-bar.h"
#include "output/wf-views.h"
#include "pages/tune/wf-diff-view.h"
#include "project/patch/wf-patch-apply.h"
#include "project/patch/wf-unified-diff.h"
#include "widgets/wf-advice-row.h"
#include "widgets/wf-widget.h"

#include <string.h>

#define MAX_TEXT_CHARS 400

struct _WfPatchView
{
  WfPane parent_instance;
  GtkLabel *headline, *summary, *state, *apply_label;
  GtkWidget *buttons, *apply;
  GtkBox *ticks, *notes;
  WfDiffView *diff;
  WfJobBar *jobs;

  WfOfferedPatch *offer;
  char *problem; /* Why the last Apply or Undo failed, or NULL. */
  gboolean is_writing;
};

G_DEFINE_FINAL_TYPE (WfPatchView, wf_patch_view, WF_TYPE_PANE)

typedef struct
{
  WfJob job;
  WfPatchView *view;
  WfOfferedPatch *offer;
  WfSourcePatch *patch;
  gboolean undoes;
} Writing;

typedef struct
{
  WfJob job;
  WfPatchView *view;
  WfOfferedPatch *offer;
  gboolean *applied; /* For each item; NULL if none is. */
} Inspection;

static char *
dup_state (const WfPatchView *self, const WfSourcePatch *chosen, gboolean is_part)
{
  const WfProgram *program = wf_document_get_program (wf_pane_get_document ((WfPane *)self));
  g_autofree char *folder = g_filename_display_name (chosen->folder != NULL ? chosen->folder : "");

  if (self->problem != NULL)
    return g_strdup (self->problem);
  if (chosen->files->len == 0)
    return NULL;
  if (self->offer->is_applied)
    return g_strdup_printf (
        "Applied to %s in %s. %s", WF_PLURAL (chosen->files->len, "file"), folder,
        program == NULL                             ? ""
        : *program->parts[WF_PROGRAM_BUILD] != '\0' ? "Run Again builds the program and times it."
                                                    : "Build the program, and Run Again times it.");
  return g_strdup_printf ("%s%sApply changes %s in %s.", is_part ? chosen->summary : "",
                          is_part ? " " : "", WF_PLURAL (chosen->files->len, "file"), folder);
}

static void
show_choice (const WfPatchView *self)
{
  const WfOfferedPatch *offer = self->offer;
  g_autoptr (WfSourcePatch) chosen = wf_offered_patch_dup_chosen (offer);
  const gboolean is_part = chosen->items->len < offer->tuning->patch->items->len;
  g_autofree char *diff = wf_source_patch_dup_diff (chosen);
  g_autofree char *state = dup_state (self, chosen, is_part);
  const gboolean has_edits = chosen->files->len > 0;

  wf_diff_view_show (self->diff, diff);
  wf_label_show (self->state, state != NULL ? g_strchomp (state) : NULL);
  wf_widget_set_class (GTK_WIDGET (self->state), "error", self->problem != NULL);
  wf_widget_set_class (GTK_WIDGET (self->state), "success",
                       self->problem == NULL && offer->is_applied);
  wf_widget_set_class (GTK_WIDGET (self->state), "warning",
                       self->problem == NULL && !offer->is_applied && is_part);
  gtk_label_set_text_with_mnemonic (self->apply_label, offer->is_applied ? "_Undo" : "_Apply");
  wf_widget_set_name (self->apply, offer->is_applied ? "Undo" : "Apply");
  wf_widget_set_class (self->apply, "suggested-action", !offer->is_applied);
  gtk_widget_set_visible (self->buttons, offer->tuning->patch->files->len > 0);
  gtk_widget_set_sensitive (self->buttons, has_edits);
  gtk_widget_set_sensitive (GTK_WIDGET (self->ticks), !offer->is_applied && !self->is_writing);
}

static void
on_ticked (WfPatchView *self, GtkCheckButton *tick)
{
  self->offer->chosen[GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (tick), "item"))]
      = gtk_check_button_get_active (tick);
  g_clear_pointer (&self->problem, g_free);
  show_choice (self);
}

/* The diff has the folders of a file's name. */
static char *
dup_item_text (const WfPatchItem *item)
{
  const char *slash = strrchr (item->place, '/');
  g_autofree char *whole = wf_patch_item_dup_text (item);

  return wf_text_dup_line (whole + (slash != NULL ? slash + 1 - item->place : 0), MAX_TEXT_CHARS);
}

static void
add_tick (WfPatchView *self, guint index)
{
  const WfSourcePatch *patch = self->offer->tuning->patch;
  g_autofree char *text = dup_item_text (&g_array_index (patch->items, WfPatchItem, index));
  GtkWidget *label
      = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                      PANGO_WRAP_WORD_CHAR, "margin-start", 4, "hexpand", TRUE, NULL);
  GtkWidget *tick = g_object_new (GTK_TYPE_CHECK_BUTTON, "child", label, "active",
                                  self->offer->chosen[index], NULL);

  wf_widget_set_name (tick, text);
  g_object_set_data (G_OBJECT (tick), "item", GUINT_TO_POINTER (index));
  g_signal_connect_swapped (tick, "toggled", G_CALLBACK (on_ticked), self);
  gtk_box_append (self->ticks, tick);
}

/* Takes @text. */
static void
add_note (GArray *notes, char *text, const char *code)
{
  const WfFinding note
      = { WF_RULE_NOTE, WF_FINDING_NOTE, .text = g_steal_pointer (&text), g_strdup (code) };

  g_array_append_val (notes, note);
}

static void
show_items (WfPatchView *self)
{
  const WfSourceTuning *tuning = self->offer->tuning;
  g_autoptr (GArray) notes = wf_findings_new ();

  while (gtk_widget_get_first_child (GTK_WIDGET (self->ticks)) != NULL)
    gtk_box_remove (self->ticks, gtk_widget_get_first_child (GTK_WIDGET (self->ticks)));
  WF_FOREACH (const WfMeasuredGain, gain, tuning->kernels)
    if (gain->is_changed && gain->name != NULL && gain->patched_ns >= 0 && tuning->kernels->len > 1)
      add_note (notes,
                g_strdup_printf ("%s goes from %s to %s: %s× as fast.", gain->name,
                                 wf_word_duration (MAX (gain->original_ns, 0)).text,
                                 wf_word_duration (gain->patched_ns).text,
                                 wf_word_fixed (gain->speedup.ratio, 2).text),
                NULL);
  for (guint i = 0; i < tuning->patch->items->len; i++)
    {
      const WfPatchItem *item = &g_array_index (tuning->patch->items, WfPatchItem, i);

      if (item->edits->len > 0)
        add_tick (self, i);
      else
        add_note (notes, dup_item_text (item), item->snippet);
    }
  if (tuning->was_cut_short)
    add_note (notes, g_strdup ("The search ran out of time: a larger budget lets it go on."), NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->ticks), tuning->patch->files->len > 0);
  wf_box_show_findings (self->notes, notes);
}

static char *
dup_headline (const WfSourceTuning *tuning)
{
  const guint n_changes = wf_source_patch_count_changes (tuning->patch);

  if (tuning->outcome == WF_TUNING_FASTER)
    return g_strdup_printf ("%s× as fast with this patch",
                            wf_word_fixed (tuning->program.speedup.ratio, 2).text);
  if (n_changes > 0)
    return g_strdup_printf ("A patch of %s", WF_PLURAL (n_changes, "edit"));
  return g_strdup (tuning->outcome == WF_TUNING_NO_GAIN ? "No faster build" : "No patch");
}

static gboolean
run_inspection (WfJob *job, GError **error)
{
  Inspection *self = (Inspection *)job;

  self->applied = wf_source_patch_dup_applied (self->offer->tuning->patch);
  return TRUE;
}

static void
finish_inspection (WfJob *job, const GError *error)
{
  Inspection *self = (Inspection *)job;

  if (self->applied == NULL)
    return;
  g_free (self->offer->chosen);
  self->offer->chosen = g_steal_pointer (&self->applied);
  self->offer->is_applied = TRUE;
  show_items (self->view);
  show_choice (self->view);
}

static void
clear_inspection (WfJob *job)
{
  wf_offered_patch_unref (((Inspection *)job)->offer);
  g_free (((Inspection *)job)->applied);
}

/* A saved patch may have been applied since, in which case it offers Undo. */
static void
start_inspection (WfPatchView *self)
{
  static const WfJobKind kind = { run_inspection, finish_inspection, clear_inspection };
  Inspection *inspection = g_new (Inspection, 1);

  *inspection = (Inspection){ .view = self, wf_offered_patch_ref (self->offer) };
  wf_job_bar_run (self->jobs, &kind, &inspection->job, "Reading the source");
}

static void
wf_patch_view_update (WfPane *pane, WfDocument *document)
{
  WfPatchView *self = WF_PATCH_VIEW (pane);
  WfOfferedPatch *offer = wf_document_get_patch (document);
  g_autofree char *headline = NULL;

  if (offer == self->offer || offer == NULL)
    return;
  g_clear_pointer (&self->offer, wf_offered_patch_unref);
  g_clear_pointer (&self->problem, g_free);
  self->offer = wf_offered_patch_ref (offer);
  headline = dup_headline (offer->tuning);
  wf_label_set (self->headline, headline);
  wf_label_show (self->summary, offer->tuning->patch->summary);
  show_items (self);
  show_choice (self);
  start_inspection (self);
}

/* The clipboard holds only text, and a patch with other bytes would no longer apply. */
static void
on_copy (WfPatchView *self)
{
  g_autoptr (GBytes) bytes = wf_offered_patch_export (self->offer);
  g_autofree char *text = g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

  if (g_utf8_validate (text, -1, NULL))
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "win.copy-text", "s", text);
      return;
    }
  g_free (self->problem);
  self->problem = g_strdup ("This source is not UTF-8, so the patch can be saved but not copied.");
  show_choice (self);
}

static gboolean
run_writing (WfJob *job, GError **error)
{
  const Writing *writing = (const Writing *)job;

  return (writing->undoes ? wf_source_patch_undo : wf_source_patch_apply) (writing->patch, error);
}

static void
finish_writing (WfJob *job, const GError *error)
{
  const Writing *writing = (const Writing *)job;
  WfPatchView *self = writing->view;

  self->is_writing = FALSE;
  g_free (self->problem);
  self->problem = error != NULL ? wf_window_dup_error (error) : NULL;
  if (error == NULL)
    writing->offer->is_applied = !writing->undoes;
  show_choice (self);
}

static void
clear_writing (WfJob *job)
{
  wf_offered_patch_unref (((Writing *)job)->offer);
  wf_source_patch_free (((Writing *)job)->patch);
}

static void
on_apply (WfPatchView *self)
{
  static const WfJobKind kind = { run_writing, finish_writing, clear_writing, .must_finish = TRUE };
  Writing *writing;

  if (self->is_writing)
    return;
  wf_job_bar_cancel (self->jobs);
  self->is_writing = TRUE;
  gtk_widget_set_sensitive (GTK_WIDGET (self->ticks), FALSE);
  writing = g_new (Writing, 1);
  *writing = (Writing){ .view = self,
                        wf_offered_patch_ref (self->offer),
                        wf_offered_patch_dup_chosen (self->offer),
                        self->offer->is_applied };
  wf_job_bar_run (self->jobs, &kind, &writing->job, "Changing the source");
}

static void
wf_patch_view_finalize (GObject *object)
{
  g_clear_pointer (&WF_PATCH_VIEW (object)->offer, wf_offered_patch_unref);
  g_free (WF_PATCH_VIEW (object)->problem);
  G_OBJECT_CLASS (wf_patch_view_parent_class)->finalize (object);
}

static void
wf_patch_view_class_init (WfPatchViewClass *klass)
{
  static const char *const watched[] = { "patch", NULL };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_patch_view_finalize;
  WF_PANE_CLASS (klass)->update = wf_patch_view_update;
  WF_PANE_CLASS (klass)->watched = watched;
  g_type_ensure (WF_TYPE_DIFF_VIEW);
  g_type_ensure (WF_TYPE_JOB_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/tune/wf-patch-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, headline);
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, summary);
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, state);
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, apply_label);
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, buttons);
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, apply);
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, ticks);
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, notes);
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, diff);
  gtk_widget_class_bind_template_child (widget_class, WfPatchView, jobs);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);
  gtk_widget_class_bind_template_callback (widget_class, on_apply);
}

static void
wf_patch_view_init (WfPatchView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
