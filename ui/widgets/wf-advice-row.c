#include "widgets/wf-advice-row.h"

#include "widgets/wf-paragraph.h"
#include "widgets/wf-widget.h"

struct _WfAdviceRow
{
  AdwBin parent_instance;
  GtkWidget *icon, *copy, *apply;
  WfParagraph *text;
  GtkLabel *code;

  WfDocument *document;
  WfLaunch what_if; /* Only its numbers are used. */
};

G_DEFINE_FINAL_TYPE (WfAdviceRow, wf_advice_row, ADW_TYPE_BIN)

static void
on_apply (WfAdviceRow *self)
{
  const WfLaunch what_if = self->what_if;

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

  g_type_ensure (WF_TYPE_PARAGRAPH);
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

/* The finding that says why no size is recommended ends with a remedy. */
static gboolean
names_size (const WfFinding *finding)
{
  return finding->rule == WF_RULE_RECOMMENDATION && finding->remedy == WF_REMEDY_NONE;
}

static const char *
get_icon_name (const WfFinding *finding)
{
  const WfRule rule = finding->rule;

  if (rule < WF_N_PROBLEMS || finding->severity == WF_FINDING_WARNING)
    return "wf-warning-symbolic";
  if (names_size (finding))
    return "wf-recommended-symbolic";
  return rule == WF_RULE_NEXT_STEP ? "wf-curves-symbolic" : "wf-note-symbolic";
}

void
wf_advice_row_set (WfAdviceRow *self, const WfFinding *finding, WfDocument *document)
{
  const char *icon_name = get_icon_name (finding);
  g_autofree char *name = g_strconcat ("Try: ", wf_rule_get_label (finding->rule), NULL);

  self->document = document;
  self->what_if = finding->what_if;
  if (g_strcmp0 (gtk_image_get_icon_name (GTK_IMAGE (self->icon)), icon_name) != 0)
    gtk_image_set_from_icon_name (GTK_IMAGE (self->icon), icon_name);
  wf_widget_set_class (self->icon, "warning", finding->severity == WF_FINDING_WARNING);
  wf_widget_set_class (self->icon, "error", finding->severity == WF_FINDING_ERROR);
  wf_widget_set_class (self->icon, "success", names_size (finding));
  wf_widget_set_class (self->icon, "accent", finding->rule == WF_RULE_NEXT_STEP);
  wf_paragraph_set_text (self->text, finding->text);
  wf_label_set (self->code, finding->code);
  gtk_widget_set_visible (self->copy, finding->code != NULL);
  gtk_widget_set_visible (self->apply, finding->promised_blocks > 0);
  wf_widget_set_name (self->apply, name);
}
