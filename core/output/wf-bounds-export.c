#include "output/wf-row-text.h"
#include "output/wf-views.h"

static void
add_record (WfRecords *records, const WfRow *row, const WfBoundsStep *step)
{
  const gboolean as_written = step->min_blocks == 0;
  g_autofree char *edit = wf_cap_dup_code (row, step->cap);

  wf_records_add_text (records, "name", row->launch->build.name);
  wf_records_add_text (records, "demangled", row->launch->build.demangled);
  wf_records_add_text (records, "target_arch", row->target.arch->name);
  wf_records_add_count (records, "threads", step->threads);
  wf_records_add_count (records, "min_blocks", as_written ? WF_UNKNOWN : step->min_blocks);
  wf_records_add_count (records, "register_cap", as_written ? WF_UNKNOWN : step->cap.registers);
  wf_records_add_count (records, "registers", step->registers);
  wf_records_add_count (records, "stack", step->stack);
  wf_records_add_count (records, "spill_stores", step->spill_stores);
  wf_records_add_count (records, "spill_loads", step->spill_loads);
  wf_records_add_count (records, "blocks_per_sm", step->blocks);
  wf_records_add_number (records, "occupancy_percent",
                         wf_occupancy_percent (row->target.arch, step->warps), 2);
  wf_records_add_flag (records, "free", step->is_free);
  wf_records_add_count (records, "static_smem", step->static_smem);
  wf_records_add_count (records, "max_threads",
                        step->cap.max_threads > 0 ? step->cap.max_threads : WF_UNKNOWN);
  wf_records_add_text (records, "edit", edit);
  wf_records_end (records);
}

static void
add_cells (WfTable *table, const WfRow *row, const WfBoundsStep *step)
{
  g_autofree char *edit = wf_cap_dup_code (row, step->cap);

  if (step->min_blocks == 0)
    {
      wf_table_add (table, wf_row_get_label (row));
      wf_table_add_arch (table, row);
      wf_table_add_count (table, step->threads);
      wf_table_add (table, "as written");
    }
  else
    {
      for (int i = 0; i < 3; i++)
        wf_table_add (table, "");
      if (edit != NULL)
        wf_table_add (table, edit);
      else
        wf_table_add_printf (table, "its bound, with %s", WF_PLURAL (step->min_blocks, "block"));
    }
  wf_table_add_count (table, step->registers);
  wf_table_add (table, step->static_smem > 0 ? WF_COUNT (step->static_smem) : "");
  wf_table_add_count (table, step->spill_stores);
  wf_table_add_count (table, step->spill_loads);
  wf_table_add_count (table, step->blocks);
  wf_table_add (table, step->blocks > 0
                           ? WF_PERCENT (wf_occupancy_percent (row->target.arch, step->warps))
                           : "fails");
  /* Another version of ptxas, or options that the binary does not record, can give other code. */
  if (step->min_blocks == 0 && step->registers != row->launch->build.registers)
    wf_table_add_printf (table, "the binary has %s",
                         WF_PLURAL (row->launch->build.registers, "register"));
  else
    wf_table_add (table, step->is_free ? "✓ no new spills" : "");
}

void
wf_export_bounds (GString *out, const WfReport *report, const GArray *steps, WfFormat format)
{
  g_autoptr (WfRecords) records = wf_export_begin (out, format, "steps");
  g_autoptr (WfTable) table
      = wf_table_new ("Kernel", "Arch", ">Threads", "Edit", ">Regs", ">Shared", ">Spill stores",
                      ">Spill loads", ">Blocks", ">Occupancy", "", NULL);

  WF_FOREACH (const WfBoundsStep, step, steps)
    if (wf_format_has_records (format))
      add_record (records, wf_report_get_row (report, step->row), step);
    else
      add_cells (table, wf_report_get_row (report, step->row), step);

  if (wf_format_has_records (format))
    wf_export_end (records, report->warnings, NULL);
  else
    wf_export_table (out, table, format);
}
