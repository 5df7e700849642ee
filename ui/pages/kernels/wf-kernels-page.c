#include "pages/kernels/wf-kernels-page.h"

#include "pages/kernels/wf-table-cells.h"
#include "widgets/wf-line-factory.h"
#include "widgets/wf-list-frame.h"
#include "widgets/wf-list-text.h"
#include "widgets/wf-widget.h"

#define N_ROWS_OF_SHORT_TABLE 32

struct _WfKernelsPage
{
  AdwBin parent_instance;
  GtkBox *box;
  GtkWidget *empty, *controls;
  GtkColumnView *view;

  WfListing *listing;
  WfListFrame *frame;
  GtkColumnViewColumn *columns[WF_N_COLUMNS];
  GMenu *sort_menu;
  guint shown_columns, wanted_columns;
  WfColumn probed; /* See compare_probes(). */
};

G_DEFINE_FINAL_TYPE (WfKernelsPage, wf_kernels_page, ADW_TYPE_BIN)

/* Shows or hides one column, and returns whether another is to change. The hidden columns are kept
 * last, and one that is shown is then moved to its place. Merely showing it there would leave its
 * cells last for a screen reader. */
static gboolean
change_column (GtkWidget *page, GdkFrameClock *unused_clock, gpointer unused)
{
  WfKernelsPage *self = WF_KERNELS_PAGE (page);
  const int column = g_bit_nth_lsf (self->shown_columns ^ self->wanted_columns, -1);

  if (column >= 0)
    {
      const gboolean is_shown = (self->wanted_columns & 1U << column) != 0;
      const guint n_before = __builtin_popcount (self->shown_columns & ((1U << column) - 1));

      self->shown_columns ^= 1U << column;
      gtk_column_view_column_set_visible (self->columns[column], is_shown);
      gtk_column_view_insert_column (self->view, is_shown ? n_before : WF_N_COLUMNS - 1,
                                     self->columns[column]);
    }
  return self->shown_columns != self->wanted_columns;
}

static void
on_rearranged (WfKernelsPage *self)
{
  const WfEvaluation *evaluation = wf_listing_get_outline (self->listing)->evaluation;

  gtk_widget_set_visible (self->empty, evaluation->input.source == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->frame), evaluation->input.source != NULL);
  if (evaluation->columns == self->wanted_columns)
    return;
  self->wanted_columns = evaluation->columns;
  g_menu_remove_all (self->sort_menu);
  wf_menu_append (self->sort_menu, "Most Trouble First", "table.sort",
                  g_variant_new_int32 (WF_BY_TROUBLE));
  for (WfColumn column = 0; column < WF_N_COLUMNS; column++)
    if (evaluation->columns & 1U << column)
      wf_menu_append (self->sort_menu, gtk_column_view_column_get_title (self->columns[column]),
                      "table.sort", g_variant_new_int32 (column));

  /* Showing a column creates a widget in every row, so a long table changes only one column per
   * frame. */
  while (change_column (GTK_WIDGET (self), NULL, NULL))
    if (g_list_model_get_n_items (G_LIST_MODEL (self->listing)) > N_ROWS_OF_SHORT_TABLE)
      {
        gtk_widget_add_tick_callback (GTK_WIDGET (self), change_column, NULL, NULL);
        return;
      }
}

/* The listing does the sorting, and only needs to know which header was clicked. Before 4.10, GTK
 * tells that only through the results of the view's sorter. So a column's sorter is given the page,
 * and finds it larger if that column is being probed, and smaller otherwise. */
static int
compare_probes (gconstpointer page, gconstpointer other, gpointer column)
{
  return ((const WfKernelsPage *)page)->probed == GPOINTER_TO_UINT (column) ? 1 : -1;
}

static GtkOrdering
probe (WfKernelsPage *self, WfColumn column)
{
  self->probed = column;
  return gtk_sorter_compare (gtk_column_view_get_sorter (self->view), self, self->view);
}

/* Only the primary column can turn the result around. If none does, the loop ends at
 * WF_BY_TROUBLE. */
static void
on_sorter_changed (WfKernelsPage *self)
{
  const GtkOrdering order = probe (self, WF_N_COLUMNS);
  WfColumn column = 0;

  while (column < WF_N_COLUMNS && probe (self, column) == order)
    column++;
  wf_listing_sort (self->listing, column, order == GTK_ORDERING_LARGER);
}

static void
on_sort (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const WfKernelsPage *self = WF_KERNELS_PAGE (widget);
  const guint column = g_variant_get_int32 (parameter);
  const WfArrangement *now = wf_listing_get_arrangement (self->listing);

  gtk_column_view_sort_by_column (self->view, column < WF_N_COLUMNS ? self->columns[column] : NULL,
                                  now->order == column && !now->is_reversed ? GTK_SORT_DESCENDING
                                                                            : GTK_SORT_ASCENDING);
}

static void
on_grouping (WfKernelsPage *self, GtkCheckButton *button)
{
  wf_listing_set_groups (self->listing, gtk_check_button_get_active (button));
}

static void
on_activate (WfKernelsPage *self, guint position)
{
  const WfOutline *outline = wf_listing_get_outline (self->listing);
  const WfLine *line = wf_outline_get_line (outline, position);
  const WfKernel *kernel = wf_report_get_kernel (outline->evaluation->report, line->kernels[0]);

  if (line->kind == WF_LINE_GROUP)
    wf_listing_set_open (self->listing, position, !line->is_open);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.page", "s",
                                wf_kernel_get_tuning (kernel) != NULL ? "tune" : "curves");
}

/* As is usual in a tree, Left on a collapsed line moves to its parent. */
static gboolean
on_key (WfKernelsPage *self, guint key, guint code, GdkModifierType modifiers)
{
  const WfOutline *outline = wf_listing_get_outline (self->listing);
  const int position = wf_listing_find_current (self->listing);
  const WfLine *line = position != WF_UNKNOWN ? wf_outline_get_line (outline, position) : NULL;
  int parent = position;

  if (line == NULL || (key != GDK_KEY_Left && key != GDK_KEY_Right)
      || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Right || line->is_open || line->depth == 0)
    {
      wf_listing_set_open (self->listing, position, key == GDK_KEY_Right);
      return GDK_EVENT_STOP;
    }
  while (wf_outline_get_line (outline, parent)->depth >= line->depth)
    parent--;
  wf_listing_choose (self->listing, parent);
  return GDK_EVENT_STOP;
}

static void
on_pressed (WfKernelsPage *self, int n_presses, double x, double y, GtkGesture *click)
{
  GtkWidget *cell = gtk_widget_pick (GTK_WIDGET (self->view), x, y, GTK_PICK_DEFAULT);
  guint position;

  if (!WF_IS_LIST_TEXT (cell)
      || !gtk_widget_translate_coordinates (GTK_WIDGET (self->view), cell, x, y, &x, &y)
      || !wf_list_text_has_arrow_at (WF_LIST_TEXT (cell), x))
    return;
  position = wf_line_factory_get_position (cell);
  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  wf_listing_set_open (
      self->listing, position,
      !wf_outline_get_line (wf_listing_get_outline (self->listing), position)->is_open);
}

static void
wf_kernels_page_finalize (GObject *object)
{
  g_object_unref (WF_KERNELS_PAGE (object)->listing);
  g_object_unref (WF_KERNELS_PAGE (object)->sort_menu);
  G_OBJECT_CLASS (wf_kernels_page_parent_class)->finalize (object);
}

static void
wf_kernels_page_class_init (WfKernelsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_kernels_page_finalize;
  gtk_widget_class_install_action (widget_class, "table.sort", "i", on_sort);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/kernels/wf-kernels-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfKernelsPage, box);
  gtk_widget_class_bind_template_child (widget_class, WfKernelsPage, empty);
  gtk_widget_class_bind_template_child (widget_class, WfKernelsPage, controls);
  gtk_widget_class_bind_template_child (widget_class, WfKernelsPage, view);
  gtk_widget_class_bind_template_callback (widget_class, on_grouping);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
}

static void
wf_kernels_page_init (WfKernelsPage *self)
{
  self->sort_menu = g_menu_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
wf_kernels_page_new (WfDocument *document)
{
  WfKernelsPage *self = g_object_new (WF_TYPE_KERNELS_PAGE, NULL);

  self->listing = wf_listing_new (document, TRUE);
  for (WfColumn column = 0; column < WF_N_COLUMNS; column++)
    {
      g_autoptr (GtkSorter) sorter
          = GTK_SORTER (gtk_custom_sorter_new (compare_probes, GUINT_TO_POINTER (column), NULL));

      self->columns[column] = wf_table_append_column (self->view, column);
      gtk_column_view_column_set_sorter (self->columns[column], sorter);
    }
  self->frame
      = wf_list_frame_new (self->listing, GTK_WIDGET (self->view), G_MENU_MODEL (self->sort_menu));
  wf_list_frame_add_control (self->frame, self->controls);
  gtk_widget_add_css_class (GTK_WIDGET (self->frame), "table");
  gtk_box_append (self->box, GTK_WIDGET (self->frame));
  on_rearranged (self);
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (self->listing));
  g_signal_connect_object (self->listing, "rearranged", G_CALLBACK (on_rearranged), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_column_view_get_sorter (self->view), "changed",
                           G_CALLBACK (on_sorter_changed), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

WfListing *
wf_kernels_page_get_listing (const WfKernelsPage *self)
{
  return self->listing;
}

void
wf_kernels_page_focus_search (WfKernelsPage *self)
{
  wf_list_frame_focus_search (self->frame);
}
