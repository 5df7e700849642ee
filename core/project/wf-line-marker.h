#pragma once

#include <glib.h>

/* Follows the markers in preprocessed text, such as `# 12 "tiled.cu"`. */
typedef struct
{
  char *file;
  int line; /* Of the line that comes next. */
  gboolean is_system;
} WfLineMarker;

/* Takes in the line at @text if it is a marker, and returns whether it was. */
gboolean wf_line_marker_read (WfLineMarker *self, const char *text);

void wf_line_marker_clear (WfLineMarker *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfLineMarker, wf_line_marker_clear)
