#include "widgets/wf-advice-row.h"

#include "widgets/wf-widget.h"

struct _WfAdviceRow
{
  AdwBin parent_instance;
  GtkWidget *icon, *copy, *apply;
  GtkLabel *text, *code;

  WfDocument *document;
  WfKernel what_if; /* Only its numbers are used. */
};

G_DEFINE_FINAL_TYPE (WfAdviceRow, wf_advice_row, ADW_TYPE_BIN)

static void
on_apply (WfAdviceRow *self)
{
  const WfKernel what_if = self->what_if;

  wf_document_edit (self->document, &what_if);
}

static void
on_copy (WfAdviceRow *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.copy-text", "s",
                              gtk_label_get_text (self->code));
}

static void
wf_advice_row_class_init (WfAdviceRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_css_name (widget_class, "advicerow");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("widgets/wf-advice-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfAdviceRow, icon);
  gtk_widget_class_bind_template_child (widget_class, WfAdviceRow, copy);
  gtk_widget_class_bind_template_child (widget_class, WfAdviceRow, apply);
  gtk_widget_class_bind_template_child (widget_class, WfAdviceRow, text);
  gtk_widget_class_bind_template_child (widget_class, WfAdviceRow, code);
  gtk_widget_class_bind_template_callback (widget_class, on_apply);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);
}

static void
wf_advice_row_init (WfAdviceRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static const char *
get_icon_name (WfAdviceKind kind)
{
  if (kind < WF_N_FINDINGS)
    return "wf-warning-symbolic";
  if (kind == WF_ADVICE_RECOMMENDATION)
    return "wf-recommended-symbolic";
  return kind == WF_ADVICE_NEXT_STEP ? "wf-curves-symbolic" : "wf-note-symbolic";
}

void
wf_advice_row_set (WfAdviceRow *self, const WfAdvice *advice, WfDocument *document)
{
  const char *icon_name = get_icon_name (advice->kind);
  g_autofree char *name = g_strconcat ("Try: ", wf_advice_get_label (advice->kind), NULL);

  self->document = document;
  self->what_if = advice->what_if;
  if (g_strcmp0 (gtk_image_get_icon_name (GTK_IMAGE (self->icon)), icon_name) != 0)
    gtk_image_set_from_icon_name (GTK_IMAGE (self->icon), icon_name);
  wf_widget_set_class (self->icon, "warning", advice->kind < WF_N_FINDINGS);
  wf_widget_set_class (self->icon, "success", advice->kind == WF_ADVICE_RECOMMENDATION);
  wf_widget_set_class (self->icon, "accent", advice->kind == WF_ADVICE_NEXT_STEP);
  wf_label_set (self->text, advice->text);
  wf_label_set (self->code, advice->code);
  gtk_widget_set_visible (self->copy, advice->code != NULL);
  gtk_widget_set_visible (self->apply, advice->promised_blocks > 0);
  wf_widget_set_name (self->apply, name);
}
