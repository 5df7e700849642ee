#include "shell/wf-window.h"

#include "pages/architectures/wf-archs-page.h"
#include "pages/curves/wf-curves-page.h"
#include "pages/device/wf-device-page.h"
#include "pages/kernels/wf-kernels-page.h"
#include "pages/map/wf-map-page.h"
#include "pages/source/wf-source-page.h"
#include "pages/tune/wf-tune-page.h"
#include "shell/wf-editor.h"
#include "shell/wf-export-actions.h"
#include "shell/wf-input-target.h"
#include "shell/wf-menus.h"
#include "shell/wf-open-actions.h"
#include "shell/wf-run-actions.h"
#include "shell/wf-save-actions.h"
#include "shell/wf-view-actions.h"
#include "widgets/wf-kernel-header.h"
#include "widgets/wf-launch-panel.h"
#include "widgets/wf-sidebar.h"
#include "widgets/wf-widget.h"

#define NARROW_PIXELS 1200

#define BIND_SHELL_CHILD(widget_class, name)                                                       \
  gtk_widget_class_bind_template_child_full (widget_class, #name, FALSE,                           \
                                             G_STRUCT_OFFSET (WfWindow, shell.name))

struct _WfWindow
{
  AdwApplicationWindow parent_instance;
  WfShell shell;
  AdwViewSwitcher *switcher;
  GtkPaned *paned;
  GtkWidget *launch_panel;
  GtkMenuButton *open_button, *export_button, *main_button;

  WfOpenActions *opening;
  guint reflow_idle;
};

G_DEFINE_FINAL_TYPE (WfWindow, wf_window, ADW_TYPE_APPLICATION_WINDOW)

/* In the order of their tabs. The icon of a page is wf-NAME-symbolic. */
static const struct
{
  const char *name, *title;
  GType (*get_type) (void);
} pages[] = {
  { "kernels", "Kernels", wf_kernels_page_get_type },
  { "curves", "Curves", wf_curves_page_get_type },
  { "tune", "Tune", wf_tune_page_get_type },
  { "source", "Source", wf_source_page_get_type },
  { "map", "Map", wf_map_page_get_type },
  { "architectures", "Architectures", wf_archs_page_get_type },
  { "device", "Device", wf_device_page_get_type },
};

/* Each tab starts with an empty bin. The switcher gets them last, because it would make all its
 * buttons again for each. */
static void
add_pages (WfWindow *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      g_autofree char *icon = g_strdup_printf ("wf-%s-symbolic", pages[i].name);

      adw_view_stack_add_titled_with_icon (self->shell.pages, adw_bin_new (), pages[i].name,
                                           pages[i].title, icon);
    }
  adw_view_switcher_set_stack (self->switcher, self->shell.pages);
}

static GtkWidget *
new_page (const WfWindow *self, const char *name)
{
  gsize i = 0;

  if (g_str_equal (name, "device"))
    return wf_device_page_new (self->shell.validator, self->shell.settings);
  if (g_str_equal (name, "kernels"))
    return wf_kernels_page_new (self->shell.document);
  while (!g_str_equal (name, pages[i].name))
    i++;
  return g_object_new (pages[i].get_type (), NULL);
}

/* The sidebar is hidden on the Kernels page, which already lists every kernel. */
static void
show_sidebar (WfWindow *self)
{
  g_autoptr (GVariant) is_wanted
      = g_action_group_get_action_state (G_ACTION_GROUP (self), "sidebar");

  gtk_widget_set_visible (GTK_WIDGET (self->shell.sidebar),
                          g_variant_get_boolean (is_wanted)
                              && !WF_IS_KERNELS_PAGE (wf_shell_get_page (&self->shell)));
}

static void
on_report (WfWindow *self)
{
  GtkWidget *source = adw_view_stack_get_child_by_name (self->shell.pages, "source");

  adw_view_stack_page_set_visible (adw_view_stack_get_page (self->shell.pages, source),
                                   wf_document_get_evaluation (self->shell.document)->has_lines);
}

/* A page is made when it is first shown, which keeps the start quick. */
static void
on_page_changed (WfWindow *self)
{
  const char *name = adw_view_stack_get_visible_child_name (self->shell.pages);

  if (name == NULL)
    return;
  if (wf_shell_get_page (&self->shell) == NULL)
    adw_bin_set_child (ADW_BIN (adw_view_stack_get_visible_child (self->shell.pages)),
                       new_page (self, name));
  gtk_widget_set_visible (self->launch_panel,
                          g_str_equal (name, "curves") || g_str_equal (name, "map"));
  show_sidebar (self);
}

static WfDevicePage *
turn_to_device_page (const WfWindow *self)
{
  adw_view_stack_set_visible_child_name (self->shell.pages, "device");
  return WF_DEVICE_PAGE (wf_shell_get_page (&self->shell));
}

static void
on_validate (WfWindow *self)
{
  wf_device_page_validate (turn_to_device_page (self));
}

static void
on_search (WfWindow *self)
{
  if (WF_IS_KERNELS_PAGE (wf_shell_get_page (&self->shell)))
    wf_kernels_page_focus_search (WF_KERNELS_PAGE (wf_shell_get_page (&self->shell)));
  else
    {
      g_action_group_change_action_state (G_ACTION_GROUP (self), "sidebar",
                                          g_variant_new_boolean (TRUE));
      wf_sidebar_focus_search (self->shell.sidebar);
    }
}

static void
on_step (WfWindow *self, GVariant *offset)
{
  wf_listing_step (wf_shell_get_listing (&self->shell), g_variant_get_int32 (offset));
}

static void
on_show_results (WfWindow *self, GVariant *mode)
{
  wf_device_page_set_mode (turn_to_device_page (self), g_variant_get_uint32 (mode));
}

/* Remembers the settings and closes, without asking about unsaved work. */
static void
on_finish (WfWindow *self)
{
  GtkWindow *window = GTK_WINDOW (self);
  WfSettings *settings = self->shell.settings;
  g_autoptr (GError) error = NULL;

  gtk_window_get_default_size (window, &settings->width, &settings->height);
  settings->maximized = gtk_window_is_maximized (window);
  settings->sidebar_width = gtk_paned_get_position (self->paned);
  if (!wf_settings_save (settings, self->shell.document, &error))
    g_printerr ("warpfit-gui: the settings were not saved: %s\n", error->message);
  gtk_window_destroy (window);
}

static void
update_title (WfWindow *self)
{
  const WfSource *source = wf_document_get_source (self->shell.document);
  const gboolean is_modified = wf_document_get_unsaved (self->shell.document) != WF_WORK_NONE;
  g_autofree char *title
      = g_strconcat (is_modified ? "• " : "", source != NULL ? source->title : "",
                     source != NULL ? " – " : "", "Warpfit", NULL);

  gtk_window_set_title (GTK_WINDOW (self), title);
}

static void
fit_width (WfWindow *self, int width)
{
  const gboolean narrow = width < NARROW_PIXELS;

  adw_view_switcher_set_policy (self->switcher, narrow ? ADW_VIEW_SWITCHER_POLICY_NARROW
                                                       : ADW_VIEW_SWITCHER_POLICY_WIDE);
  wf_widget_set_class (GTK_WIDGET (self), "narrow", narrow);
}

static gboolean
on_reflow (gpointer data)
{
  WfWindow *self = data;

  self->reflow_idle = 0;
  fit_width (self, gtk_widget_get_width (data));
  return G_SOURCE_REMOVE;
}

/* Widgets must not change during size allocation, so the switch to or from the narrow layout waits
 * for an idle callback. */
static void
wf_window_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WfWindow *self = WF_WINDOW (widget);

  GTK_WIDGET_CLASS (wf_window_parent_class)->size_allocate (widget, width, height, baseline);
  if (self->reflow_idle == 0
      && (width < NARROW_PIXELS) != gtk_widget_has_css_class (widget, "narrow"))
    self->reflow_idle = g_idle_add_full (G_PRIORITY_HIGH_IDLE, on_reflow, self, NULL);
}

static gboolean
wf_window_close_request (GtkWindow *window)
{
  wf_save_actions_close (WF_WINDOW (window)->shell.saving);
  return GDK_EVENT_STOP;
}

static void
wf_window_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_object (value, WF_WINDOW (object)->shell.document);
}

static void
wf_window_dispose (GObject *object)
{
  WfWindow *self = WF_WINDOW (object);

  g_clear_pointer (&self->shell.saving, wf_save_actions_free);
  if (self->shell.runner != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->shell.document, &self->shell);
      g_signal_handlers_disconnect_by_data (self->shell.runner, &self->shell);
      wf_runner_forget (self->shell.runner);
    }
  g_clear_object (&self->shell.runner);
  g_clear_pointer (&self->opening, wf_open_actions_free);
  g_clear_object (&self->shell.validator);
  g_clear_weak_pointer (&self->shell.toast);
  g_clear_handle_id (&self->reflow_idle, g_source_remove);
  G_OBJECT_CLASS (wf_window_parent_class)->dispose (object);
}

static void
wf_window_finalize (GObject *object)
{
  WfWindow *self = WF_WINDOW (object);

  g_object_unref (self->shell.document);
  wf_settings_free (self->shell.settings);
  g_ptr_array_unref (self->shell.opened);
  G_OBJECT_CLASS (wf_window_parent_class)->finalize (object);
}

static void
wf_window_class_init (WfWindowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = wf_window_get_property;
  object_class->dispose = wf_window_dispose;
  object_class->finalize = wf_window_finalize;
  widget_class->size_allocate = wf_window_size_allocate;
  GTK_WINDOW_CLASS (klass)->close_request = wf_window_close_request;
  g_object_class_install_property (object_class, 1,
                                   g_param_spec_object ("document", NULL, NULL, WF_TYPE_DOCUMENT,
                                                        G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

  /* Ctrl+V is a key binding rather than an application accelerator, so that a focused text field
   * gets it first. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste",
                                       NULL);

  g_type_ensure (WF_TYPE_KERNEL_HEADER);
  g_type_ensure (WF_TYPE_BANNER);
  g_type_ensure (WF_TYPE_JOB_BAR);
  g_type_ensure (WF_TYPE_LAUNCH_PANEL);
  g_type_ensure (WF_TYPE_SIDEBAR);
  gtk_widget_class_set_template_from_resource (widget_class, WF_RESOURCE ("shell/wf-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfWindow, switcher);
  BIND_SHELL_CHILD (widget_class, banner);
  BIND_SHELL_CHILD (widget_class, jobs);
  BIND_SHELL_CHILD (widget_class, run_bar);
  BIND_SHELL_CHILD (widget_class, toasts);
  gtk_widget_class_bind_template_child (widget_class, WfWindow, paned);
  BIND_SHELL_CHILD (widget_class, sidebar);
  gtk_widget_class_bind_template_child (widget_class, WfWindow, launch_panel);
  BIND_SHELL_CHILD (widget_class, pages);
  BIND_SHELL_CHILD (widget_class, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, WfWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, WfWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, WfWindow, main_button);
}

static void
wf_window_init (WfWindow *self)
{
  static const WfAction actions[] = {
    { "validate", G_CALLBACK (on_validate) },
    { "show-results", G_CALLBACK (on_show_results), "u" },
    { "finish", G_CALLBACK (on_finish) },
    { "search", G_CALLBACK (on_search) },
    { "step", G_CALLBACK (on_step), "i" },
    { "sidebar", NULL, NULL, "true" },
    { NULL },
  };

  self->shell.window = GTK_WINDOW (self);
  gtk_widget_init_template (GTK_WIDGET (self));
  wf_menus_install (self->open_button, self->export_button, self->main_button,
                    self->shell.recent_menu);
  add_pages (self);
  adw_view_stack_set_visible_child_name (self->shell.pages, "curves");
  wf_shell_add_actions (&self->shell, actions, self);
  wf_shell_add_property_action (&self->shell, "page", G_OBJECT (self->shell.pages),
                                "visible-child-name");
  g_signal_connect (self, "action-state-changed::sidebar", G_CALLBACK (show_sidebar), NULL);

  /* Homogeneous tabs would all be as wide as "Architectures" and would not fit. */
  gtk_box_layout_set_homogeneous (
      GTK_BOX_LAYOUT (gtk_widget_get_layout_manager (GTK_WIDGET (self->switcher))), FALSE);
}

static void
restore_settings (WfWindow *self)
{
  g_autoptr (GError) problem = NULL;

  self->shell.settings = wf_settings_load (&problem);
  if (problem != NULL)
    {
      g_prefix_error (&problem, "the saved settings could not be read, so the defaults are used, "
                                "and the file will be kept as settings.ini" WF_DAMAGED_SUFFIX ": ");
      wf_shell_show_error (&self->shell, problem);
    }
  wf_shell_add_recent (&self->shell, NULL);
  wf_settings_restore (self->shell.settings, self->shell.document);
  gtk_window_set_default_size (GTK_WINDOW (self), self->shell.settings->width,
                               self->shell.settings->height);
  fit_width (self, self->shell.settings->width);
  gtk_paned_set_position (self->paned, self->shell.settings->sidebar_width);
  if (self->shell.settings->maximized)
    gtk_window_maximize (GTK_WINDOW (self));
}

WfWindow *
wf_window_new (GtkApplication *application, const WfCatalog *catalog)
{
  WfWindow *self = g_object_new (WF_TYPE_WINDOW, "application", application, NULL);

  self->shell.document = wf_document_new (catalog);
  self->shell.runner = wf_runner_new (self->shell.document);
  self->shell.validator = wf_runner_new (self->shell.document);
  self->shell.opened = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  restore_settings (self);

  self->shell.saving = wf_save_actions_new (&self->shell);
  self->opening = wf_open_actions_new (&self->shell);
  wf_export_actions_add (&self->shell);
  wf_input_target_add_actions (&self->shell);
  wf_editor_add_actions (&self->shell);
  wf_run_actions_add (&self->shell);
  wf_view_actions_add (&self->shell);
  g_signal_connect_object (self->shell.document, "notify::report", G_CALLBACK (on_report), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->shell.document, "notify::source", G_CALLBACK (update_title), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->shell.document, "notify::modified", G_CALLBACK (update_title),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->shell.pages, "notify::visible-child", G_CALLBACK (on_page_changed),
                           self, G_CONNECT_SWAPPED);
  on_report (self);
  on_page_changed (self);
  return self;
}

void
wf_window_open (WfWindow *self, const char *const *paths, WfReading reading)
{
  wf_open_actions_set_reading (self->opening, reading);
  if (paths != NULL)
    wf_open_actions_open (self->opening, paths);
}

void
wf_window_keep_target (WfWindow *self, WfTarget target)
{
  self->shell.keeps_target = TRUE;
  wf_document_set_target (self->shell.document, target);
}

WfDocument *
wf_window_get_document (const WfWindow *self)
{
  return self->shell.document;
}
