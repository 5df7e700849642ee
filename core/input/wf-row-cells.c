#include "input/wf-row-cells.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "base/wf-parse.h"
#include "hardware/wf-launch-error.h"
#include "hardware/wf-ptx-targets.h"
#include "kernel/tuning/wf-tuning-json.h"

#include <string.h>

const char *
wf_cell_get_key (int cell)
{
  static const char *const keys[WF_N_CELLS - WF_N_FIELDS] = { "smem_is_approximate",
                                                              "compiler_messages",
                                                              "file",
                                                              "line",
                                                              "bounds_known",
                                                              "code_facts",
                                                              "max_cluster",
                                                              "tried_from",
                                                              "refusal_cause",
                                                              "time_percent",
                                                              "gpu_arch",
                                                              "partial",
                                                              "embedded_ptx",
                                                              "smem_is_total",
                                                              "code_checksum",
                                                              "spill_sites",
                                                              "sources",
                                                              WF_TUNING_KEY };

  return cell < WF_N_FIELDS ? wf_field_get_key (cell) : keys[cell - WF_N_FIELDS];
}

static gboolean
parse_flag (const char *text, gboolean *out_flag, GError **error)
{
  *out_flag = g_ascii_strcasecmp (text, "true") == 0;
  return *out_flag || g_ascii_strcasecmp (text, "false") == 0
         || wf_refuse (error, "expected true or false");
}

static gboolean
parse_count (const char *text, int *out_count, GError **error)
{
  gint64 count;

  if (!wf_parse_whole (text, WF_UNIT_NONE, 0, G_MAXINT, &count, error))
    return FALSE;
  *out_count = (int)count;
  return TRUE;
}

static gboolean
parse_capability (const char *text, int *out_cc, GError **error)
{
  WfCode code;

  if (!wf_code_parse (text, &code))
    return wf_refuse (error, "expected an architecture such as sm_86");
  *out_cc = code.cc;
  return TRUE;
}

static gboolean
parse_extra (int cell, WfLaunch *launch, const char *text, GError **error)
{
  switch (cell)
    {
    case WF_CELL_SMEM_IS_APPROXIMATE:
      return parse_flag (text, &launch->smem_is_approximate, error);
    case WF_CELL_BOUNDS_KNOWN:
      return parse_flag (text, &launch->build.bounds_known, error);
    case WF_CELL_COMPILER_MESSAGES:
      launch->build.messages = text;
      return TRUE;
    case WF_CELL_FILE:
      launch->location.file = text;
      return TRUE;
    case WF_CELL_CODE_FACTS:
      launch->build.facts = wf_facts_parse (text);
      return TRUE;
    case WF_CELL_CODE_CHECKSUM:
      launch->build.checksum = wf_checksum_parse (text);
      return TRUE;
    case WF_CELL_SPILL_SITES:
      launch->build.spill_sites = text;
      return TRUE;
    case WF_CELL_MAX_CLUSTER:
      return parse_count (text, &launch->build.max_cluster, error);
    case WF_CELL_TRIED_FROM:
      return parse_count (text, &launch->tried_from, error);
    case WF_CELL_REFUSAL:
      launch->timing.refusal = wf_launch_error_parse (text);
      return TRUE;
    case WF_CELL_TIME_PERCENT:
      return wf_parse_percent (text, 100, &launch->timing.time_percent, error);
    case WF_CELL_GPU_ARCH:
      return parse_capability (text, &launch->config.gpu_cc, error);
    case WF_CELL_PARTIAL:
      return parse_flag (text, &launch->timing.is_partial, error);
    case WF_CELL_EMBEDDED_PTX:
      launch->build.embedded_ptx = wf_ptx_targets_parse (text);
      return launch->build.embedded_ptx != NULL
             || wf_refuse (error, "expected targets such as compute_90, or " WF_NO_PTX);
    case WF_CELL_SMEM_IS_TOTAL:
      return parse_flag (text, &launch->smem_is_total, error);
    default:
      return parse_count (text, &launch->location.line, error);
    }
}

gboolean
wf_cell_parse (int cell, WfLaunch *launch, const char *text, const WfCatalog *catalog,
               GError **error)
{
  if (cell == WF_FIELD_NAME && strlen (text) > WF_MAX_NAME_BYTES)
    return wf_refuse (error, "name: longer than the limit of %s bytes",
                      WF_COUNT (WF_MAX_NAME_BYTES));
  if (cell < WF_N_FIELDS)
    return wf_field_parse (cell, launch, text, catalog, error);
  if (*text == '\0' || parse_extra (cell, launch, text, error))
    return TRUE;

  g_prefix_error (error, "%s: ", wf_cell_get_key (cell));
  return FALSE;
}

const char *
wf_cells_intern_sources (const char *const *files, WfLaunchList *list)
{
  g_autofree char *lines = g_strjoinv ("\n", (GStrv)files);

  return files[0] != NULL && files[1] != NULL ? wf_launch_list_intern (list, lines) : NULL;
}

gboolean
wf_cells_read_tuning (const json_t *value, WfLaunchList *list, WfLaunch *launch, GError **error)
{
  g_autoptr (WfTuning) tuning = NULL;

  if (value == NULL || json_is_null (value))
    return TRUE;
  tuning = wf_tuning_new_from_json (value, error);
  launch->tuning = wf_launch_list_keep_tuning (list, tuning);
  return tuning != NULL;
}

/* In 0.1.0, only rows read from compiled code had no line number, and those had their launch bounds
 * read. A row with a cluster is excluded, because the cluster may have come from either the code or
 * the user. */
void
wf_cells_infer_bounds_known (WfLaunch *launch)
{
  launch->build.bounds_known = launch->location.file != NULL && launch->location.line == 0
                               && launch->build.registers != WF_UNKNOWN
                               && launch->config.cluster == WF_UNKNOWN
                               && !wf_launch_was_measured (launch);
}

void
wf_reader_add_row (WfReader *reader, const WfLaunch *row, const char *evaluated_on)
{
  if (evaluated_on != NULL)
    wf_reader_add_exported (reader, row, evaluated_on);
  else if (row->build.registers != WF_UNKNOWN)
    wf_reader_add (reader, row, WF_ORIGIN_ROW);
  else
    wf_reader_add_override (reader, row);
}
