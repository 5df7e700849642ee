#include "output/wf-overwrite.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "input/wf-row-cells.h"

#include <unistd.h>

#define JSON_START "\\{\\s*\"schema\":\\s*\\d+,\\s*\"version\":\\s*\"[^\"]*\",\\s*"
#define RESULTS_COLUMNS "[^\\n]*,schema,version,validation,"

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
  { WF_EXPORT_REPORT, WF_FORMAT_HEADER, "/\\* Recommended block sizes, written by Warpfit " },
  { WF_EXPORT_RESULTS, WF_FORMAT_JSON, "(?![^\\n]*\\}\\r?\\n)" JSON_START "\"validation\"" },
  { WF_EXPORT_RESULTS, WF_FORMAT_JSONL, JSON_START "\"validation\"[^\\n]*\\}\\r?\\n" },
  { WF_EXPORT_RESULTS, WF_FORMAT_CSV, RESULTS_COLUMNS },
  { WF_EXPORT_ARCHS, WF_FORMAT_CSV, "cc,family,[^\\n]*,provisional,arch\\b" },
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

static gboolean
is_same_file (const char *input, const struct stat *output)
{
  struct stat status;

  return (g_str_equal (input, "-") ? fstat (STDIN_FILENO, &status) : stat (input, &status)) == 0
         && status.st_dev == output->st_dev && status.st_ino == output->st_ino;
}

gboolean
wf_overwrite_check (const char *path, WfExportKind kind, WfFormat format, const char *const *inputs,
                    GError **error)
{
  struct stat output;

  if (path == NULL || g_str_equal (path, "-") || stat (path, &output) != 0
      || !S_ISREG (output.st_mode))
    return TRUE;
  for (; inputs != NULL && *inputs != NULL; inputs++)
    if (is_same_file (*inputs, &output))
      return holds_export (path, kind, format)
             || wf_refuse (
                 error, "%s is an input, and writing to it would destroy it; choose another file",
                 path);
  return TRUE;
}
