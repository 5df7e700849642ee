#include "document/wf-snapshot.h"

WfSnapshot *
wf_snapshot_new (const WfReport *like)
{
  WfSnapshot *self = g_new (WfSnapshot, 1);

  *self = (WfSnapshot){ wf_report_new_like (like), g_ptr_array_new_with_free_func (g_free) };
  return self;
}

void
wf_snapshot_free (WfSnapshot *self)
{
  wf_report_free (self->report);
  g_ptr_array_unref (self->kernels);
  g_free (self);
}

void
wf_snapshot_add (WfSnapshot *self, const WfRow *row)
{
  WfKernel *kernel = g_memdup2 (row->kernel, sizeof *row->kernel);
  WfRow copy = *row;

  copy.kernel = kernel;
  g_ptr_array_add (self->kernels, kernel);
  g_array_append_val (self->report->rows, copy);
}

GBytes *
wf_snapshot_export (const WfSnapshot *self, WfFormat format)
{
  GString *text = g_string_new (NULL);

  wf_export_report (text, self->report, format);
  return g_string_free_to_bytes (text);
}
