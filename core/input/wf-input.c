#include "input/wf-input.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "input/binary/wf-triton.h"
#include "input/binary/wf-warp-cache.h"
#include "input/project/wf-project-input.h"
#include "input/wf-content.h"
#include "input/wf-directory.h"
#include "input/wf-ptx-file.h"
#include "input/wf-source-file.h"
#include "input/wf-unsupported.h"
#include "project/wf-database.h"

static gboolean
read_file (WfReader *reader, const char *path, gboolean is_found, GError **error)
{
  g_autoptr (WfFile) file = wf_file_open (path, reader->options->progress, error);
  g_autofree char *json_path = wf_triton_dup_json_path (path);
  const guint n_kernels = wf_reader_count (reader);
  g_autoptr (GError) cause = NULL;
  gboolean has_launch;
  WfLaunch launch;

  if (file == NULL)
    return FALSE;
  if (!wf_triton_read_launch (path, &launch, &has_launch, &cause))
    wf_reader_miss (reader, 0, "the JSON file beside it gives no launch: %s", cause->message);
  if (!wf_content_read (reader, file, (WfBinaryHints){ has_launch ? &launch : NULL, is_found },
                        error))
    return FALSE;

  wf_warp_cache_complete (reader, path, n_kernels);
  if (!is_found || wf_reader_count (reader) > n_kernels)
    wf_launch_list_add_path (reader->list, path);
  if (has_launch)
    wf_launch_list_add_path (reader->list, json_path);
  return TRUE;
}

static gboolean
assemble_ptx (WfReader *reader, const char *path, GError **error)
{
  g_autoptr (WfLaunchList) list
      = wf_source_file_read_ptx (path, NULL, reader->options, NULL, error);

  if (list == NULL)
    return FALSE;
  WF_FOREACH_LAUNCH (launch, list)
    wf_reader_add (reader, launch, WF_ORIGIN_CODE);
  for (guint i = 0; i < wf_launch_list_get_n_warnings (list); i++)
    {
      const WfWarning *warning = wf_launch_list_get_warning (list, i);

      wf_reader_advise (reader, warning->kind, 0, warning->remedy, "%s", warning->text);
    }
  wf_launch_list_add_unit (reader->list, wf_launch_list_get_units (list)->pdata[0]);
  wf_launch_list_add_path (reader->list, path);
  if (wf_launch_list_get_length (list) == 0)
    wf_reader_explain (reader, WF_WARNING_PLAIN, WF_REMEDY_NONE, WF_NO_KERNEL_IN_SOURCE);
  return TRUE;
}

static gboolean
read_ptx (WfReader *reader, const char *path, GError **error)
{
  const guint n_kernels = wf_reader_count (reader);

  if (!(wf_compiler_lacks_ptxas_for (path) ? wf_ptx_file_read : assemble_ptx) (reader, path, error))
    return FALSE;
  wf_warp_cache_complete (reader, path, n_kernels);
  return TRUE;
}

/* A file that cannot be read raises a WF_WARNING_GAP, and the other files are still read. */
static gboolean
search_folder (WfReader *reader, const char *path, GError **error)
{
  WfProgress *progress = reader->options->progress;
  g_auto (WfFoundFiles) listing = { 0 };

  if (!wf_directory_search (&listing, path, progress, error))
    return FALSE;
  for (guint i = 0; i < listing.unreadable->len; i++)
    {
      wf_reader_begin (reader, listing.unreadable->pdata[i]);
      wf_reader_miss (reader, 0, "cannot be opened, and is left out");
    }
  for (guint i = 0; i < listing.files->len; i++)
    {
      const char *file = listing.files->pdata[i];
      g_autoptr (GError) cause = NULL;

      wf_reader_begin (reader, file);
      wf_progress_report (progress, reader->file, i, listing.files->len);
      /* A .log file without kernels is normally ignored. If the user named an encoding, it is
       * reported, because the file may be in a different one. */
      reader->is_quiet = g_str_has_suffix (file, ".log") && reader->options->encoding == NULL;
      if (g_str_has_suffix (file, ".ptx") ? !read_ptx (reader, file, &cause)
                                          : !read_file (reader, file, TRUE, &cause))
        wf_reader_advise (reader, WF_WARNING_GAP, 0, wf_error_get_remedy (cause), "%s",
                          cause->message);
      if (!wf_reader_check (reader, error))
        return FALSE;
    }

  wf_reader_begin (reader, path);
  return TRUE;
}

static gboolean
read_project (WfReader *reader, const char *database, GError **error)
{
  wf_reader_begin (reader, database);
  return wf_project_input_read_database (reader, database, error);
}

/* A build folder whose project cannot be compiled here, as on another machine, still has its
 * binaries. @database may be NULL. */
static gboolean
read_folder (WfReader *reader, const char *path, const char *database, GError **error)
{
  const guint n_kernels = wf_reader_count (reader);
  g_autoptr (GError) cause = NULL;

  if (database != NULL
      && (reader->options->build_target != NULL
          || wf_project_input_can_compile (database, reader->options, &cause)))
    return read_project (reader, database, error);
  if (!search_folder (reader, path, error))
    return FALSE;
  if (cause != NULL && wf_reader_count (reader) == n_kernels)
    return read_project (reader, database, error);
  if (cause != NULL)
    wf_reader_advise (reader, WF_WARNING_PLAIN, 0, wf_error_get_remedy (cause),
                      "its project is not compiled, so its binaries are read instead: %s",
                      cause->message);
  else if (wf_reader_count (reader) == n_kernels)
    wf_reader_explain (reader, WF_WARNING_GAP, WF_REMEDY_NONE,
                       "no kernel found in the binaries and .log files of this directory. "
                       "A source file is compiled only if you name it, or a " WF_DATABASE_NAME
                       " does. CMake writes that with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON.");
  return TRUE;
}

static gboolean
read_path (WfReader *reader, const char *path, GError **error)
{
  g_autofree char *cubin = wf_triton_dup_cubin_path (path);
  const char *unsupported = wf_unsupported_find_by_name (path);
  g_autofree char *database = g_str_equal (path, "-") ? NULL : wf_database_find (path);

  if (!g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_DIR))
    return read_folder (reader, path, database, error);
  if (database != NULL)
    return read_project (reader, database, error);
  if (g_str_has_suffix (path, ".cu"))
    return wf_project_input_read_file (reader, path, error);
  if (wf_compiler_is_source (path))
    return read_ptx (reader, path, error);
  if (unsupported != NULL)
    return wf_refuse (error, "%s", unsupported);
  if (cubin != NULL)
    wf_reader_begin (reader, cubin);
  return read_file (reader, cubin != NULL ? cubin : path, FALSE, error);
}

static gboolean
read_launch_table (WfReader *reader, const char *path, GError **error)
{
  const guint n_kernels = wf_reader_count (reader);

  wf_reader_begin (reader, path);
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return wf_refuse (error, "there is no such launch table");
  if (!read_file (reader, path, FALSE, error))
    return FALSE;
  if (wf_reader_count (reader) > n_kernels
      && wf_reader_get (reader, n_kernels)->timing.rank.index != WF_UNKNOWN)
    return wf_refuse (error, "this is the trace of one rank. To compare two jobs, first make one "
                             "report of each job's traces");
  return wf_reader_count (reader) == n_kernels
         || wf_refuse (error, "this has kernels of its own; a launch table has names, block sizes "
                              "and the like, but no registers");
}

static WfLaunchList *
fail (const WfReader *reader, GError *cause, GError **error)
{
  if (cause->code == WF_ERROR_CANCELLED)
    g_propagate_error (error, cause);
  else
    g_propagate_prefixed_error (error, cause, "%s: ", reader->file);
  return NULL;
}

WfLaunchList *
wf_input_read_paths (const char *const *paths, const WfReadOptions *options, GError **error)
{
  g_autoptr (WfReader) reader = wf_reader_new (options);
  const guint n_paths = g_strv_length ((char **)paths);
  GError *cause = NULL;

  for (guint i = 0; i < n_paths; i++)
    {
      wf_reader_begin (reader, g_str_equal (paths[i], "-") ? "stdin" : paths[i]);
      wf_progress_report (options->progress, reader->file, i, n_paths);
      if (!read_path (reader, paths[i], &cause) || !wf_reader_check (reader, &cause))
        return fail (reader, cause, error);
    }
  for (const char *const *table = options->launch_tables; table != NULL && *table != NULL; table++)
    if (!read_launch_table (reader, *table, &cause))
      return fail (reader, cause, error);
  return wf_reader_finish (reader, error);
}

WfLaunchList *
wf_input_read_bytes (const char *label, const char *bytes, gsize length,
                     const WfReadOptions *options, GError **error)
{
  g_autoptr (WfReader) reader = wf_reader_new (options);
  GError *cause = NULL;

  wf_reader_begin (reader, label);
  if (!wf_content_read (reader, &WF_FILE_OF (bytes, length), (WfBinaryHints){ 0 }, &cause))
    return fail (reader, cause, error);
  return wf_reader_finish (reader, error);
}
