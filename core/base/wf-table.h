#pragma once

#include <glib.h>

/* A table for people: aligned for a terminal, or as Markdown. Cells always stay plain text. */
typedef struct WfTable WfTable;

/* Takes the column titles, up to a NULL. One that starts with ">" is aligned to the right. */
WfTable *wf_table_new (const char *first_title, ...) G_GNUC_NULL_TERMINATED;
void wf_table_free (WfTable *self);
void wf_table_add_column (WfTable *self, const char *title);

/* Each adds the next cell, row after row. NULL and WF_UNKNOWN show as a dash. */
void wf_table_add (WfTable *self, const char *text);
void wf_table_add_count (WfTable *self, gint64 count);
void wf_table_add_printf (WfTable *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Both leave out a column whose cells are all empty. */
void wf_table_append_text (const WfTable *self, GString *out);
void wf_table_append_markdown (const WfTable *self, GString *out);

/* Appends @text so that Markdown shows it as it is. */
void wf_markdown_append_text (GString *out, const char *text);

/* Appends @text as lines of at most 100 columns, the first after @lead and the rest under it. */
void wf_paragraph_append (GString *out, const char *lead, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfTable, wf_table_free)
