#include "project/wf-own-tools.h"

#include "base/wf-output.h"

#include <string.h>

#define SYSTEM_FOLDERS                                                                             \
  "^(/usr|/usr/local|/(usr/local|opt)/cuda[\\w.-]*|/usr/lib/(nvidia-cuda-toolkit|llvm-\\d+)"       \
  "|/opt/(nvidia/hpc_sdk|rh)/[\\w./-]+|)/bin\\z"
#define HOST_COMPILERS "^([\\w]+-){0,4}(gcc|g\\+\\+|cc|c\\+\\+|clang|clang\\+\\+)(-[\\d.]+)?\\z"

gboolean
wf_own_tools_is_launcher (const char *program)
{
  return g_regex_match_simple ("(^|/)(s?ccache|buildcache|distcc|icecc)\\z", program, G_REGEX_RAW,
                               0);
}

static gboolean
is_own_folder (const char *folder)
{
  g_auto (GStrv) searched
      = g_strsplit (g_getenv ("PATH") != NULL ? g_getenv ("PATH") : "", ":", -1);

  return g_strv_contains ((const char *const *)searched, folder)
         || g_regex_match_simple (SYSTEM_FOLDERS, folder, G_REGEX_RAW, 0);
}

/* A link from elsewhere is never run, even if it leads to the user's own compiler: a compiler looks
 * for its settings and its helpers beside the name that it was started by. */
static char *
dup_own (const char *program, const char *folder, const char *pattern)
{
  g_autofree char *path = g_canonicalize_filename (program, folder);
  g_autofree char *name = g_path_get_basename (path), *home = g_path_get_dirname (path);
  g_autofree char *found = g_find_program_in_path (name);
  g_autofree char *real = wf_output_dup_real_path (path);
  g_autofree char *found_real = found != NULL ? wf_output_dup_real_path (found) : NULL;

  if (!g_regex_match_simple (pattern, name, G_REGEX_RAW, 0))
    return NULL;
  if (strchr (program, '/') == NULL || wf_own_tools_is_launcher (real)
      || g_strcmp0 (real, found_real) == 0)
    return g_steal_pointer (&name);
  return is_own_folder (home) ? g_steal_pointer (&path) : NULL;
}

char *
wf_own_tools_dup_nvcc (const char *program, const char *folder)
{
  return dup_own (program, folder, "^nvcc\\z");
}

char *
wf_own_tools_dup_host_compiler (const char *program, const char *folder)
{
  g_autofree char *path = g_canonicalize_filename (program, folder);

  return is_own_folder (path) ? g_steal_pointer (&path) : dup_own (program, folder, HOST_COMPILERS);
}
