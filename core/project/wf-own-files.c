#include "project/wf-own-files.h"

#include "base/wf-output.h"
#include "base/wf-text.h"

#include <string.h>

#define MAX_FOLDERS_UP 3

gboolean
wf_path_is_under (const char *path, const char *folder)
{
  const gsize length = g_str_equal (folder, "/") ? 0 : strlen (folder);

  return strncmp (path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

char *
wf_path_dup_shown (const char *path, gboolean stays_absolute)
{
  g_autofree char *folder = g_get_current_dir ();
  g_autoptr (GString) relative = g_string_new (NULL);

  for (int n_up = 0; !stays_absolute && n_up <= MAX_FOLDERS_UP && strlen (folder) > 1; n_up++)
    {
      if (wf_path_is_under (path, folder) && path[strlen (folder)] == '/')
        return wf_text_dup_line (g_string_append (relative, path + strlen (folder) + 1)->str,
                                 G_MAXINT);
      g_string_append (relative, "../");
      *strrchr (folder, '/') = '\0';
    }
  return wf_text_dup_line (path, G_MAXINT);
}

/* nvcc includes cuda_runtime.h first, which shows where the toolkit's headers are. */
static char *
dup_toolkit_folder (const char *const *included)
{
  for (; *included != NULL; included++)
    if (g_str_has_suffix (*included, "/cuda_runtime.h"))
      return g_canonicalize_filename ("..", *included);
  return g_strdup ("/usr/include");
}

GStrv
wf_own_files_new (const WfTranslationUnit *unit, const char *const *included)
{
  g_autoptr (GRegex) system = g_regex_new (
      "^/usr/(include|lib)/|/(lib/(gcc|clang)|include/c\\+\\+|sysroot/usr)/", G_REGEX_RAW, 0, NULL);
  g_autoptr (GStrvBuilder) own = g_strv_builder_new ();
  g_autofree char *toolkit = dup_toolkit_folder (included);
  /* gcc resolves the links in the paths of system headers, which those of CCCL are. */
  g_autofree char *real_toolkit = wf_output_dup_real_path (toolkit);

  g_strv_builder_add (own, unit->path);
  for (; *included != NULL; included++)
    {
      g_autofree char *path = g_canonicalize_filename (*included, NULL);

      if (!wf_path_is_under (path, toolkit) && !wf_path_is_under (path, real_toolkit)
          && !g_regex_match (system, path, 0, NULL) && !g_str_equal (path, unit->path))
        g_strv_builder_add (own, path);
    }
  return g_strv_builder_end (own);
}
