#include "widgets/wf-input-row.h"

#include "base/wf-parse.h"
#include "chart/wf-launch-chart.h"
#include "widgets/wf-widget.h"

/* The shared memory slider shows the total of several fields, so it has this pseudo-field. */
#define SHARED_TOTAL WF_N_FIELDS
#define NO_AXIS WF_N_AXES

struct _WfInputRow
{
  WfPane parent_instance;
  GtkLabel *title, *problem;
  GtkWidget *reset, *entry;

  WfField field;
  WfAxis axis;
  GtkAdjustment *slider;
  WfWord shown;          /* The entry's text, until the user types. */
  const WfLaunch *owner; /* The launch that `shown` belongs to. Only its address is compared. */
};

G_DEFINE_FINAL_TYPE (WfInputRow, wf_input_row, WF_TYPE_PANE)

static WfFields
get_fields (const WfInputRow *self)
{
  if (self->field != SHARED_TOTAL)
    return WF_FIELD_BIT (self->field);
  return WF_FIELD_BIT (WF_FIELD_STATIC_SMEM) | WF_FIELD_BIT (WF_FIELD_DYNAMIC_SMEM)
         | WF_FIELD_BIT (WF_FIELD_SMEM_PER_THREAD);
}

/* Empty if the value is not stated. */
static WfWord
format_value (const WfInputRow *self, const WfRow *row)
{
  const WfDemand demand = wf_row_get_demand (row);
  WfWord word = { "" }, scratch;
  const char *text;

  if (self->field == SHARED_TOTAL)
    return wf_word_bytes (wf_demand_get_shared (&demand));
  text = wf_field_format_typed (self->field, row->launch, &scratch);
  if (text != NULL)
    g_strlcpy (word.text, text, sizeof word.text);
  return word;
}

static void
show_problem (const WfInputRow *self, const char *text)
{
  wf_label_show (self->problem, text);
  wf_widget_set_class (self->entry, "error", text != NULL);
}

static void
update_entry (WfInputRow *self, const WfRow *row, const WfLaunch *owner)
{
  const WfWord value = format_value (self, row);
  const gboolean follows
      = self->field == WF_FIELD_THREADS && wf_row_get_threads (row) != WF_UNKNOWN;
  const WfWord hint = wf_word_number (row->demand.threads, 0);

  if (owner != self->owner || !g_str_equal (value.text, self->shown.text))
    {
      self->owner = owner;
      self->shown = value;
      gtk_editable_set_text (GTK_EDITABLE (self->entry), value.text);
      gtk_editable_set_position (GTK_EDITABLE (self->entry), -1);
      show_problem (self, NULL);
    }
  if (value.text[0] == '\0')
    gtk_entry_set_placeholder_text (GTK_ENTRY (self->entry), follows ? hint.text : "not set");
}

static void
update_slider (const WfInputRow *self, const WfRow *row)
{
  const WfRange stops = wf_axis_get_scale (self->axis, row->target.arch).stops;

  gtk_adjustment_configure (self->slider, wf_demand_get (&row->demand, self->axis), stops.first,
                            stops.last, stops.step, 8 * stops.step, 0);
}

static void
wf_input_row_update (WfPane *pane, WfDocument *document)
{
  WfInputRow *self = WF_INPUT_ROW (pane);
  const WfItem *item = wf_document_get_current (document);
  const WfRow *row = wf_item_get_row (item), *real = wf_item_get_real_row (item);
  const gboolean changed = (wf_item_get_changed_fields (item) & get_fields (self)) != 0;

  update_entry (self, row, real->launch);
  if (self->slider != NULL && row->evaluated)
    update_slider (self, row);
  gtk_widget_set_sensitive (GTK_WIDGET (self), row->evaluated || self->slider == NULL);
  gtk_widget_set_visible (self->reset, changed);
  wf_widget_set_class (GTK_WIDGET (self), "changed", changed);
  if (changed)
    {
      const WfWord was = format_value (self, real);
      g_autofree char *tip
          = g_strdup_printf ("Reset to %s", *was.text != '\0' ? was.text : "Not Set");

      wf_widget_set_tooltip (self->reset, tip);
    }
}

static gboolean
apply_text (const WfInputRow *self, WfDocument *document, const char *text, GError **error)
{
  WfLaunch launch = *wf_document_get_row (document)->launch;
  gint64 bytes = 0;

  if (self->field == SHARED_TOTAL)
    {
      if (*text != '\0' && !wf_parse_whole (text, WF_UNIT_BYTES, 0, G_MAXINT, &bytes, error))
        {
          g_prefix_error (error, "shared memory: ");
          return FALSE;
        }
      wf_document_move (document, self->axis, (int)bytes);
      return TRUE;
    }

  if (!wf_field_parse (self->field, &launch, text, NULL, error))
    return FALSE;
  (self->field == WF_FIELD_THREADS ? wf_document_state_threads : wf_document_edit) (document,
                                                                                    &launch);
  return TRUE;
}

/* With @confirms, the text counts even if it is the value on show. */
static void
take_text (WfInputRow *self, gboolean confirms)
{
  g_autofree char *text
      = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->entry))));
  g_autoptr (GError) error = NULL;

  if (wf_pane_is_updating (WF_PANE (self)) || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  if (confirms || !g_str_equal (text, self->shown.text))
    apply_text (self, wf_pane_get_document (WF_PANE (self)), text, &error);
  show_problem (self, error != NULL ? error->message : NULL);
}

/* Enter turns a block size that a slider set into a stated one. */
static void
on_entered (WfInputRow *self)
{
  take_text (self, self->field == WF_FIELD_THREADS && self->shown.text[0] != '\0');
}

static void
on_left (WfInputRow *self)
{
  take_text (self, FALSE);
}

static void
on_slid (WfInputRow *self)
{
  WfDocument *document = wf_pane_get_document (WF_PANE (self));
  WfScale scale;

  if (wf_pane_is_updating (WF_PANE (self)) || !wf_document_get_row (document)->evaluated)
    return;
  scale = wf_axis_get_scale (self->axis, wf_document_get_row (document)->target.arch);
  wf_document_move (document, self->axis,
                    wf_scale_snap (&scale, gtk_adjustment_get_value (self->slider)));
}

static gboolean
on_mnemonic (WfInputRow *self)
{
  gtk_widget_grab_focus (self->entry);
  return GDK_EVENT_STOP;
}

static void
on_reset (WfInputRow *self)
{
  gtk_widget_grab_focus (self->entry);
  wf_document_reset (wf_pane_get_document (WF_PANE (self)), get_fields (self));
}

static void
wf_input_row_class_init (WfInputRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  WF_PANE_CLASS (klass)->update = wf_input_row_update;
  gtk_widget_class_set_css_name (widget_class, "inputrow");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("widgets/wf-input-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfInputRow, title);
  gtk_widget_class_bind_template_child (widget_class, WfInputRow, problem);
  gtk_widget_class_bind_template_child (widget_class, WfInputRow, reset);
  gtk_widget_class_bind_template_child (widget_class, WfInputRow, entry);
  gtk_widget_class_bind_template_callback (widget_class, on_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_left);
  gtk_widget_class_bind_template_callback (widget_class, on_reset);
  gtk_widget_class_bind_template_callback (widget_class, on_mnemonic);
}

static void
wf_input_row_init (WfInputRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static WfInputRow *
new_row (WfField field, WfAxis axis, const char *title, const char *name)
{
  WfInputRow *self = g_object_new (WF_TYPE_INPUT_ROW, NULL);
  g_autofree char *reset_name = g_strconcat ("Reset ", name, NULL);

  self->field = field;
  self->axis = axis;
  gtk_label_set_text_with_mnemonic (self->title, title);
  wf_widget_set_name (self->entry, name);
  wf_widget_set_name (self->reset, reset_name);
  gtk_widget_set_tooltip_text (self->entry, field == SHARED_TOTAL
                                                ? "Static and dynamic bytes per block: 4096 or 4K"
                                                : wf_field_get_help (field));
  return self;
}

GtkWidget *
wf_input_row_new_for_axis (WfAxis axis)
{
  static const struct
  {
    WfField field;
    const char *title;
  } inputs[WF_N_AXES] = {
    [WF_AXIS_THREADS] = { WF_FIELD_THREADS, "_Threads" },
    [WF_AXIS_REGISTERS] = { WF_FIELD_REGISTERS, "_Registers" },
    [WF_AXIS_SHARED] = { SHARED_TOTAL, "_Shared memory" },
    [WF_AXIS_BARRIERS] = { WF_FIELD_BARRIERS, "_Barriers" },
  };
  WfInputRow *self
      = new_row (inputs[axis].field, axis, inputs[axis].title, wf_axis_get_title (axis));
  GtkWidget *scale = gtk_scale_new (GTK_ORIENTATION_HORIZONTAL, NULL);

  self->slider = gtk_range_get_adjustment (GTK_RANGE (scale));
  wf_widget_set_name (scale, wf_axis_get_title (axis));
  g_signal_connect_swapped (scale, "value-changed", G_CALLBACK (on_slid), self);
  gtk_box_append (GTK_BOX (adw_bin_get_child (ADW_BIN (self))), scale);
  return GTK_WIDGET (self);
}

GtkWidget *
wf_input_row_new_for_field (WfField field)
{
  WfInputRow *self
      = new_row (field, NO_AXIS, wf_field_get_label (field), wf_field_get_label (field));

  gtk_label_set_wrap (self->title, TRUE);
  return GTK_WIDGET (self);
}
