#pragma once

#include "document/wf-item.h"

#include <gtk/gtk.h>

/* Sorting and searching WfItems. Both go by the real figures, so that a row stays where it is while
 * a slider moves. */

/* @key is "trouble", "name", "occupancy", "registers" or "input". Ties keep their input order. */
GtkSorter *wf_item_sorter_new (const char *key);

/* Passes the items whose name or architecture has every word of @query, in any case. It remembers
 * what it found, so it must be set anew for the items of another report. */
void wf_item_filter_set_query (GtkCustomFilter *filter, const char *query);
