#pragma once

#include "hardware/wf-arch.h"

/* Adds the rows of a CSV table to @archs (of WfArch, kept in order of capability). A row whose
 * capability is there already replaces it, keeping the columns that the table leaves out. */
gboolean wf_arch_table_read (GArray *archs, const char *text, gsize length, GError **error);

/* The table's columns, for writing it. */
int wf_arch_table_get_n_columns (void);
const char *wf_arch_table_get_title (int column);
char *wf_arch_table_dup_cell (const WfArch *arch, int column);

/* The cell as a list, or NULL if its column holds no lists. */
const WfNumbers *wf_arch_table_get_numbers (const WfArch *arch, int column);

/* The header line and one row, ready for --arch-file. */
char *wf_arch_table_dup_csv (const WfArch *arch);

/* Sets `cc`, and the `name` and `version` strings that follow from it. */
void wf_arch_set_cc (WfArch *arch, int cc);
