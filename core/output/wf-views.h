#pragma once

#include "advice/wf-advice.h"
#include "advice/wf-bounds.h"
#include "advice/wf-diff.h"
#include "output/wf-export.h"

/* The ways of writing results out. Each appends to @out, in any @format that its command has. */

/* A table with the kernels in most trouble first, and what to do about them. */
void wf_report_append_text (GString *out, const WfReport *report, WfFormat format);

/* One piece of advice as an item of a list. */
void wf_advice_append (GString *out, const WfAdvice *advice, WfFormat format);

/* Everything about one row, as plain text. */
void wf_row_details_append (GString *out, const WfRow *row);

/* Occupancy against block size, drawn in characters. */
void wf_text_curve_append (GString *out, const WfRow *row);

/* A C header of the recommended block sizes. */
void wf_header_append (GString *out, const WfReport *report);

/* Kernels down and architectures across; CSV and JSON have a row for each cell. */
void wf_export_matrix (GString *out, const WfReport *report, WfFormat format);

void wf_export_diff (GString *out, const GArray *changes, const GArray *warnings, WfFormat format);
void wf_export_bounds (GString *out, const WfReport *report, const GArray *steps, WfFormat format);
void wf_export_archs (GString *out, const WfCatalog *catalog, WfFormat format);
void wf_export_gpus (GString *out, const WfCatalog *catalog, WfFormat format);

/* Cells that several tables share: a kernel's short name, and a row's architecture or occupancy. */
void wf_table_add_name (WfTable *table, const WfKernel *kernel);
void wf_table_add_arch (WfTable *table, const WfRow *row);
WfWord wf_row_format_occupancy (const WfRow *row);
