#pragma once

#include "document/wf-document.h"
#include "document/wf-outline.h"

#include <gtk/gtk.h>

/* The outline of a document as a GtkSelectionModel, whose selection goes with the current kernel.
 *
 * Its items are WfLineItems. It emits "rearranged" when any line may have changed, and "reveal"
 * with the position (guint) of a line that should be scrolled to. */
#define WF_TYPE_LISTING (wf_listing_get_type ())
G_DECLARE_FINAL_TYPE (WfListing, wf_listing, WF, LISTING, GObject)

/* The line at one position of a listing. Sorting and searching change what an item shows, and never
 * move it, so a view has no rows to replace. It emits "changed" then, and "revealed" after its
 * view was asked to scroll to it. */
#define WF_TYPE_LINE_ITEM (wf_line_item_get_type ())
G_DECLARE_FINAL_TYPE (WfLineItem, wf_line_item, WF, LINE_ITEM, GObject)

struct _WfLineItem
{
  GObject parent_instance;
  WfListing *listing;
  guint position;
};

/* With @is_tree, the instances of a template are grouped, and a kernel can be expanded to show its
 * launches. */
WfListing *wf_listing_new (WfDocument *document, gboolean is_tree);

WfDocument *wf_listing_get_document (const WfListing *self);
const WfArrangement *wf_listing_get_arrangement (const WfListing *self);
const WfOutline *wf_listing_get_outline (const WfListing *self);

void wf_listing_search (WfListing *self, const char *query);
void wf_listing_sort (WfListing *self, WfColumn order, gboolean is_reversed);
void wf_listing_set_groups (WfListing *self, gboolean groups);

/* Expands or collapses a line. It does nothing if the line has no children. */
void wf_listing_set_open (WfListing *self, guint position, gboolean is_open);

/* Selects that line alone, and reveals it. */
void wf_listing_choose (WfListing *self, guint position);

/* Selects the line that is @offset lines from the current kernel's, or the first line if the
 * current kernel is not listed. */
void wf_listing_step (WfListing *self, int offset);

/* The selected line that has the current kernel, or WF_UNKNOWN. */
int wf_listing_find_current (const WfListing *self);

/* The indices of the selected kernels, or of the current kernel if no line is selected. */
GtkBitset *wf_listing_dup_kernels (const WfListing *self);
