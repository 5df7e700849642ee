#pragma once

#include "document/wf-column.h"

#include <gtk/gtk.h>

/* Appends a hidden column to @table, whose model is to be a WfListing. The table owns it. */
GtkColumnViewColumn *wf_table_append_column (GtkColumnView *table, WfColumn index);
