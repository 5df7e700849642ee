#include "document/wf-listing.h"

/* A view makes widgets for the lines that it takes, which is slow. So while it takes the last line,
 * the model grows by one batch at a time, and the main loop runs in between. */
#define BATCH_MS 10
#define TREE_BATCH_LINES 8
#define LIST_BATCH_LINES 32

struct _WfListing
{
  GObject parent_instance;
  WfDocument *document;
  WfArrangement arrangement;
  char *query;
  WfOutline *outline;

  guint n_items;     /* How many of the outline's lines the model has so far. */
  GHashTable *items; /* The WfLineItems that are in use, by position. It does not own them. */
  guint batch_timer;
  int to_reveal; /* A position to scroll to once the model has it, or WF_UNKNOWN. */
  GtkBitset *selection;
  gboolean is_choosing; /* The document is being updated to match the selection. */
};

static guint changed_signal, revealed_signal, rearranged_signal, reveal_signal;

G_DEFINE_FINAL_TYPE (WfLineItem, wf_line_item, G_TYPE_OBJECT)

static void
wf_line_item_finalize (GObject *object)
{
  WfLineItem *self = WF_LINE_ITEM (object);

  g_hash_table_remove (self->listing->items, GUINT_TO_POINTER (self->position));
  g_object_unref (self->listing);
  G_OBJECT_CLASS (wf_line_item_parent_class)->finalize (object);
}

static void
wf_line_item_class_init (WfLineItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_line_item_finalize;
  changed_signal = g_signal_new ("changed", WF_TYPE_LINE_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  revealed_signal = g_signal_new ("revealed", WF_TYPE_LINE_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void
wf_line_item_init (WfLineItem *self)
{
}

static WfLineItem *
find_item (const WfListing *self, guint position)
{
  return g_hash_table_lookup (self->items, GUINT_TO_POINTER (position));
}

static GType
get_item_type (GListModel *model)
{
  return WF_TYPE_LINE_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  return WF_LISTING (model)->n_items;
}

static gpointer
get_item (GListModel *model, guint position)
{
  WfListing *self = WF_LISTING (model);
  WfLineItem *item = find_item (self, position);

  if (position >= self->n_items)
    return NULL;
  if (item != NULL)
    return g_object_ref (item);
  item = g_object_new (WF_TYPE_LINE_ITEM, NULL);
  item->listing = g_object_ref (self);
  item->position = position;
  g_hash_table_insert (self->items, GUINT_TO_POINTER (position), item);
  return item;
}

/* Emits "changed" on the items of @kernel, or on all items if that is WF_UNKNOWN. */
static void
change_items (const WfListing *self, int kernel)
{
  g_autoptr (GList) items = g_hash_table_get_values (self->items);

  for (const GList *link = items; link != NULL; link = link->next)
    {
      WfLineItem *item = link->data;

      if (item->position < self->n_items
          && (kernel == WF_UNKNOWN
              || kernel == (int)wf_outline_get_line (self->outline, item->position)->kernels[0]))
        g_signal_emit (item, changed_signal, 0);
    }
}

static void
reveal (WfListing *self, int position)
{
  self->to_reveal = position >= (int)self->n_items ? position : WF_UNKNOWN;
  if (position == WF_UNKNOWN || self->to_reveal != WF_UNKNOWN)
    return;
  g_signal_emit (self, reveal_signal, 0, (guint)position);
  if (find_item (self, position) != NULL)
    g_signal_emit (find_item (self, position), revealed_signal, 0);
}

/* Brings the model's length to the outline's, or one batch closer to it. */
static gboolean
resize (gpointer data)
{
  WfListing *self = data;
  const guint n_before = self->n_items, n_lines = self->outline->lines->len;
  const guint n_kept = MIN (n_before, n_lines);
  const guint batch = self->arrangement.has_launches ? TREE_BATCH_LINES : LIST_BATCH_LINES;
  const gboolean takes_more = n_before == 0 || find_item (self, n_before - 1) != NULL;

  self->n_items = takes_more ? MIN (n_before + batch, n_lines) : n_lines;
  self->batch_timer = self->n_items < n_lines
                          ? g_timeout_add_full (G_PRIORITY_LOW, BATCH_MS, resize, self, NULL)
                          : 0;
  if (self->n_items != n_before)
    g_list_model_items_changed (data, n_kept, n_before - n_kept, self->n_items - n_kept);
  reveal (self, self->to_reveal);
  return G_SOURCE_REMOVE;
}

/* A view may bind each row in the range again, so the range is no wider than @lines. */
static void
emit_selection_changed (WfListing *self, const GtkBitset *lines)
{
  const guint first = gtk_bitset_get_minimum (lines);
  const guint end = MIN (gtk_bitset_get_maximum (lines) + 1, self->n_items);

  if (first < end)
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), first, end - first);
}

static void
take_selection (WfListing *self, GtkBitset *selection)
{
  g_autoptr (GtkBitset) former = self->selection;

  self->selection = selection;
  emit_selection_changed (self, former);
  emit_selection_changed (self, selection);
}

static gboolean
has_current (const WfListing *self, const WfLine *line)
{
  const WfItem *current = wf_document_get_current (self->document);

  for (guint i = 0; i < line->n_kernels; i++)
    if (line->kernels[i] == current->index)
      return line->kind != WF_LINE_LAUNCH || line->launch == current->launch;
  return FALSE;
}

static int
find_current_in (const WfListing *self, const GtkBitset *selection)
{
  GtkBitsetIter iter;
  guint position;

  for (gtk_bitset_iter_init_first (&iter, selection, &position); gtk_bitset_iter_is_valid (&iter);
       gtk_bitset_iter_next (&iter, &position))
    if (has_current (self, wf_outline_get_line (self->outline, position)))
      return (int)position;
  return WF_UNKNOWN;
}

/* Takes @selection. If the current kernel is listed but not in @selection, its line is selected
 * instead. */
static void
select_with_current (WfListing *self, GtkBitset *selection)
{
  const WfItem *current = wf_document_get_current (self->document);
  const int position = find_current_in (self, selection) == WF_UNKNOWN
                           ? wf_outline_find (self->outline, current->index, current->launch)
                           : WF_UNKNOWN;

  if (position != WF_UNKNOWN)
    {
      gtk_bitset_remove_all (selection);
      gtk_bitset_add (selection, position);
    }
  take_selection (self, selection);
}

/* The lines of @new that stand for what is selected in @old. */
static GtkBitset *
dup_carried_selection (const WfOutline *old, const GtkBitset *selected, const WfOutline *new)
{
  const WfEvaluation *evaluation = new->evaluation;
  g_autofree guint8 *kinds = g_new0 (guint8, evaluation->report->kernels->len);
  GtkBitset *selection = gtk_bitset_new_empty ();
  GtkBitsetIter iter;
  guint position;

  for (gtk_bitset_iter_init_first (&iter, selected, &position); gtk_bitset_iter_is_valid (&iter);
       gtk_bitset_iter_next (&iter, &position))
    {
      const WfLine *line = wf_outline_get_line (old, position);
      const int kernel = wf_evaluation_find_kernel (
          evaluation, wf_report_get_kernel (old->evaluation->report, line->kernels[0]));

      if (kernel != WF_UNKNOWN && line->kind != WF_LINE_LAUNCH)
        kinds[line->kind == WF_LINE_GROUP ? evaluation->summaries[kernel].family : (guint)kernel]
            |= 1 << line->kind;
    }
  for (guint i = 0; i < new->lines->len; i++)
    {
      const WfLine *line = wf_outline_get_line (new, i);
      const guint kernel = line->kernels[0];

      if (kinds[line->kind == WF_LINE_GROUP ? evaluation->summaries[kernel].family : kernel]
          & 1 << line->kind)
        gtk_bitset_add (selection, i);
    }
  return selection;
}

static void
rearrange (WfListing *self)
{
  g_autoptr (WfOutline) old = self->outline;
  g_autoptr (GtkBitset) selected = self->selection;
  WfEvaluation *evaluation = wf_document_get_evaluation (self->document);

  self->outline = wf_outline_new (evaluation, &self->arrangement);
  self->selection = gtk_bitset_new_empty ();
  self->to_reveal = WF_UNKNOWN;
  g_clear_handle_id (&self->batch_timer, g_source_remove);
  resize (self);
  select_with_current (self, dup_carried_selection (old, selected, self->outline));
  emit_selection_changed (self, selected);
  change_items (self, WF_UNKNOWN);
  g_signal_emit (self, rearranged_signal, 0);
  if (old != NULL && old->evaluation->input.source != evaluation->input.source)
    reveal (self, wf_listing_find_current (self));
}

/* The document notifies its properties in no fixed order, so this checks for itself whether the
 * evaluation is new. */
static void
follow_document (WfListing *self)
{
  if (self->outline->evaluation != wf_document_get_evaluation (self->document))
    rearrange (self);
  else
    {
      if (!self->is_choosing && find_current_in (self, self->selection) == WF_UNKNOWN)
        {
          select_with_current (self, gtk_bitset_new_empty ());
          reveal (self, wf_listing_find_current (self));
        }
      change_items (self, (int)wf_document_get_current (self->document)->index);
    }
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  return gtk_bitset_contains (WF_LISTING (model)->selection, position);
}

static void
show_line (WfListing *self, const WfLine *line)
{
  self->is_choosing = TRUE;
  if (line->kind == WF_LINE_LAUNCH)
    wf_document_show_row (self->document,
                          wf_report_get_kernel (self->outline->evaluation->report, line->kernels[0])
                              ->rows[line->launch]);
  else
    wf_document_show_kernel (self->document, line->kernels[0]);
  self->is_choosing = FALSE;
}

static gboolean
set_selection (GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  WfListing *self = WF_LISTING (model);
  g_autoptr (GtkBitset) added = gtk_bitset_copy (selected);
  GtkBitset *selection = gtk_bitset_copy (self->selection);

  gtk_bitset_intersect (added, mask);
  gtk_bitset_subtract (selection, mask);
  gtk_bitset_union (selection, added);
  gtk_bitset_remove_range_closed (selection, self->outline->lines->len, G_MAXUINT);
  take_selection (self, selection);
  if (!gtk_bitset_is_empty (selection) && find_current_in (self, selection) == WF_UNKNOWN)
    show_line (self, wf_outline_get_line (self->outline, gtk_bitset_get_minimum (selection)));
  return TRUE;
}

static void
init_list_model (GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

static void
init_selection_model (GtkSelectionModelInterface *interface)
{
  interface->is_selected = is_selected;
  interface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WfListing, wf_listing, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, init_list_model)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL,
                                                          init_selection_model))

static void
wf_listing_finalize (GObject *object)
{
  WfListing *self = WF_LISTING (object);

  g_clear_handle_id (&self->batch_timer, g_source_remove);
  wf_outline_free (self->outline);
  g_object_unref (self->document);
  g_hash_table_unref (self->arrangement.toggled);
  g_free (self->query);
  g_hash_table_unref (self->items);
  gtk_bitset_unref (self->selection);
  G_OBJECT_CLASS (wf_listing_parent_class)->finalize (object);
}

static void
wf_listing_class_init (WfListingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_listing_finalize;
  rearranged_signal = g_signal_new ("rearranged", WF_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                    NULL, G_TYPE_NONE, 0);
  reveal_signal = g_signal_new ("reveal", WF_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
wf_listing_init (WfListing *self)
{
  self->items = g_hash_table_new (NULL, NULL);
  self->selection = gtk_bitset_new_empty ();
}

WfListing *
wf_listing_new (WfDocument *document, gboolean is_tree)
{
  WfListing *self = g_object_new (WF_TYPE_LISTING, NULL);

  self->document = g_object_ref (document);
  self->arrangement
      = (WfArrangement){ "",      WF_BY_TROUBLE,
                         FALSE,   is_tree,
                         is_tree, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  g_signal_connect_object (document, "notify::row", G_CALLBACK (follow_document), self,
                           G_CONNECT_SWAPPED);
  rearrange (self);
  return self;
}

WfDocument *
wf_listing_get_document (const WfListing *self)
{
  return self->document;
}

const WfArrangement *
wf_listing_get_arrangement (const WfListing *self)
{
  return &self->arrangement;
}

const WfOutline *
wf_listing_get_outline (const WfListing *self)
{
  return self->outline;
}

void
wf_listing_search (WfListing *self, const char *query)
{
  if ((*query == '\0') != (*self->arrangement.query == '\0'))
    g_hash_table_remove_all (self->arrangement.toggled);
  g_free (self->query);
  self->arrangement.query = self->query = g_strdup (query);
  rearrange (self);
  reveal (self, *query == '\0' ? wf_listing_find_current (self) : 0);
}

void
wf_listing_sort (WfListing *self, WfColumn order, gboolean is_reversed)
{
  self->arrangement.order = order;
  self->arrangement.is_reversed = is_reversed;
  rearrange (self);
  reveal (self, 0);
}

void
wf_listing_set_groups (WfListing *self, gboolean groups)
{
  self->arrangement.groups = groups;
  rearrange (self);
  reveal (self, wf_listing_find_current (self));
}

void
wf_listing_set_open (WfListing *self, guint position, gboolean is_open)
{
  const WfLine *line = wf_outline_get_line (self->outline, position);
  g_autofree char *key = wf_outline_dup_key (self->outline, line);

  if (!line->can_open || line->is_open == is_open)
    return;
  if (!g_hash_table_remove (self->arrangement.toggled, key))
    g_hash_table_add (self->arrangement.toggled, g_steal_pointer (&key));
  rearrange (self);
}

void
wf_listing_choose (WfListing *self, guint position)
{
  g_autoptr (GtkBitset) line = gtk_bitset_new_range (position, 1);
  g_autoptr (GtkBitset) all = gtk_bitset_new_range (0, self->outline->lines->len);

  if (position >= self->outline->lines->len)
    return;
  set_selection (GTK_SELECTION_MODEL (self), line, all);
  reveal (self, (int)position);
}

void
wf_listing_step (WfListing *self, int offset)
{
  const int position = wf_listing_find_current (self);

  wf_listing_choose (self, position != WF_UNKNOWN ? MAX (position + offset, 0) : 0);
}

int
wf_listing_find_current (const WfListing *self)
{
  return find_current_in (self, self->selection);
}

GtkBitset *
wf_listing_dup_kernels (const WfListing *self)
{
  GtkBitset *kernels = gtk_bitset_new_empty ();

  for (guint i = 0; i < self->outline->lines->len; i++)
    {
      const WfLine *line = wf_outline_get_line (self->outline, i);

      for (guint j = 0; gtk_bitset_contains (self->selection, i) && j < line->n_kernels; j++)
        gtk_bitset_add (kernels, line->kernels[j]);
    }
  if (gtk_bitset_is_empty (kernels))
    gtk_bitset_add (kernels, wf_document_get_current (self->document)->index);
  return kernels;
}
