#include "widgets/wf-table-view.h"

#include "widgets/wf-widget.h"

#define WF_TYPE_TABLE_ROW (wf_table_row_get_type ())
G_DECLARE_FINAL_TYPE (WfTableRow, wf_table_row, WF, TABLE_ROW, GObject)

struct _WfTableRow
{
  GObject parent_instance;
  GStrv cells;
  double fraction;
  const char *css_class;
};

G_DEFINE_FINAL_TYPE (WfTableRow, wf_table_row, G_TYPE_OBJECT)

static void
wf_table_row_finalize (GObject *object)
{
  g_strfreev (WF_TABLE_ROW (object)->cells);
  G_OBJECT_CLASS (wf_table_row_parent_class)->finalize (object);
}

static void
wf_table_row_class_init (WfTableRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_table_row_finalize;
}

static void
wf_table_row_init (WfTableRow *self)
{
}

struct _WfTableView
{
  AdwBin parent_instance;
  GtkColumnView *view;
  GListStore *rows;
  GPtrArray *added;
  guint n_columns;
};

G_DEFINE_FINAL_TYPE (WfTableView, wf_table_view, ADW_TYPE_BIN)

static void
wf_table_view_finalize (GObject *object)
{
  g_ptr_array_unref (WF_TABLE_VIEW (object)->added);
  G_OBJECT_CLASS (wf_table_view_parent_class)->finalize (object);
}

static void
wf_table_view_class_init (WfTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_table_view_finalize;
  g_type_ensure (WF_TYPE_TABLE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("widgets/wf-table-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfTableView, view);
  gtk_widget_class_bind_template_child (widget_class, WfTableView, rows);
}

static void
wf_table_view_init (WfTableView *self)
{
  self->added = g_ptr_array_new_with_free_func (g_object_unref);
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *slot, gpointer data)
{
  const WfColumnKind kind = GPOINTER_TO_UINT (data);
  GtkWidget *cell
      = g_object_new (GTK_TYPE_LABEL, "xalign", kind >= WF_COLUMN_NUMBER ? 1.0 : 0.0, NULL);

  if (kind == WF_COLUMN_WIDE_TEXT)
    g_object_set (cell, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 9, "max-width-chars", 9,
                  NULL);
  if (kind == WF_COLUMN_BAR)
    {
      GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);

      gtk_label_set_width_chars (GTK_LABEL (cell), 7);
      gtk_box_append (GTK_BOX (box), cell);
      gtk_box_append (GTK_BOX (box),
                      g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER,
                                    "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
      cell = box;
    }
  gtk_list_item_set_activatable (slot, FALSE);
  gtk_list_item_set_child (slot, cell);
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *slot, gpointer data)
{
  const WfTableRow *row = gtk_list_item_get_item (slot);
  const char *text = row->cells[GPOINTER_TO_UINT (data)];
  const char *classes[] = { row->css_class, NULL };
  GtkWidget *cell = gtk_list_item_get_child (slot);

  gtk_widget_set_css_classes (cell, classes);
  if (GTK_IS_BOX (cell))
    {
      gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (gtk_widget_get_last_child (cell)),
                                     row->fraction);
      cell = gtk_widget_get_first_child (cell);
    }
  wf_label_set (GTK_LABEL (cell), text);
  if (gtk_label_get_ellipsize (GTK_LABEL (cell)) != PANGO_ELLIPSIZE_NONE)
    gtk_widget_set_tooltip_text (cell, gtk_label_get_text (GTK_LABEL (cell)));
}

void
wf_table_view_add_column (WfTableView *self, const char *title, WfColumnKind kind)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) column = NULL;

  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), GUINT_TO_POINTER (kind));
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), GUINT_TO_POINTER (self->n_columns));
  column = gtk_column_view_column_new (title, factory);
  gtk_column_view_column_set_expand (column, kind == WF_COLUMN_WIDE_TEXT);
  gtk_column_view_append_column (self->view, column);
  if (kind == WF_COLUMN_NUMBER)
    wf_column_view_align_last_title (self->view);
  self->n_columns++;
}

void
wf_table_view_add_row (WfTableView *self, const char *const *cells, double fraction,
                       const char *css_class)
{
  WfTableRow *row = g_object_new (WF_TYPE_TABLE_ROW, NULL);

  row->cells = g_new0 (char *, self->n_columns + 1);
  for (guint i = 0; i < self->n_columns; i++)
    row->cells[i] = g_strdup (cells[i] != NULL ? cells[i] : "–");
  row->fraction = fraction;
  row->css_class = css_class;
  g_ptr_array_add (self->added, row);
}

static gboolean
is_shown_at (const WfTableView *self, guint position)
{
  g_autoptr (WfTableRow) shown = g_list_model_get_item (G_LIST_MODEL (self->rows), position);
  const WfTableRow *row = self->added->pdata[position];

  return shown != NULL && shown->css_class == row->css_class
         && g_strv_equal ((const char *const *)shown->cells, (const char *const *)row->cells);
}

void
wf_table_view_commit (WfTableView *self)
{
  const guint n_shown = g_list_model_get_n_items (G_LIST_MODEL (self->rows));
  guint kept = 0;

  /* Leaving equal rows in place keeps the scroll position while results stream in. */
  while (kept < self->added->len && is_shown_at (self, kept))
    kept++;
  g_list_store_splice (self->rows, kept, n_shown - kept,
                       kept < self->added->len ? self->added->pdata + kept : NULL,
                       self->added->len - kept);
  g_ptr_array_set_size (self->added, 0);
}
