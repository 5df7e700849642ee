#include "input/wf-row-cells.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "model/wf-parse.h"

#include <string.h>

const char *
wf_cell_get_key (int cell)
{
  static const char *const keys[WF_N_CELLS - WF_N_FIELDS]
      = { "launches", "time_ns", "smem_is_approximate", "compiler_messages", "file", "line" };

  return cell < WF_N_FIELDS ? wf_field_get_key (cell) : keys[cell - WF_N_FIELDS];
}

static gboolean
parse_extra (int cell, WfKernel *kernel, const char *text, GError **error)
{
  gint64 line;

  switch (cell)
    {
    case WF_CELL_LAUNCHES:
      return wf_parse_whole (text, WF_UNIT_NONE, 0, G_MAXINT64, &kernel->launches, error);
    case WF_CELL_TIME_NS:
      return wf_parse_whole (text, WF_UNIT_NONE, 0, G_MAXINT64, &kernel->time_ns, error);
    case WF_CELL_SMEM_IS_APPROXIMATE:
      kernel->smem_is_approximate = g_ascii_strcasecmp (text, "true") == 0;
      return kernel->smem_is_approximate || g_ascii_strcasecmp (text, "false") == 0
             || wf_refuse (error, "expected true or false");
    case WF_CELL_COMPILER_MESSAGES:
      kernel->messages = text;
      return TRUE;
    case WF_CELL_FILE:
      kernel->file = text;
      return TRUE;
    default:
      if (!wf_parse_whole (text, WF_UNIT_NONE, 0, G_MAXINT, &line, error))
        return FALSE;
      kernel->line = (int)line;
      return TRUE;
    }
}

gboolean
wf_cell_parse (int cell, WfKernel *kernel, const char *text, const WfCatalog *catalog,
               GError **error)
{
  if (cell == WF_FIELD_NAME && strlen (text) > WF_MAX_NAME_BYTES)
    return wf_refuse (error, "name: longer than the limit of %s bytes",
                      WF_COUNT (WF_MAX_NAME_BYTES));
  if (cell < WF_N_FIELDS)
    return wf_field_parse (cell, kernel, text, catalog, error);
  if (*text == '\0' || parse_extra (cell, kernel, text, error))
    return TRUE;

  g_prefix_error (error, "%s: ", wf_cell_get_key (cell));
  return FALSE;
}

void
wf_reader_add_row (WfReader *reader, const WfKernel *row, gboolean is_export)
{
  if (is_export || row->registers != WF_UNKNOWN)
    wf_reader_add (reader, row, WF_ORIGIN_ROW);
  else
    wf_reader_add_override (reader, row);
}
