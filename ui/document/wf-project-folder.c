#include "document/wf-project-folder.h"

#include "input/project/wf-project-input.h"
#include "project/wf-database.h"

#include <string.h>

static gboolean
has_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

static char *
dup_project (const char *path, const WfReadOptions *options)
{
  g_autofree char *database
      = g_file_test (path, G_FILE_TEST_IS_DIR) ? wf_database_find (path) : NULL;

  if (database == NULL)
    return g_strdup (path);
  return wf_project_input_can_compile (database, options, NULL) ? g_steal_pointer (&database)
                                                                : g_path_get_dirname (database);
}

WfSource *
wf_source_dup_with_projects (WfSource *source, const WfReadOptions *options)
{
  g_auto (GStrv) paths = g_new0 (char *, g_strv_length (source->paths) + 1);

  for (gsize i = 0; source->paths[i] != NULL; i++)
    paths[i] = dup_project (source->paths[i], options);
  if (g_strv_equal ((const char *const *)paths, (const char *const *)source->paths))
    return wf_source_ref (source);
  return wf_source_new_for_paths ((const char *const *)paths, wf_source_get_reading (source));
}

static char *
dup_build_command (const char *build, const char *top)
{
  const char *inside = g_str_equal (build, top) ? "." : build + strlen (top) + 1;
  g_autofree char *word = g_regex_match_simple ("^[\\w.][\\w./+-]*\\z", inside, G_REGEX_RAW, 0)
                              ? g_strdup (inside)
                              : g_shell_quote (inside);

  if (has_file (build, "CMakeCache.txt"))
    return g_strdup_printf ("cmake --build %s -j", word);
  if (has_file (build, "build.ninja"))
    return g_strdup_printf ("ninja -C %s", word);
  return g_strdup (has_file (top, "Makefile") ? "make -j" : "");
}

WfProgram *
wf_source_guess_program (const WfSource *source)
{
  const char *database = source != NULL ? wf_source_find_database (source) : NULL;
  const char *parts[WF_N_PROGRAM_PARTS] = { NULL };
  g_autofree char *build = NULL, *top = NULL, *command = NULL;

  if (database == NULL || !g_utf8_validate (database, -1, NULL))
    return NULL;
  build = g_path_get_dirname (database);
  top = g_strdup (build);
  for (int depth = 0;
       depth < WF_MAX_BUILD_DEPTH && !wf_folder_is_project_top (top) && strrchr (top, '/') > top;
       depth++)
    *strrchr (top, '/') = '\0';
  parts[WF_PROGRAM_FOLDER] = wf_folder_is_project_top (top) ? top : build;
  parts[WF_PROGRAM_BUILD] = command = dup_build_command (build, parts[WF_PROGRAM_FOLDER]);
  return wf_program_new (parts);
}
