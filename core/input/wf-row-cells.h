#pragma once

#include "input/wf-reader.h"
#include "model/wf-field.h"

/* The cells of a row in a launch CSV or in JSON: the launch fields, and then these, which our own
 * exports add. */
enum
{
  WF_CELL_LAUNCHES = WF_N_FIELDS,
  WF_CELL_TIME_NS,
  WF_CELL_SMEM_IS_APPROXIMATE,
  WF_CELL_COMPILER_MESSAGES,
  WF_CELL_FILE,
  WF_CELL_LINE,
  WF_N_CELLS,
};

/* Only an export of ours has this column. */
#define WF_EXPORT_KEY "target_arch"

const char *wf_cell_get_key (int cell);

/* As wf_field_parse(): @text must last until @kernel is added to a list. */
gboolean wf_cell_parse (int cell, WfKernel *kernel, const char *text, const WfCatalog *catalog,
                        GError **error);

/* Adds @row as a kernel or, if someone wrote it without registers, as launch data for others. */
void wf_reader_add_row (WfReader *reader, const WfKernel *row, gboolean is_export);
