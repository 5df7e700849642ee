#include "pages/device/wf-device-page.h"

#include "pages/device/wf-results-view.h"
#include "widgets/wf-widget.h"

struct _WfDevicePage
{
  WfPane parent_instance;
  GtkEditable *host, *program;
  GtkDropDown *device;
  GtkStringList *device_names;
  GtkToggleButton *of_curve, *of_launches, *of_latency;
  GtkWidget *controls, *running, *progress;
  GtkLabel *step, *failure;
  AdwStatusPage *empty;
  WfResultsView *results;

  WfSettings *settings;
  WfRunner *runner;
  GArray *devices; /* Those in the drop-down, or NULL. */
  /* Whether the page has had its chance to search for GPUs automatically, and whether the user has
   * asked for one. */
  gboolean has_searched, was_asked;
};

G_DEFINE_FINAL_TYPE (WfDevicePage, wf_device_page, WF_TYPE_PANE)

static WfMode
get_mode (const WfDevicePage *self)
{
  if (gtk_toggle_button_get_active (self->of_curve))
    return WF_MODE_CURVE;
  return gtk_toggle_button_get_active (self->of_launches) ? WF_MODE_LAUNCHES : WF_MODE_LATENCY;
}

static void
show_devices (WfDevicePage *self, GArray *devices)
{
  gtk_widget_set_visible (GTK_WIDGET (self->device), devices != NULL && devices->len > 0);
  if (devices == self->devices)
    return;
  g_clear_pointer (&self->devices, g_array_unref);
  self->devices = devices != NULL ? g_array_ref (devices) : NULL;
  gtk_string_list_splice (self->device_names, 0,
                          g_list_model_get_n_items (G_LIST_MODEL (self->device_names)), NULL);
  for (guint i = 0; devices != NULL && i < devices->len; i++)
    {
      const WfDevice *device = &g_array_index (devices, WfDevice, i);
      g_autofree char *name = wf_text_dup_line (device->name, 28);

      gtk_string_list_take (self->device_names, g_strdup_printf ("%d: %s", device->index, name));
    }
}

static void
show_progress (const WfDevicePage *self, const WfDeviceJob *job)
{
  const WfValidation *live = job->live;
  const gboolean counting = live != NULL && live->expected > 0;

  gtk_widget_set_visible (self->running, job->child.is_busy);
  gtk_widget_set_sensitive (self->controls, live == NULL);
  gtk_widget_set_visible (self->progress, counting);
  if (counting)
    {
      wf_label_printf (self->step, "Measured %s of %s", WF_COUNT (wf_validation_get_n_rows (live)),
                       WF_COUNT (live->expected));
      gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress),
                                     (double)wf_validation_get_n_rows (live) / live->expected);
    }
  else
    wf_label_set (self->step, live != NULL ? "Starting the GPU…" : "Looking for GPUs…");
}

static void
show_purpose (const WfDevicePage *self, gboolean lacks_gpu, const char *reason)
{
  static const char *const purposes[WF_N_MODES] = {
    [WF_MODE_CURVE] = "Validate builds a probe with this kernel’s resources, launches it at every "
                      "block size, and counts the blocks that really share an SM.",
    [WF_MODE_LAUNCHES] = "Validate builds a probe with each kernel’s resources, launches it, and "
                         "counts the blocks that really share an SM.",
    [WF_MODE_LATENCY] = "Validate times a memory-bound and an arithmetic kernel at each occupancy, "
                        "to show how much occupancy this GPU needs.",
  };
  g_autofree char *text = g_markup_printf_escaped (
      "%s%s%s%s%s", purposes[get_mode (self)], lacks_gpu ? "\n\n" : "",
      reason != NULL ? reason : "", reason != NULL ? " " : "",
      lacks_gpu ? "Enter an ssh host that has a GPU and warpfit, or open saved results." : "");

  adw_status_page_set_title (self->empty,
                             lacks_gpu ? "No GPU to Measure On" : "Check the Prediction");
  adw_status_page_set_description (self->empty, text);
}

static void
on_find (WfDevicePage *self)
{
  self->was_asked = TRUE;
  show_devices (self, NULL);
  wf_device_job_start_search (self->runner, self->settings);
}

static void
wf_device_page_update (WfPane *pane, WfDocument *document)
{
  WfDevicePage *self = WF_DEVICE_PAGE (pane);
  const WfDeviceJob *job = wf_device_job_get (self->runner);
  const gboolean is_live = job->live != NULL && job->live->state != WF_VALIDATION_EMPTY;
  const WfValidation *results
      = is_live ? job->live : wf_document_get_results (document, get_mode (self));
  const char *failure = job->failure;
  /* Only this machine is searched automatically. Opening the page must not log in to an ssh
   * host. */
  const gboolean searches
      = !self->has_searched && !self->was_asked && *self->settings->host == '\0';

  self->has_searched = TRUE;
  show_devices (self, job->devices != NULL ? job->devices : self->devices);
  show_progress (self, job);
  /* Until the user asks for a GPU, a failed search is explained on the empty page rather than shown
   * as an error. */
  wf_label_show (self->failure, self->was_asked ? failure : NULL);
  show_purpose (self, self->devices != NULL ? self->devices->len == 0 : failure != NULL,
                self->was_asked ? NULL : failure);
  gtk_widget_set_visible (GTK_WIDGET (self->program), *self->settings->host != '\0');
  gtk_widget_set_visible (GTK_WIDGET (self->empty), results == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->results), results != NULL);
  if (results != NULL)
    wf_results_view_show (self->results, results, is_live, document);
  if (searches)
    wf_device_job_start_search (self->runner, self->settings);
}

static void
on_machine_edited (WfDevicePage *self, GtkEditable *entry)
{
  char **text = entry == self->host ? &self->settings->host : &self->settings->remote_program;

  if (self->runner == NULL)
    return;
  g_free (*text);
  *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));
  self->was_asked = TRUE;
  show_devices (self, NULL);
  wf_runner_forget (self->runner);
}

static void
on_cancel (WfDevicePage *self)
{
  wf_runner_stop (self->runner);
}

static void
wf_device_page_unroot (GtkWidget *widget)
{
  on_cancel (WF_DEVICE_PAGE (widget));
  GTK_WIDGET_CLASS (wf_device_page_parent_class)->unroot (widget);
}

static void
wf_device_page_finalize (GObject *object)
{
  WfDevicePage *self = WF_DEVICE_PAGE (object);

  g_clear_object (&self->runner);
  g_clear_pointer (&self->devices, g_array_unref);
  G_OBJECT_CLASS (wf_device_page_parent_class)->finalize (object);
}

static void
wf_device_page_class_init (WfDevicePageClass *klass)
{
  static const char *const watched[] = { "row", "shows-warps", "results", NULL };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_device_page_finalize;
  widget_class->unroot = wf_device_page_unroot;
  WF_PANE_CLASS (klass)->update = wf_device_page_update;
  WF_PANE_CLASS (klass)->watched = watched;
  g_type_ensure (WF_TYPE_RESULTS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/device/wf-device-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, host);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, program);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, device);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, device_names);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, of_curve);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, of_launches);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, of_latency);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, controls);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, running);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, progress);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, step);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, failure);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, empty);
  gtk_widget_class_bind_template_child (widget_class, WfDevicePage, results);
  gtk_widget_class_bind_template_callback (widget_class, on_find);
  gtk_widget_class_bind_template_callback (widget_class, on_machine_edited);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel);
  gtk_widget_class_bind_template_callback (widget_class, wf_pane_update);
}

static void
wf_device_page_init (WfDevicePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
wf_device_page_new (WfRunner *runner, WfSettings *settings)
{
  WfDevicePage *self = g_object_new (WF_TYPE_DEVICE_PAGE, NULL);

  self->settings = settings;
  gtk_editable_set_text (self->host, settings->host);
  gtk_editable_set_text (self->program, settings->remote_program);
  self->runner = g_object_ref (runner);
  g_signal_connect_object (runner, "changed", G_CALLBACK (wf_pane_update), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

void
wf_device_page_validate (WfDevicePage *self)
{
  const guint chosen = gtk_drop_down_get_selected (self->device);
  const gboolean has_device = self->devices != NULL && chosen < self->devices->len;

  self->was_asked = TRUE;
  if (wf_device_job_get (self->runner)->live == NULL)
    wf_device_job_start_validation (
        self->runner, self->settings,
        has_device ? g_array_index (self->devices, WfDevice, chosen).index : 0, get_mode (self));
}

void
wf_device_page_set_mode (WfDevicePage *self, WfMode mode)
{
  gtk_toggle_button_set_active (mode == WF_MODE_CURVE     ? self->of_curve
                                : mode == WF_MODE_LATENCY ? self->of_latency
                                                          : self->of_launches,
                                TRUE);
}
