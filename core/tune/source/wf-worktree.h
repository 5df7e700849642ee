#pragma once

#include "project/tree/wf-tree.h"
#include "toolchain/wf-compile-pool.h"

/* How the user's project is built. */
typedef struct
{
  WfTree *tree;
  char *command; /* For the shell. */
  char *folder;  /* The real path of the user's folder in which it and the program start. */

  /* The prefix of the copy that is never edited. Edits name the files there, and no others. All
   * prefixes have one length, so that an edit's offset holds in every copy. */
  char *original_prefix;
  GHashTable *lone_files; /* Its files that are compiled by themselves, and that none includes. */
} WfBuildSetup;

/* A copy of the project, in which it is built and run. */
typedef struct
{
  const WfBuildSetup *setup;
  char *prefix;
  GPtrArray *edits; /* Those that its files have. */
  gboolean is_copied, is_built;
  GString *log; /* What its last build printed. */
} WfWorktree;

/* Copy number 0 is the original, and must be built before any other. Nothing is copied yet. */
WfWorktree *wf_worktree_new (const WfBuildSetup *setup, guint number);
void wf_worktree_free (WfWorktree *self);

gboolean wf_worktree_is_original (const WfWorktree *self);

/* Gives a worktree the `edits` in place of its own, and builds it in a pool. */
typedef struct
{
  WfCompileJob job; /* Private. */
  WfWorktree *worktree;
  GPtrArray *edits;
  gint64 end_us;                /* A build that runs past this fails. */
  const char *const *variables; /* More NAME=VALUE items, or NULL. */

  /* These are set as it starts. The result has an error if the build failed. */
  WfCompilePool *pool;
  const WfCompilation *result;
} WfWorktreeBuild;

/* It must outlive @pool. */
void wf_worktree_build_start (WfWorktreeBuild *self, WfCompilePool *pool);

/* Returns FALSE if @end_us comes first, or @progress is cancelled. */
gboolean wf_worktree_build_wait (const WfWorktreeBuild *self, gint64 end_us, WfProgress *progress);

/* The user's program, the folder in which it starts, and those of our variables that name the
 * project, all as they are in this copy. */
GStrv wf_worktree_dup_command (const WfWorktree *self, const char *const *command);
char *wf_worktree_dup_folder (const WfWorktree *self);
GStrv wf_worktree_dup_environment (const WfWorktree *self);

/* The path of the program that @command starts in @folder, or NULL. */
char *wf_command_dup_program (const char *const *command, const char *folder);
