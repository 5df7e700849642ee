#pragma once

#include "base/wf-json.h"
#include "input/wf-reader.h"
#include "kernel/wf-field.h"

/* The cells of a row in a launch CSV or in JSON: the fields, and then these, which our own
 * exports add. */
enum
{
  WF_CELL_SMEM_IS_APPROXIMATE = WF_N_FIELDS,
  WF_CELL_COMPILER_MESSAGES,
  WF_CELL_FILE,
  WF_CELL_LINE,
  WF_CELL_BOUNDS_KNOWN,
  WF_CELL_CODE_FACTS,
  WF_CELL_MAX_CLUSTER,
  WF_CELL_TRIED_FROM,
  WF_CELL_REFUSAL,
  WF_CELL_TIME_PERCENT,
  WF_CELL_GPU_ARCH,
  WF_CELL_PARTIAL,
  WF_CELL_EMBEDDED_PTX,
  WF_CELL_SMEM_IS_TOTAL,
  WF_CELL_CODE_CHECKSUM,
  /* The rest are nested in JSON. */
  WF_CELL_SPILL_SITES,
  WF_CELL_SOURCES,
  WF_CELL_TUNING,
  WF_N_CELLS,
};

/* These identify an export by Warpfit: a column that only exports have, and the start of its CSV
 * header. */
#define WF_EXPORT_KEY "target_arch"
#define WF_EXPORT_CSV_START "name,demangled,arch,gpu,"

/* This column marks the rows of a validation run, which have other columns besides those of a
 * report. */
#define WF_RESULTS_KEY "verdict"

const char *wf_cell_get_key (int cell);

/* Like wf_field_parse(), for the cells before WF_CELL_SOURCES. @text must stay valid until @launch
 * is added to a list. */
gboolean wf_cell_parse (int cell, WfLaunch *launch, const char *text, const WfCatalog *catalog,
                        GError **error);

/* A launch's `sources` for these @files. */
const char *wf_cells_intern_sources (const char *const *files, WfLaunchList *list);

/* Gives @launch the tuning in @value, which may be NULL or null, and which @list then holds. */
gboolean wf_cells_read_tuning (const json_t *value, WfLaunchList *list, WfLaunch *launch,
                               GError **error);

/* Completes a row that 0.1.0 exported, without the cell WF_CELL_BOUNDS_KNOWN. */
void wf_cells_infer_bounds_known (WfLaunch *launch);

/* Adds @row as a kernel or, if someone wrote it without registers, as launch data for others.
 * @evaluated_on is an export's WF_EXPORT_KEY, which may be empty; NULL for a row of any other
 * table.
 */
void wf_reader_add_row (WfReader *reader, const WfLaunch *row, const char *evaluated_on);
