#pragma once

#include "base/wf-progress.h"

#include <sys/stat.h>

/* An input that can be read at any offset. It is never mapped into memory: a rebuild may cut or
 * overwrite it at any moment, which would kill the process. No error here names the file. */
typedef struct
{
  int fd;            /* -1 if `bytes` holds it all. */
  const char *bytes; /* Otherwise NULL. */
  guint64 length;

  /* Private. */
  char *owned;
  struct stat opened;
} WfFile;

/* Bytes at hand as a file, which borrows them and needs no closing. */
#define WF_FILE_OF(start, n_bytes) ((WfFile){ -1, (n_bytes) > 0 ? (start) : "", n_bytes })

/* Opens a file or, for "-", standard input. A pipe is read to its end at once. */
WfFile *wf_file_open (const char *path, const WfProgress *progress, GError **error);
void wf_file_close (WfFile *self);

/* FALSE if the file does not have those bytes, or no longer. Several threads may call it at once.
 */
gboolean wf_file_read (const WfFile *self, guint64 offset, gsize length, char *out);

/* Fails if the file was written to since it was opened, so that what was read may be a mix. */
gboolean wf_file_check_unchanged (const WfFile *self, GError **error);

/* All of it, up to the limit for text. The result may borrow from @self. */
GBytes *wf_file_read_all (const WfFile *self, GError **error);

/* Opens, reads, checks and closes. */
GBytes *wf_file_load (const char *path, const WfProgress *progress, GError **error);

/* The first 4 KiB, which is enough to tell what kind of file it is. Empty if @path cannot be read,
 * or is not a regular file: a pipe cannot be looked into and then read again. */
GString *wf_file_peek (const char *path);

/* @path, which may be NULL, with the home folder for a leading "~". On a server, no shell has seen
 * it. */
char *wf_path_dup_expanded (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfFile, wf_file_close)
