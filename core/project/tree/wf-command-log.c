#include "project/tree/wf-command-log.h"

#include "base/wf-error.h"
#include "base/wf-json.h"
#include "base/wf-output.h"
#include "project/wf-own-files.h"

#include <string.h>

gboolean
wf_refuse_outside_output (const char *path, GError **error)
{
  return wf_refuse (error,
                    "the build writes %s, outside the project, where no copy can take its place. "
                    "Start in a folder that holds that file too",
                    path);
}

/* @words are the folder, the program and its arguments. */
static gboolean
check_output (const GPtrArray *words, const char *prefix, GError **error)
{
  for (guint i = 2; i + 1 < words->len; i++)
    {
      g_autofree char *path = g_canonicalize_filename (words->pdata[i + 1], words->pdata[0]);
      g_autofree char *real
          = g_str_equal (words->pdata[i], "-o") ? wf_output_dup_real_path (path) : NULL;

      if (real != NULL && !wf_path_is_under (real, prefix)
          && g_file_test (real, G_FILE_TEST_IS_REGULAR))
        return wf_refuse_outside_output (real, error);
    }
  return TRUE;
}

/* CMake's own tests of the compiler are left out, as are files that the build has removed. */
static void
add_entries (json_t *entries, const GPtrArray *words)
{
  g_autoptr (json_t) arguments = json_array ();

  for (guint i = 1; i < words->len; i++)
    json_array_append_new (arguments, json_string (words->pdata[i]));
  for (guint i = 2; i < words->len; i++)
    {
      g_autofree char *path = g_canonicalize_filename (words->pdata[i], words->pdata[0]);

      if (g_regex_match_simple ("\\.(cu|c|cc|cpp|cxx)$", path, G_REGEX_RAW, 0)
          && strstr (path, "CompilerId") == NULL && strstr (path, "CompilerABI") == NULL
          && g_file_test (path, G_FILE_TEST_IS_REGULAR))
        json_array_append_new (entries, json_pack ("{sssssO}", "directory", words->pdata[0], "file",
                                                   path, "arguments", arguments));
    }
}

static gboolean
read_command (const char *path, const char *prefix, json_t *entries, GError **error)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  g_autofree char *bytes = NULL;
  gsize length;

  if (!g_file_get_contents (path, &bytes, &length, NULL))
    return TRUE;
  for (char *word = bytes; word < bytes + length; word += strlen (word) + 1)
    g_ptr_array_add (words, word);
  add_entries (entries, words);
  return check_output (words, prefix, error);
}

gboolean
wf_command_log_save_database (const char *folder, const char *prefix, const char *path,
                              GError **error)
{
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  g_autoptr (json_t) entries = json_array ();

  for (const char *name; files != NULL && (name = g_dir_read_name (files)) != NULL;)
    {
      g_autofree char *file = g_build_filename (folder, name, NULL);

      if (!read_command (file, prefix, entries, error))
        return FALSE;
    }
  if (json_array_size (entries) == 0)
    return wf_refuse (error, "the build ran no nvcc on a source file. It must compile the project "
                             "with nvcc on this machine, and not in a container");
  return json_dump_file (entries, path, 0) == 0 || wf_refuse (error, "cannot write %s", path);
}
