#include "project/tree/wf-tree-copy.h"

#include "base/wf-arrays.h"
#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "base/wf-output.h"
#include "toolchain/wf-scratch.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define MAX_TEXT_BYTES (64 * WF_MIB)

typedef struct
{
  const WfTree *tree;
  const char *from, *to;
  GRegex *paths; /* Matches the prefix of each path that moves. */
  const WfProgress *progress;
} Copier;

static GRegex *
new_prefix_regex (const char *prefix)
{
  g_autofree char *escaped = g_regex_escape_string (prefix, -1);
  g_autofree char *pattern = g_strconcat (escaped, "/", NULL);

  return g_regex_new (pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static char *
dup_moved (const GRegex *paths, const char *text, const char *prefix)
{
  g_autofree char *start = g_strconcat (prefix, "/", NULL);

  return g_regex_replace_literal (paths, text, -1, 0, start, 0, NULL);
}

char *
wf_tree_dup_moved (const WfTree *tree, const char *text, const char *prefix)
{
  return dup_moved (tree->paths, text, prefix);
}

char *
wf_text_dup_unmoved (const char *text, const char *prefix)
{
  GString *out = g_string_new (text);

  if (*prefix != '\0')
    g_string_replace (out, prefix, "", 0);
  return g_string_free (out, FALSE);
}

static gboolean
copy_bytes (int from_fd, int to_fd)
{
  gssize length;

  do
    length = sendfile (to_fd, from_fd, NULL, G_MAXINT / 2);
  while (length > 0 || (length < 0 && errno == EINTR));
  return length == 0;
}

static gboolean
is_linked (int fd)
{
  Elf64_Ehdr header;

  return pread (fd, &header, sizeof header, 0) == sizeof header
         && memcmp (header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type != ET_REL;
}

/* A program or a library may look for other libraries by their old paths. It is made to look old,
 * so that the build links it again. */
static gboolean
copy_content (const Copier *self, const char *from, int from_fd, int to_fd, struct stat *status)
{
  g_autofree char *bytes = NULL, *moved = NULL;
  gsize length;

  if (is_linked (from_fd))
    status->st_mtim = (struct timespec){ 1 };
  else if ((guint64)status->st_size <= MAX_TEXT_BYTES
           && g_file_get_contents (from, &bytes, &length, NULL) && strlen (bytes) == length)
    moved = dup_moved (self->paths, bytes, self->to);
  if (moved == NULL)
    return copy_bytes (from_fd, to_fd);
  errno = ENOSPC;
  return write (to_fd, moved, strlen (moved)) == (gssize)strlen (moved);
}

/* A file that cannot be read is left out, since no build can use it. */
static gboolean
copy_file (const Copier *self, const char *from, const char *to, struct stat *status)
{
  const int from_fd = open (from, O_RDONLY | O_CLOEXEC);
  const int to_fd = from_fd >= 0 ? open (to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                         (status->st_mode & 0777) | 0600)
                                 : -1;
  const gboolean is_copied
      = to_fd >= 0 && copy_content (self, from, from_fd, to_fd, status)
        && futimens (to_fd, (struct timespec[]){ status->st_atim, status->st_mtim }) == 0;

  if (to_fd >= 0)
    close (to_fd);
  if (from_fd >= 0)
    close (from_fd);
  return is_copied || from_fd < 0;
}

static gboolean
copy_link (const Copier *self, const char *from, const char *to)
{
  g_autofree char *real = wf_output_dup_real_path (from);
  g_autofree char *own = wf_text_dup_unmoved (real, self->from);
  g_autofree char *target = g_strconcat (
      wf_tree_contains (self->tree, own) && !wf_tree_shares (own) ? self->to : "", own, NULL);

  return symlink (target, to) == 0;
}

static gboolean
fail (const char *path, GError **error)
{
  g_autoptr (GError) cause = g_error_new (G_FILE_ERROR, g_file_error_from_errno (errno), "%s: %s",
                                          path, g_strerror (errno));

  wf_scratch_explain (cause, error);
  return FALSE;
}

static gboolean
copy_entry (const Copier *self, const char *path, GError **error)
{
  g_autofree char *from = g_strconcat (self->from, path, NULL),
                  *to = g_strconcat (self->to, path, NULL);
  g_autoptr (GDir) folder = NULL;
  struct stat status;

  if (lstat (from, &status) != 0)
    return TRUE;
  if (S_ISLNK (status.st_mode) || wf_tree_shares (path))
    return copy_link (self, from, to) || fail (to, error);
  if (!S_ISDIR (status.st_mode))
    return !S_ISREG (status.st_mode) || copy_file (self, from, to, &status) || fail (to, error);
  if (g_mkdir_with_parents (to, 0700) != 0)
    return fail (to, error);
  folder = g_dir_open (from, 0, NULL);
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      if (!wf_progress_check (self->progress, error)
          || (!wf_tree_skips (name) && !copy_entry (self, child, error)))
        return FALSE;
    }
  return TRUE;
}

static char *
dup_with_folders (const char *prefix, const char *path)
{
  char *whole = g_strconcat (prefix, path, NULL);
  g_autofree char *folder = g_path_get_dirname (whole);

  g_mkdir_with_parents (folder, 0700);
  return whole;
}

gboolean
wf_tree_copy (const WfTree *tree, const char *from, const char *to, const WfProgress *progress,
              GError **error)
{
  g_autoptr (GRegex) paths = *from != '\0' ? new_prefix_regex (from) : g_regex_ref (tree->paths);
  const Copier self = { tree, from, to, paths, progress };
  GHashTableIter each;
  gpointer alias, real;

  WF_FOREACH_PTR (const char, root, tree->roots)
    {
      g_free (dup_with_folders (to, root));
      if (!copy_entry (&self, root, error))
        return FALSE;
    }
  for (g_hash_table_iter_init (&each, tree->aliases);
       g_hash_table_iter_next (&each, &alias, &real);)
    {
      g_autofree char *link = dup_with_folders (to, alias), *target = g_strconcat (to, real, NULL);

      if (symlink (target, link) != 0 && errno != EEXIST)
        return fail (link, error);
    }
  return TRUE;
}
