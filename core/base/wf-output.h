#pragma once

#include "base/wf-progress.h"

/* Text on its way to a file, to standard output or to the caller. Writers append to `text`.
 *
 * A regular file is replaced atomically, so a failure leaves the old one whole. The new one has the
 * old one's mode and owner, and links to it stay links. Anything else is written through: a device,
 * a pipe, or a descriptor that is already open, such as /dev/stdout. */
typedef struct
{
  GString *text;

  /* Private. */
  char *path, *target, *temporary;
  WfProgress *progress;
  int fd, guard_fd, failure;
  gboolean is_private;
} WfOutput;

/* Nothing is opened yet. @path is "-" for standard output; with NULL, `text` keeps everything. */
WfOutput *wf_output_new (const char *path, WfProgress *progress);

/* Unless wf_output_finish() was called, a regular file keeps its old content. */
void wf_output_free (WfOutput *self);

/* Writes `text` out and empties it, if it has grown large. A writer of many records calls this
 * between them, so that they are never all in memory. Returns FALSE once a write has failed or the
 * work was cancelled. */
gboolean wf_output_drain (WfOutput *self);

gboolean wf_output_finish (WfOutput *self, GError **error);

/* Writes @bytes to @path in one call, in the same way as a WfOutput does. */
gboolean wf_output_save (const char *path, const char *bytes, gsize length, WfProgress *progress,
                         GError **error);

/* The same, but only its owner may read the file, whatever the mode of the one that it replaces. */
gboolean wf_output_save_private (const char *path, const char *bytes, gsize length, GError **error);

/* Fails if a WfOutput could not write @path now. The file stays as it is. */
gboolean wf_output_check (const char *path, WfProgress *progress, GError **error);

/* The absolute path that writing to @path would reach, without symbolic links. Neither the file nor
 * its folders need to exist. */
char *wf_output_dup_real_path (const char *path);

/* Whether each output to @path replaces the last, unlike on a device, a pipe or /dev/stdout. @path
 * may be NULL. */
gboolean wf_output_is_file (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfOutput, wf_output_free)
