#include "tune/wf-next-caps.h"

/* With more rows than this to compile, none is. */
#define MAX_ROWS 16

gboolean
wf_next_cap_find (const GArray *steps, guint index, const WfRow *row, WfCapped *out)
{
  for (guint i = 1; i < steps->len; i++)
    {
      const WfBoundsStep *step = &g_array_index (steps, WfBoundsStep, i), *as_written = step - 1;

      if (step->row == index && step->is_next && step->threads == row->demand.threads
          && as_written->registers == row->launch->build.registers)
        {
          *out = (WfCapped){ step->cap,
                             step->registers,
                             step->spill_stores,
                             step->spill_loads,
                             step->is_free,
                             row->family != NULL
                                 ? wf_family_find_most_other_registers (row->family, row->launch)
                                 : 0 };
          return TRUE;
        }
    }
  return FALSE;
}

/* @results has room for each of @rows (WfRow *). */
static void
compile_file (const WfReport *report, const char *path, const GPtrArray *rows,
              const WfReadOptions *options, WfCapped *results)
{
  g_autoptr (WfReport) some = wf_report_new_of_rows (report, rows);
  g_autoptr (GArray) steps = wf_bounds_sweep (path, NULL, some, TRUE, options, NULL);

  for (guint i = 0; steps != NULL && i < rows->len; i++)
    if (wf_next_cap_find (steps, i, rows->pdata[i], &results[i]))
      ((WfRow *)rows->pdata[i])->capped = &results[i];
}

void
wf_next_caps_compile (WfReport *report, const WfReadOptions *options)
{
  g_autoptr (GHashTable) by_path = wf_multimap_new (NULL, NULL);
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();
  GHashTableIter each;
  gpointer path, rows;

  /* A project that has not changed is read without running the compiler. */
  WF_FOREACH_PTR (const WfTranslationUnit, unit, wf_launch_list_get_units (report->launches))
    if (unit->is_in_project)
      return;
  for (guint i = 0; i < report->rows->len && waiting->len <= MAX_ROWS; i++)
    if (!(wf_report_get_row (report, i)->launch->build.facts & WF_FACT_DEFERRED)
        && wf_row_awaits_compiling (wf_report_get_row (report, i)))
      g_ptr_array_add (waiting, &g_array_index (report->rows, WfRow, i));
  if (waiting->len > MAX_ROWS)
    return;

  for (guint i = 0; i < waiting->len; i++)
    {
      path = (gpointer)wf_bounds_find_path (report, waiting->pdata[i]);
      if (path != NULL)
        wf_multimap_add (by_path, path, waiting->pdata[i]);
    }

  report->capped = g_new (WfCapped, waiting->len);
  g_hash_table_iter_init (&each, by_path);
  for (guint n_done = 0; g_hash_table_iter_next (&each, &path, &rows);
       n_done += ((GPtrArray *)rows)->len)
    compile_file (report, path, rows, options, report->capped + n_done);
}
