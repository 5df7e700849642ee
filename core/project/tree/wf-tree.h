#pragma once

#include "base/wf-progress.h"

/* The files and folders that a build needs: the folder in which it starts, and all that its
 * commands, build files, sources and links name outside that. A copy has each of them at its
 * absolute path under a prefix, and no link back, so nothing that is built there can reach the
 * originals. */
typedef struct
{
  GPtrArray *roots;    /* Their real paths. None is under another. */
  GHashTable *aliases; /* The real path of each other spelling of one. */
  GRegex *paths;       /* Matches the first slash of each absolute path into a root or an alias. */
  guint64 n_bytes, n_files;
  gboolean tracks_headers; /* CMake or meson wrote its rules, so it sees an edited header. */
  GPtrArray *sources;      /* The files that a compiler may be given. */
  GPtrArray *build_files;  /* Makefiles and CMake's scripts, other than generated ones. */
} WfTree;

/* @command is the shell's command that builds in @folder. It fails if the tree has too many files,
 * or more than @max_bytes. */
WfTree *wf_tree_new (const char *folder, const char *command, guint64 max_bytes,
                     const WfProgress *progress, GError **error);
void wf_tree_free (WfTree *self);

gboolean wf_tree_contains (const WfTree *self, const char *path);

/* Whether the entry @name is left out of every tree: it is one of Warpfit's temporary folders. */
gboolean wf_tree_skips (const char *name);

/* Whether a copy may link to the folder @path. Git only ever adds to its store of objects. */
static inline gboolean
wf_tree_shares (const char *path)
{
  return g_str_has_suffix (path, "/.git/objects");
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfTree, wf_tree_free)
