#include "tune/source/wf-worktree.h"

#include "base/wf-arrays.h"
#include "base/wf-error.h"
#include "base/wf-output.h"
#include "base/wf-process.h"
#include "kernel/tuning/wf-edit.h"
#include "project/tree/wf-tree-copy.h"
#include "toolchain/wf-scratch.h"

#include <string.h>
#include <utime.h>

#define REPORT_US 200000
#define FLAGS_VARIABLE "NVCC_APPEND_FLAGS"

WfWorktree *
wf_worktree_new (const WfBuildSetup *setup, guint number)
{
  g_autofree char *parent = g_path_get_dirname (setup->original_prefix);
  const WfWorktree self = { setup, g_strdup_printf ("%s/%02u", parent, number), wf_patch_new (),
                            .log = g_string_new (NULL) };

  return g_memdup2 (&self, sizeof self);
}

void
wf_worktree_free (WfWorktree *self)
{
  g_free (self->prefix);
  g_ptr_array_unref (self->edits);
  g_string_free (self->log, TRUE);
  g_free (self);
}

char *
wf_command_dup_program (const char *const *command, const char *folder)
{
  return strchr (command[0], '/') != NULL ? g_canonicalize_filename (command[0], folder)
                                          : g_find_program_in_path (command[0]);
}

GStrv
wf_worktree_dup_command (const WfWorktree *self, const char *const *command)
{
  g_autofree char *program = wf_command_dup_program (command, self->setup->folder);
  g_autofree char *real = program != NULL ? wf_output_dup_real_path (program) : NULL;
  g_autoptr (GStrvBuilder) moved = g_strv_builder_new ();

  /* The program may be reached through PATH, or through a link from outside the project. */
  if (program == NULL
      || (!wf_tree_contains (self->setup->tree, program)
          && !wf_tree_contains (self->setup->tree, real)))
    g_strv_builder_add (moved, program != NULL ? program : command[0]);
  else
    {
      g_autofree char *path = g_strconcat (
          self->prefix, wf_tree_contains (self->setup->tree, program) ? program : real, NULL);

      g_strv_builder_add (moved, path);
    }
  for (command++; *command != NULL; command++)
    {
      g_autofree char *word = wf_tree_dup_moved (self->setup->tree, *command, self->prefix);

      g_strv_builder_add (moved, word);
    }
  return g_strv_builder_end (moved);
}

char *
wf_worktree_dup_folder (const WfWorktree *self)
{
  return g_strconcat (self->prefix, self->setup->folder, NULL);
}

GStrv
wf_worktree_dup_environment (const WfWorktree *self)
{
  g_auto (GStrv) items = g_get_environ ();
  g_autofree char *folder = wf_worktree_dup_folder (self);
  g_autoptr (GStrvBuilder) changed = g_strv_builder_new ();

  for (gsize i = 0; items[i] != NULL; i++)
    {
      g_autofree char *moved = wf_tree_dup_moved (self->setup->tree, items[i], self->prefix);

      if (!g_str_equal (moved, items[i]))
        g_strv_builder_add (changed, moved);
    }
  return g_environ_setenv (g_strv_builder_end (changed), "PWD", folder, TRUE);
}

static void
touch_sources (const WfWorktree *self)
{
  WF_FOREACH_PTR (const char, source, self->setup->tree->sources)
    {
      g_autofree char *path = g_strconcat (self->prefix, source, NULL);

      utime (path, NULL);
    }
}

/* Writes the original's @file into this copy, with the @edits. */
static gboolean
write_file (const WfWorktree *self, const char *file, const GPtrArray *edits, GError **error)
{
  const char *original = self->setup->original_prefix;
  g_autofree char *path = g_strconcat (self->prefix, file + strlen (original), NULL), *bytes = NULL;
  g_autoptr (GString) text = NULL;
  gsize length;

  if (!g_file_get_contents (file, &bytes, &length, NULL))
    return wf_refuse (error, "the build has removed %s", file + strlen (original));
  text = g_string_new_len (bytes, (gssize)length);
  wf_patch_apply (edits, file, text);
  g_string_replace (text, original, self->prefix, 0);
  return wf_output_save (path, text->str, text->len, NULL, error);
}

/* A hand-written Makefile often lacks the rules by which a header or a flag rebuilds a file. */
static gboolean
apply (WfWorktree *self, GPtrArray *edits, GError **error)
{
  g_autoptr (GPtrArray) before = g_steal_pointer (&self->edits);
  const GPtrArray *const both[] = { before, edits };
  gboolean rebuilds_all = FALSE;

  self->edits = g_ptr_array_ref (edits);
  for (gsize i = 0; i < G_N_ELEMENTS (both); i++)
    WF_FOREACH_PTR (const WfEdit, edit, both[i])
      {
        if (!write_file (self, edit->file, edits, error))
          return FALSE;
        rebuilds_all |= !self->setup->tree->tracks_headers
                        && !g_hash_table_contains (self->setup->lone_files, edit->file);
      }
  if (rebuilds_all)
    touch_sources (self);
  return TRUE;
}

gboolean
wf_worktree_is_original (const WfWorktree *self)
{
  return g_str_equal (self->prefix, self->setup->original_prefix);
}

/* The original is built anew, so that all its commands are seen. The others start from its results.
 */
static gboolean
copy (WfWorktree *self, WfProgress *progress, GError **error)
{
  if (self->is_copied)
    return TRUE;
  wf_folder_remove (self->prefix);
  self->is_copied = wf_tree_copy (
      self->setup->tree, wf_worktree_is_original (self) ? "" : self->setup->original_prefix,
      self->prefix, progress, error);
  if (wf_worktree_is_original (self))
    touch_sources (self);
  return self->is_copied;
}

typedef struct
{
  WfProcess process;
  gint64 end_us;
} Build;

static gboolean
has_time (WfProcess *process, GPid pid, GString *output)
{
  return g_get_monotonic_time () < ((const Build *)process)->end_us;
}

/* -lineinfo leaves the machine code as it is, and keeps the PTX that an audit needs. The figures of
 * ptxas may show that a variant cannot launch. */
static GStrv
dup_build_environment (const WfWorktree *self, const char *const *variables)
{
  const char *given = g_getenv (FLAGS_VARIABLE);
  g_autofree char *moved
      = wf_tree_dup_moved (self->setup->tree, given != NULL ? given : "", self->prefix);
  g_autofree char *flags = g_strconcat (moved, " -lineinfo",
                                        wf_worktree_is_original (self) ? "" : " -Xptxas -v", NULL);
  g_auto (GStrv) own
      = g_environ_setenv (wf_worktree_dup_environment (self), FLAGS_VARIABLE, flags, TRUE);
  g_autoptr (GStrvBuilder) items = g_strv_builder_new ();

  g_strv_builder_addv (items, (const char **)own);
  if (variables != NULL)
    g_strv_builder_addv (items, (const char **)variables);
  return g_strv_builder_end (items);
}

static gboolean
run_command (WfWorktree *self, const char *const *variables, gint64 end_us, WfProgress *progress,
             GError **error)
{
  g_autofree char *command
      = wf_tree_dup_moved (self->setup->tree, self->setup->command, self->prefix);
  g_autofree char *folder = wf_worktree_dup_folder (self);
  g_auto (GStrv) environment = dup_build_environment (self, variables);
  g_auto (WfProcessOutcome) outcome = { 0 };
  g_autofree char *log = NULL;
  Build build = { { (const char *const[]){ "/bin/sh", "-c", command, NULL },
                    (const char *const *)environment, folder, .errors = WF_ERRORS_MERGED,
                    .on_tick = has_time, .has_own_group = TRUE },
                  end_us };

  if (!wf_process_run (&build.process, progress, &outcome, error))
    return FALSE;
  log = wf_text_dup_unmoved (outcome.results->str, self->prefix);
  g_string_assign (self->log, log);
  return outcome.exit_status == 0
         || wf_refuse (error, "%s",
                       g_get_monotonic_time () >= end_us ? "the budget ran out during the build"
                                                         : "the build failed");
}

static gboolean
run_build (WfCompileJob *job, WfProgress *progress, GError **error)
{
  const WfWorktreeBuild *build = (const WfWorktreeBuild *)job;
  WfWorktree *self = build->worktree;

  g_string_truncate (self->log, 0);
  self->is_built = copy (self, progress, error) && apply (self, build->edits, error)
                   && run_command (self, build->variables, build->end_us, progress, error);
  return self->is_built;
}

void
wf_worktree_build_start (WfWorktreeBuild *self, WfCompilePool *pool)
{
  self->job.run = run_build;
  self->pool = pool;
  self->result = wf_compile_pool_add_job (pool, &self->job);
}

gboolean
wf_worktree_build_wait (const WfWorktreeBuild *self, gint64 end_us, WfProgress *progress)
{
  while (!wf_compile_pool_wait (self->pool, self->result, g_get_monotonic_time () + REPORT_US))
    if (!wf_progress_check (progress, NULL) || g_get_monotonic_time () >= end_us)
      return FALSE;
    else
      wf_progress_report (progress, "Building a copy", 0, 0);
  return TRUE;
}
