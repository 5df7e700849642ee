#pragma once

#include "document/wf-listing.h"

/* How a view of a WfListing makes and fills the widget for a line. A list has only column 0. */
typedef struct
{
  GtkWidget *(*make) (int column);
  void (*fill) (GtkWidget *widget, int column, const WfDocument *document, const WfOutline *outline,
                const WfLine *line);
} WfLineView;

/* A factory whose widgets follow their WfLineItems. */
GtkListItemFactory *wf_line_factory_new (const WfLineView *view, int column);

/* The position of the line that a @widget from such a factory shows. */
guint wf_line_factory_get_position (GtkWidget *widget);
