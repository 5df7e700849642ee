#include "widgets/wf-meter.h"

#include "widgets/wf-widget.h"

struct _WfMeter
{
  AdwBin parent_instance;
  GtkLabel *title, *value, *caption;
  GtkProgressBar *bar;
};

G_DEFINE_FINAL_TYPE (WfMeter, wf_meter, ADW_TYPE_BIN)

static void
wf_meter_class_init (WfMeterClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_css_name (widget_class, "meter");
  gtk_widget_class_set_template_from_resource (widget_class, WF_RESOURCE ("widgets/wf-meter.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfMeter, title);
  gtk_widget_class_bind_template_child (widget_class, WfMeter, value);
  gtk_widget_class_bind_template_child (widget_class, WfMeter, caption);
  gtk_widget_class_bind_template_child (widget_class, WfMeter, bar);
}

static void
wf_meter_init (WfMeter *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
wf_meter_set (WfMeter *self, const char *title, const char *value, double fraction,
              const char *caption)
{
  wf_label_set (self->title, title);
  wf_label_set (self->value, value);
  wf_label_show (self->caption, caption);
  wf_widget_set_name (GTK_WIDGET (self->bar), title);
  if (gtk_progress_bar_get_fraction (self->bar) != fraction)
    gtk_progress_bar_set_fraction (self->bar, fraction);
}
