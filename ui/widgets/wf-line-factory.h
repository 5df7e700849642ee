#pragma once

#include "document/wf-listing.h"

/* What a view of a WfListing does for each line. @detail tells a table's columns apart. */
typedef struct
{
  GtkWidget *(*make) (int detail);
  void (*fill) (GtkWidget *widget, int detail, const WfDocument *document, const WfOutline *outline,
                const WfLine *line);
} WfLineView;

/* A factory that keeps its widgets in step with @listing. With @leads, it also scrolls its view and
 * moves the focus when the listing reveals a line; one factory of each view should. */
GtkListItemFactory *wf_line_factory_new (WfListing *listing, const WfLineView *view, int detail,
                                         gboolean leads);

/* The position of the line that a @widget from such a factory shows. */
guint wf_line_factory_get_position (GtkWidget *widget);
