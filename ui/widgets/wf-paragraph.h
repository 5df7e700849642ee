#pragma once

#include <gtk/gtk.h>

/* Wrapped text that changes with each step of a slider. A label would be laid out at five widths
 * before it is drawn, and this only at the one that it gets. */
#define WF_TYPE_PARAGRAPH (wf_paragraph_get_type ())
G_DECLARE_FINAL_TYPE (WfParagraph, wf_paragraph, WF, PARAGRAPH, GtkWidget)

void wf_paragraph_set_text (WfParagraph *self, const char *text);
