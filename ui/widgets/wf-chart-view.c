#include "widgets/wf-chart-view.h"

#include "chart/wf-launch-chart.h"
#include "chart/wf-painter.h"
#include "widgets/wf-pane.h"

#define PAGE_STOPS 8

struct _WfChartView
{
  GtkWidget parent_instance;
  WfChart *chart;
  WfPlot plot; /* As last painted. */
  WfPoint pointer;
  gboolean hovered;
};

G_DEFINE_FINAL_TYPE (WfChartView, wf_chart_view, GTK_TYPE_WIDGET)

static gboolean
can_move (const WfChartView *self)
{
  return self->chart != NULL && self->chart->x.stops.step > 0;
}

static void
paint_readout (const WfChartView *self, const WfBrush *brush)
{
  const WfMark *mark = wf_plot_find_mark (&self->plot, self->chart, self->pointer);

  if (mark != NULL)
    wf_paint_readout (brush, self->chart, &self->plot, mark->at, mark->readout);
  else if (can_move (self))
    {
      WfPoint at = wf_plot_pick (&self->plot, self->chart, self->pointer);
      g_autofree char *text = wf_launch_chart_dup_readout (self->chart, &at);

      wf_paint_readout (brush, self->chart, &self->plot, at, text);
    }
}

static void
wf_chart_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WfChartView *self = WF_CHART_VIEW (widget);
  AdwStyleManager *style = adw_style_manager_get_default ();
  const int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  g_auto (WfBrush) brush = { 0 };
  cairo_t *cr;

  if (self->chart == NULL)
    return;
  cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, width, height));
  wf_brush_init (&brush, cr, gtk_widget_get_pango_context (widget),
                 wf_palette_get (adw_style_manager_get_dark (style),
                                 adw_style_manager_get_high_contrast (style)));
  self->plot = wf_paint_chart (&brush, self->chart, width, height);
  if (self->hovered && wf_plot_contains (&self->plot, self->pointer))
    paint_readout (self, &brush);
  cairo_destroy (cr);
}

/* A move replaces the chart, so what the second one needs is read before the first. */
static void
move_to (WfChartView *self, WfPoint to)
{
  WfDocument *document
      = wf_pane_get_document (WF_PANE (gtk_widget_get_ancestor (GTK_WIDGET (self), WF_TYPE_PANE)));
  const WfAxis y_axis = self->chart->y_axis;
  const gboolean is_map = self->chart->y.stops.step > 0;

  wf_document_move (document, self->chart->x_axis, (int)MIN (to.x, G_MAXINT));
  if (is_map)
    wf_document_move (document, y_axis, (int)MIN (to.y, G_MAXINT));
}

static void
on_drag (WfChartView *self, double unused_x, double unused_y, GtkGestureDrag *drag)
{
  WfPoint start, offset;

  gtk_gesture_drag_get_start_point (drag, &start.x, &start.y);
  gtk_gesture_drag_get_offset (drag, &offset.x, &offset.y);
  if (!can_move (self) || !wf_plot_contains (&self->plot, start))
    return;
  gtk_gesture_set_state (GTK_GESTURE (drag), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  move_to (self, wf_plot_pick (&self->plot, self->chart,
                               (WfPoint){ start.x + offset.x, start.y + offset.y }));
}

static gboolean
on_key (WfChartView *self, guint key, guint code, GdkModifierType modifiers)
{
  const int stride = modifiers & GDK_SHIFT_MASK ? PAGE_STOPS : 1;
  const WfChart *chart = self->chart;
  WfPoint to;

  if (!can_move (self))
    return GDK_EVENT_PROPAGATE;
  to = chart->current;
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    to.x = wf_scale_move (&chart->x, to.x, key == GDK_KEY_Right ? stride : -stride);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    to.x = key == GDK_KEY_End ? chart->x.stops.last : chart->x.stops.first;
  else if ((key == GDK_KEY_Up || key == GDK_KEY_Down) && chart->y.stops.step > 0)
    to.y = wf_scale_move (&chart->y, to.y, key == GDK_KEY_Up ? stride : -stride);
  else
    return GDK_EVENT_PROPAGATE;
  move_to (self, to);
  return GDK_EVENT_STOP;
}

static void
on_motion (WfChartView *self, double x, double y)
{
  self->pointer = (WfPoint){ x, y };
  self->hovered = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (WfChartView *self)
{
  self->hovered = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
wf_chart_view_finalize (GObject *object)
{
  g_clear_pointer (&WF_CHART_VIEW (object)->chart, wf_chart_free);
  G_OBJECT_CLASS (wf_chart_view_parent_class)->finalize (object);
}

static void
wf_chart_view_class_init (WfChartViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_chart_view_finalize;
  widget_class->snapshot = wf_chart_view_snapshot;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
wf_chart_view_init (WfChartView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *drag = GTK_EVENT_CONTROLLER (gtk_gesture_drag_new ());
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();

  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  gtk_widget_add_controller (widget, drag);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_add_css_class (widget, "panel");
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

void
wf_chart_view_take_chart (WfChartView *self, WfChart *chart)
{
  g_clear_pointer (&self->chart, wf_chart_free);
  self->chart = chart;
  gtk_widget_set_visible (GTK_WIDGET (self), chart != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (chart != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                    chart->title, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    chart->description->str, -1);
}

void
wf_chart_view_collect (GtkWidget *widget, GPtrArray *charts)
{
  if (!gtk_widget_get_mapped (widget))
    return;
  if (WF_IS_CHART_VIEW (widget) && WF_CHART_VIEW (widget)->chart != NULL)
    g_ptr_array_add (charts, WF_CHART_VIEW (widget)->chart);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    wf_chart_view_collect (child, charts);
}
