#include "tune/source/wf-project-copy.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "base/wf-output.h"
#include "project/tree/wf-command-log.h"
#include "project/wf-command-log-format.h"
#include "project/wf-database.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_WORKTREES 16
#define MAX_LOG_LINES 20

/* The copies take at most the free space divided by this. The rest is for what they build, and for
 * captures. */
#define DISK_DIVISOR 3

void
wf_project_copy_free (WfProjectCopy *self)
{
  wf_patch_plan_clear (&self->plan);
  g_free ((char *)self->options.cache_folder);
  g_clear_pointer (&self->original, wf_worktree_free);
  g_clear_pointer (&self->setup.tree, wf_tree_free);
  g_clear_pointer (&self->setup.lone_files, g_hash_table_unref);
  g_free (self->setup.command);
  g_free (self->setup.folder);
  g_free (self->setup.original_prefix);
  g_free (self->folder);
  g_clear_pointer (&self->scratch, wf_scratch_free);
  g_free (self);
}

/* The shell would make paths into the user's own tree of these. */
static char *
dup_with_home (const char *command)
{
  g_autoptr (GRegex) home
      = g_regex_new ("(?:(?<![^\\s=:])~|\\$HOME|\\$\\{HOME\\})(?=/)", G_REGEX_RAW, 0, NULL);

  return g_regex_replace_literal (home, command, -1, 0, g_get_home_dir (), 0, NULL);
}

/* It also fills in the rest of the setup. */
static WfTree *
new_tree (WfProjectCopy *self, const WfTuneJob *job, const WfTraceRequest *request, GError **error)
{
  g_autofree char *given = wf_path_dup_expanded (request->directory), *here = g_get_current_dir ();
  g_autofree char *folder = g_canonicalize_filename (given != NULL ? given : ".", here);
  g_autoptr (GString) commands = NULL;

  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    {
      wf_refuse (error, "there is no folder %s", folder);
      return NULL;
    }
  self->setup = (WfBuildSetup){ NULL, dup_with_home (job->tuner.options->build_command),
                                wf_output_dup_real_path (folder),
                                g_build_filename (self->folder, "00", NULL),
                                g_hash_table_new (g_str_hash, g_str_equal) };
  commands = g_string_new (self->setup.command);
  for (const char *const *word = request->command; *word != NULL; word++)
    {
      g_autofree char *quoted = g_shell_quote (*word);

      g_string_append (g_string_append_c (commands, ' '), quoted);
    }
  return wf_tree_new (folder, commands->str,
                      wf_folder_get_free_bytes (self->folder) / DISK_DIVISOR / 2,
                      job->tuner.progress, error);
}

static double
get_children_us (void)
{
  struct rusage usage;

  getrusage (RUSAGE_CHILDREN, &usage);
  return 1e6 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)
         + (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* A build that keeps all processors busy by itself gains nothing from a second beside it. */
static void
count_worktrees (WfProjectCopy *self, double processor_us)
{
  const double busy = fmax (processor_us / (double)MAX (self->build_us, 1), 1);
  const double room = (double)wf_folder_get_free_bytes (self->folder) / DISK_DIVISOR
                      / (double)(self->setup.tree->n_bytes + 1);

  self->n_worktrees
      = (guint)CLAMP (fmin (ceil (g_get_num_processors () / busy), room), 1, MAX_WORKTREES);
}

static gboolean
explain_failure (const WfWorktree *worktree, const GError *cause, GError **error)
{
  g_autofree char *text = g_utf8_make_valid (worktree->log->str, -1);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  g_autoptr (GString) message = g_string_new (cause->message);

  if (lines[0] != NULL)
    g_string_append (message,
                     " in a copy of the project. If it needs files from a folder above this one, "
                     "start there. Its output ends:");
  for (guint i = MAX (g_strv_length (lines), MAX_LOG_LINES) - MAX_LOG_LINES; lines[i] != NULL; i++)
    {
      g_autofree char *line = wf_text_dup_line (lines[i], G_MAXINT);

      g_string_append_printf (message, "\n  %s", line);
    }
  g_set_error_literal (error, cause->domain, cause->code, message->str);
  return FALSE;
}

/* A compiler cache would hide nvcc's commands. The link is there because LD_PRELOAD cannot hold a
 * path with a space. */
static gboolean
build (WfProjectCopy *self, const char *library, const char *log, gint64 end_us,
       WfProgress *progress, GError **error)
{
  const gint64 start_us = g_get_monotonic_time ();
  const double children_us = get_children_us ();
  g_autofree char *link = g_build_filename (self->folder, "libwarpfit-inject.so", NULL);
  g_autofree char *preload = g_strjoin (":", link, g_getenv ("LD_PRELOAD"), NULL);
  g_auto (GStrv) variables = g_environ_setenv (NULL, "LD_PRELOAD", preload, TRUE);
  WfWorktreeBuild first = { .worktree = self->original, self->original->edits, end_us };
  g_autoptr (WfCompilePool) pool = wf_compile_pool_new (0, progress);

  if (symlink (library, link) != 0 || g_mkdir (log, 0700) != 0)
    return wf_refuse (error, "cannot write to %s", self->folder);
  variables = g_environ_setenv (variables, WF_COMMAND_LOG_VARIABLE, log, TRUE);
  variables = g_environ_setenv (variables, "CCACHE_DISABLE", "1", TRUE);
  first.variables = (const char *const *)variables;
  wf_worktree_build_start (&first, pool);
  if (!wf_worktree_build_wait (&first, G_MAXINT64, progress))
    return wf_progress_check (progress, error);
  wf_progress_report (progress, "", 1, 1);
  self->build_us = g_get_monotonic_time () - start_us;
  count_worktrees (self, get_children_us () - children_us);
  return first.result->error == NULL
         || explain_failure (self->original, first.result->error, error);
}

static char *
dup_database_path (const WfProjectCopy *self)
{
  return g_build_filename (self->folder, WF_DATABASE_NAME, NULL);
}

gboolean
wf_project_copy_read (WfProjectCopy *self, const WfArch *arch, GError **error)
{
  g_autofree char *database = dup_database_path (self);
  g_autoptr (WfLaunchList) list = wf_launch_list_new ();
  g_autoptr (GPtrArray) units = NULL;

  self->options.target = arch;
  units
      = wf_database_read (database,
                          &(WfDatabaseOptions){ wf_read_options_get_code (&self->options),
                                                .is_trusted = TRUE, .shows_absolute_paths = TRUE },
                          list, error);
  if (units == NULL)
    return FALSE;
  WF_FOREACH_PTR (WfTranslationUnit, unit, units)
    wf_launch_list_add_unit (list, unit);
  if (units->len == 0)
    return wf_refuse (error, "the build compiled no CUDA file with nvcc");
  if (!wf_patch_plan_read (&self->plan, list, &self->options, error))
    return FALSE;
  self->plan.prefix = self->setup.original_prefix;
  self->plan.folder = self->setup.folder;
  WF_FOREACH_PTR (const WfTranslationUnit, unit, units)
    if (wf_patch_plan_count_readers (&self->plan, unit->path) == 1)
      g_hash_table_add (self->setup.lone_files, unit->path);
  return TRUE;
}

static gint64
get_change_time (const char *path)
{
  struct stat status;

  return path != NULL && stat (path, &status) == 0
             ? (gint64)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec
             : 0;
}

/* No variant may be built if that would replace a program of the user's. */
static gboolean
build_and_check (WfProjectCopy *self, const WfTuneJob *job, const WfTraceRequest *request,
                 gint64 end_us, GError **error)
{
  g_autofree char *library = job->dup_library (error),
                  *log = g_build_filename (self->folder, "commands", NULL);
  g_autofree char *program = wf_command_dup_program (request->command, self->setup.folder);
  g_autofree char *database = dup_database_path (self);
  const gint64 changed = get_change_time (program);

  if (library == NULL || !build (self, library, log, end_us, job->tuner.progress, error))
    return FALSE;
  if (get_change_time (program) != changed)
    return wf_refuse_outside_output (program, error);
  return wf_command_log_save_database (log, self->setup.original_prefix, database, error);
}

WfProjectCopy *
wf_project_copy_new (const WfTuneJob *job, const WfRecording *recording, gint64 end_us,
                     GError **error)
{
  g_autoptr (WfProjectCopy) self = g_new0 (WfProjectCopy, 1);
  g_autofree char *path = NULL;

  self->scratch = wf_scratch_new (job->tuner.progress, error);
  if (self->scratch == NULL)
    return NULL;
  path = wf_scratch_dup_path (self->scratch, NULL);
  self->folder = wf_output_dup_real_path (path);
  self->options = (WfReadOptions){ recording->catalog, .progress = job->tuner.progress,
                                   .reads_all_code = TRUE, .shows_absolute_paths = TRUE,
                                   .cache_folder = g_build_filename (self->folder, "cache", NULL) };
  self->setup.tree = new_tree (self, job, recording->trace->request, error);
  if (self->setup.tree == NULL)
    return NULL;
  self->original = wf_worktree_new (&self->setup, 0);
  return build_and_check (self, job, recording->trace->request, end_us, error)
             ? g_steal_pointer (&self)
             : NULL;
}
