#include "output/wf-overwrite.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "base/wf-output.h"
#include "capture/wf-capture-set.h"
#include "input/wf-input.h"
#include "kernel/wf-report-column.h"

#include <string.h>
#include <unistd.h>

#define JSON_START "\\{\\s*\"schema\":\\s*\\d+,\\s*\"version\":\\s*\"[^\"]*\",\\s*"
#define RESULTS_COLUMNS "[^\\n]*,schema,version,validation,"
#define HEADER_START "/\\* Recommended block sizes, written by Warpfit "

/* What may stand next to a path inside an argument: in a list, a response file or a script. */
#define SEPARATORS " \t\n=,:;@<>|&()'\""

/* How each export starts. */
static const struct
{
  WfExportKind kind;
  WfFormat format;
  const char *pattern;
} starts[] = {
  { WF_EXPORT_REPORT, WF_FORMAT_JSON, JSON_START "\"kernels\"" },
  { WF_EXPORT_REPORT, WF_FORMAT_CSV,
    "(?!" RESULTS_COLUMNS ")" WF_EXPORT_CSV_START "[^\\n]*," WF_EXPORT_KEY "," },
  { WF_EXPORT_REPORT, WF_FORMAT_HEADER, HEADER_START },
  { WF_EXPORT_SELECTION, WF_FORMAT_HEADER, HEADER_START },
  { WF_EXPORT_RESULTS, WF_FORMAT_JSON, "(?![^\\n]*\\}\\r?\\n)" JSON_START "\"validation\"" },
  { WF_EXPORT_RESULTS, WF_FORMAT_JSONL, JSON_START "\"validation\"[^\\n]*\\}\\r?\\n" },
  { WF_EXPORT_RESULTS, WF_FORMAT_CSV, RESULTS_COLUMNS },
  { WF_EXPORT_ARCHS, WF_FORMAT_CSV, "cc,family,[^\\n]*,provisional,arch\\b" },
  { WF_EXPORT_WORKSPACE, WF_FORMAT_JSON, "\\{[^[]*\"warpfit-workspace\"" },
};

static gboolean
holds_export (const char *path, WfExportKind kind, WfFormat format)
{
  g_autoptr (GString) start = wf_file_peek (path);

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (starts[i].kind == kind && starts[i].format == format)
      return g_regex_match_simple (starts[i].pattern, start->str, G_REGEX_RAW | G_REGEX_ANCHORED,
                                   0);
  return FALSE;
}

/* A report of a trace or a tuning lacks what the file says about the run, and joining a profile
 * with other inputs may replace its times. A file that cannot be read may hold either. */
static gboolean
would_lose_measurements (const char *path, gboolean is_joined)
{
  g_autoptr (WfCatalog) catalog = wf_catalog_new ();
  g_autoptr (WfLaunchList) launches = wf_input_read_paths ((const char *const[]){ path, NULL },
                                                           &(WfReadOptions){ catalog }, NULL);

  for (guint i = 0; launches != NULL && i < wf_launch_list_get_length (launches); i++)
    {
      const WfLaunch *launch = wf_launch_list_get (launches, i);

      if (wf_launch_was_traced (launch) || wf_launch_was_refused (launch) || launch->tuning != NULL
          || (is_joined && wf_launch_was_measured (launch)))
        return TRUE;
    }
  return launches == NULL;
}

static gboolean
may_renew (const char *path, WfExportKind kind, WfFormat format, gboolean is_joined)
{
  return holds_export (path, kind, format)
         && (kind != WF_EXPORT_REPORT || format == WF_FORMAT_HEADER
             || !would_lose_measurements (path, is_joined));
}

/* Whether writing to @path creates or replaces a file, unlike writing to a device or a pipe. */
static gboolean
is_replaced (const char *path)
{
  struct stat status;

  return path != NULL && *path != '\0' && !g_str_equal (path, "-")
         && (stat (path, &status) != 0 || S_ISREG (status.st_mode));
}

static gboolean
is_same_file (const char *input, const char *path)
{
  struct stat a, b;

  return (g_str_equal (input, "-") ? fstat (STDIN_FILENO, &a) : stat (input, &a)) == 0
         && stat (path, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static gboolean
refuse (GError **error, const char *path, const char *role)
{
  return wf_refuse (error, "%s is %s, and writing to it would destroy it; choose another file",
                    path, role);
}

static gboolean
holds_capture (const char *folder)
{
  g_autofree char *index = g_build_filename (folder, WF_CAPTURE_INDEX, NULL);
  g_autoptr (GString) start = wf_file_peek (index);

  return strstr (start->str, "\"capture_version\"") != NULL;
}

/* A capture is its index, and a numbered folder for each launch. Other files may lie beside them.
 */
static gboolean
is_capture_name (const char *relative)
{
  const char *after_number = relative + strspn (relative, "0123456789");

  return g_str_equal (relative, WF_CAPTURE_INDEX) || *after_number == '/' || *after_number == '\0';
}

/* Whether @path is a file of the capture in @folder, or else of the launch there. This goes by the
 * files rather than their names, to find those that have a link elsewhere. */
static gboolean
has_file (const char *folder, gboolean is_capture, const char *path)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *child = g_build_filename (folder, name, NULL);

      if ((!is_capture || is_capture_name (name))
          && (is_same_file (child, path) || (is_capture && has_file (child, FALSE, path))))
        return TRUE;
    }
  return FALSE;
}

/* What follows @folder in @path, which is empty if they are equal; NULL if @path is not in it. */
static const char *
find_relative (const char *path, const char *folder)
{
  const char *rest = g_str_has_prefix (path, folder) ? path + strlen (folder) : NULL;

  return rest != NULL && (*rest == '/' || *rest == '\0') ? rest + (*rest == '/') : NULL;
}

gboolean
wf_overwrite_check_capture (const char *path, const char *folder, GError **error)
{
  g_autofree char *expanded = wf_path_dup_expanded (folder);
  g_autofree char *real = NULL, *real_folder = NULL;
  const char *relative;

  if (folder == NULL || !is_replaced (path))
    return TRUE;
  real = wf_output_dup_real_path (path);
  real_folder = wf_output_dup_real_path (expanded);
  relative = find_relative (real, real_folder);
  if ((relative != NULL && is_capture_name (relative)) || find_relative (real_folder, real) != NULL
      || has_file (real_folder, TRUE, path))
    return refuse (error, path, "a part of a kept capture");
  return TRUE;
}

/* A capture is protected also from a command that does not read it. */
static gboolean
check_surroundings (const char *path, GError **error)
{
  g_autofree char *real = wf_output_dup_real_path (path);
  g_autofree char *folder = g_path_get_dirname (real);
  g_autofree char *above = g_path_get_dirname (folder);

  return (!holds_capture (folder) || wf_overwrite_check_capture (path, folder, error))
         && (!holds_capture (above) || wf_overwrite_check_capture (path, above, error));
}

gboolean
wf_overwrite_check (const char *path, WfExportKind kind, WfFormat format, const char *const *inputs,
                    GError **error)
{
  if (!is_replaced (path))
    return TRUE;
  if (!check_surroundings (path, error))
    return FALSE;
  for (gsize i = 0; inputs != NULL && inputs[i] != NULL; i++)
    if (is_same_file (inputs[i], path))
      return may_renew (path, kind, format, inputs[1] != NULL) || refuse (error, path, "an input");
  return TRUE;
}

/* Adds each part of @argument that could be a path. */
static void
add_candidates (GStrvBuilder *candidates, const char *argument)
{
  g_auto (GStrv) pieces = g_strsplit_set (argument, SEPARATORS, -1);
  const char *equals = strchr (argument, '=');

  /* These three may have separators of their own: FILE, --config=FILE and -cFILE. */
  g_strv_builder_add (candidates, argument);
  if (equals != NULL)
    g_strv_builder_add (candidates, equals + 1);
  if (argument[0] == '-' && g_ascii_isalpha (argument[1]))
    g_strv_builder_add (candidates, argument + 2);
  if (pieces[0] != NULL && pieces[1] != NULL)
    g_strv_builder_addv (candidates, (const char **)pieces);
}

static GStrv
dup_candidates (const char *const *command)
{
  g_autoptr (GStrvBuilder) candidates = g_strv_builder_new ();
  g_autofree char *program
      = strchr (command[0], '/') == NULL ? g_find_program_in_path (command[0]) : NULL;

  if (program != NULL)
    g_strv_builder_add (candidates, program);
  for (; *command != NULL; command++)
    add_candidates (candidates, *command);
  return g_strv_builder_end (candidates);
}

gboolean
wf_overwrite_check_program (const char *path, const char *const *command, const char *directory,
                            GError **error)
{
  g_autofree char *start = wf_path_dup_expanded (directory != NULL ? directory : ".");
  g_autofree char *real = NULL;
  g_auto (GStrv) candidates = NULL;

  if (!is_replaced (path))
    return TRUE;
  real = wf_output_dup_real_path (path);
  candidates = dup_candidates (command);
  for (gsize i = 0; candidates[i] != NULL; i++)
    {
      g_autofree char *name = wf_path_dup_expanded (candidates[i]);
      g_autofree char *named
          = g_build_filename (g_path_is_absolute (name) ? "" : start, name, NULL);
      g_autofree char *real_named = wf_output_dup_real_path (named);

      if (is_same_file (named, path) || g_str_equal (real_named, real))
        return refuse (error, path, "an input or output of the program");
      if (holds_capture (named) && !wf_overwrite_check_capture (path, named, error))
        return FALSE;
    }
  return TRUE;
}
