#include "widgets/wf-target-picker.h"

#include "widgets/wf-target-popover.h"
#include "widgets/wf-widget.h"

struct _WfTargetPicker
{
  WfPane parent_instance;
  GtkMenuButton *button;
};

G_DEFINE_FINAL_TYPE (WfTargetPicker, wf_target_picker, WF_TYPE_PANE)

static char *
dup_label (const WfDocument *document)
{
  const WfTarget target = wf_document_get_row (document)->target;
  const gboolean is_own
      = wf_document_get_target (document).arch == NULL && wf_document_get_source (document) != NULL;

  if (target.arch == NULL)
    return g_strdup ("Choose a GPU");
  if (target.gpu != NULL)
    return wf_text_dup_line (target.gpu, 32);
  return g_strdup_printf ("%s · %s", target.arch->name,
                          is_own ? "as compiled" : target.arch->family);
}

static void
wf_target_picker_update (WfPane *pane, WfDocument *document)
{
  GtkMenuButton *button = WF_TARGET_PICKER (pane)->button;
  g_autofree char *label = dup_label (document);

  if (g_strcmp0 (label, gtk_menu_button_get_label (button)) != 0)
    gtk_menu_button_set_label (button, label);
}

/* The list is long, so it is made when it is first wanted. */
static void
create_popover (GtkMenuButton *button, gpointer pane)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_popover (button, wf_target_popover_new (wf_pane_get_document (pane)));
}

static void
wf_target_picker_class_init (WfTargetPickerClass *klass)
{
  WF_PANE_CLASS (klass)->update = wf_target_picker_update;
}

static void
wf_target_picker_init (WfTargetPicker *self)
{
  GtkEventController *shortcuts = gtk_shortcut_controller_new ();

  self->button = GTK_MENU_BUTTON (gtk_menu_button_new ());
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->button), "GPU or Architecture");
  wf_widget_set_name (GTK_WIDGET (self->button), "GPU or Architecture");
  gtk_menu_button_set_create_popup_func (self->button, create_popover, self, NULL);
  gtk_shortcut_controller_set_scope (GTK_SHORTCUT_CONTROLLER (shortcuts),
                                     GTK_SHORTCUT_SCOPE_GLOBAL);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (shortcuts),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_g, GDK_CONTROL_MASK),
                        g_object_ref (gtk_activate_action_get ())));
  gtk_widget_add_controller (GTK_WIDGET (self->button), shortcuts);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
}
