#pragma once

#include <glib.h>

/* Follows the markers in preprocessed text, such as `# 12 "tiled.cu"`. */
typedef struct
{
  char *file;
  int line; /* Of the line that comes next. */
} WfLineMarker;

/* Takes in the line at @text if it is a marker, and returns whether it was. */
gboolean wf_line_marker_read (WfLineMarker *self, const char *text);

/* The canonical path of its file. A relative one starts in @folder, or if that is NULL, here. */
char *wf_line_marker_dup_path (const WfLineMarker *self, const char *folder);

void wf_line_marker_clear (WfLineMarker *self);
