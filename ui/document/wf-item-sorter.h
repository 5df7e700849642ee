#pragma once

#include "document/wf-item.h"

#include <gtk/gtk.h>

/* Sorts WfItems by their real figures, so that a row stays where it is while a slider moves.
 * @key is "trouble", "name", "occupancy", "registers" or "input". Ties keep their input order. */
GtkSorter *wf_item_sorter_new (const char *key);
