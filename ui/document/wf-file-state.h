#pragma once

#include "base/wf-progress.h"

/* The state of some inputs on the disk, at one moment. */
typedef struct
{
  char *stamp;      /* A checksum that changes when any of the files does. */
  gint64 newest_us; /* When the last of them was written, as g_get_real_time() counts. */
  GStrv watched;    /* The paths to monitor: the files, their folders and their links' targets. */
} WfFileState;

/* Looks at the files and folders at @paths, and at the other files that were @read with them, such
 * as headers. It may be slow, and any thread may call it. @read may be NULL. */
WfFileState *wf_file_state_new (const char *const *paths, const char *const *read,
                                const WfProgress *progress);
void wf_file_state_free (WfFileState *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfFileState, wf_file_state_free)
