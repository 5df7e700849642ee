#include "widgets/wf-kernel-row.h"

#include "advice/wf-advice.h"
#include "widgets/wf-widget.h"

#define MAX_TOOLTIP_CHARS 1000

struct _WfKernelRow
{
  GtkGrid parent_instance;
  GtkLabel *name, *percent, *details, *mark;
  WfItem *item;
};

G_DEFINE_FINAL_TYPE (WfKernelRow, wf_kernel_row, GTK_TYPE_GRID)

static void
append_detail (GString *text, const char *detail)
{
  if (detail != NULL && *detail != '\0')
    g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", detail);
}

static void
show_details (const WfKernelRow *self, const WfRow *row)
{
  const WfKernel *kernel = wf_item_get_kernel (self->item);
  g_autofree char *sources = kernel->is_disputed ? wf_use_dup_sources_text (row->use, TRUE) : NULL;
  const guint problems = wf_row_get_problems (row);
  g_autofree char *limiters = wf_row_launches (row) ? wf_row_dup_limiters (row) : NULL;
  g_autoptr (GString) text = g_string_new (problems != 0 ? "⚠ " : NULL);
  g_autoptr (GString) details = g_string_new (NULL);

  if (kernel->timing.time_ns != WF_UNKNOWN)
    append_detail (details, wf_word_duration (kernel->timing.time_ns).text);
  append_detail (details, sources);
  for (WfRule rule = 0; rule < WF_N_PROBLEMS; rule++)
    if (problems & (1U << rule))
      append_detail (details, wf_rule_get_label (rule));
  append_detail (details, limiters);
  append_detail (details,
                 row->use->build.arch != NULL ? row->use->build.arch : row->use->launch.gpu);
  g_string_append (text, details->str);
  wf_label_set (self->details, text->str);
  wf_widget_set_class (GTK_WIDGET (self->details), "warning", problems != 0);
  wf_widget_set_class (GTK_WIDGET (self->details), "dim-label", problems == 0);
}

static void
show_mark (const WfKernelRow *self)
{
  static const char *const words[WF_CHANGE_NONE + 1] = {
    [WF_CHANGE_REGRESSED] = "▼ worse",
    [WF_CHANGE_IMPROVED] = "▲ better",
    [WF_CHANGE_CHANGED] = "changed",
    [WF_CHANGE_ADDED] = "new",
  };
  const WfChangeKind change = wf_item_get_change (self->item);
  g_autoptr (GString) text = g_string_new (words[change]);
  GtkWidget *mark = GTK_WIDGET (self->mark);

  if (wf_item_has_what_if (self->item))
    append_detail (text, "what-if");
  wf_label_show (self->mark, text->str);
  wf_widget_set_class (mark, "error", change == WF_CHANGE_REGRESSED);
  wf_widget_set_class (mark, "success", change == WF_CHANGE_IMPROVED);
  wf_widget_set_class (mark, "accent", change > WF_CHANGE_IMPROVED);
}

static void
update (WfKernelRow *self)
{
  const WfRow *row = wf_item_get_row (self->item);

  wf_label_set (self->name, wf_item_get_short_name (self->item));
  wf_label_printf (self->percent, "%s%s", row->judged && row->fit != WF_FIT_RUNS ? "≈ " : "",
                   row->judged ? WF_PERCENT (wf_row_get_percent (row)) : "–");
  show_details (self, row);
  show_mark (self);
}

static gboolean
wf_kernel_row_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard,
                             GtkTooltip *tooltip)
{
  const WfKernelRow *self = WF_KERNEL_ROW (widget);
  g_autofree char *title = NULL;

  if (self->item == NULL)
    return FALSE;
  title
      = wf_text_dup_line (wf_use_get_title (wf_item_get_row (self->item)->use), MAX_TOOLTIP_CHARS);
  gtk_tooltip_set_text (tooltip, title);
  return TRUE;
}

static void
wf_kernel_row_dispose (GObject *object)
{
  wf_kernel_row_set_item (WF_KERNEL_ROW (object), NULL);
  G_OBJECT_CLASS (wf_kernel_row_parent_class)->dispose (object);
}

static void
wf_kernel_row_class_init (WfKernelRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wf_kernel_row_dispose;
  widget_class->query_tooltip = wf_kernel_row_query_tooltip;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("widgets/wf-kernel-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfKernelRow, name);
  gtk_widget_class_bind_template_child (widget_class, WfKernelRow, percent);
  gtk_widget_class_bind_template_child (widget_class, WfKernelRow, details);
  gtk_widget_class_bind_template_child (widget_class, WfKernelRow, mark);
}

static void
wf_kernel_row_init (WfKernelRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
wf_kernel_row_set_item (WfKernelRow *self, WfItem *item)
{
  if (self->item != NULL)
    g_signal_handlers_disconnect_by_data (self->item, self);
  g_set_object (&self->item, item);
  if (item != NULL)
    {
      g_signal_connect_swapped (item, "notify::row", G_CALLBACK (update), self);
      update (self);
    }
}
