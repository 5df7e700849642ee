#include "base/wf-progress.h"

#include "base/wf-error.h"

void
wf_progress_report (WfProgress *self, const char *step, gsize done, gsize total)
{
  if (self != NULL && self->report != NULL)
    self->report (self, step, done, total);
}

gboolean
wf_progress_cancel (WfProgress *self)
{
  if (self == NULL)
    return TRUE;
  g_atomic_int_set (&self->cancelled, TRUE);
  return g_atomic_int_get (&self->n_holds) == 0;
}

void
wf_progress_hold (WfProgress *self)
{
  if (self != NULL)
    g_atomic_int_inc (&self->n_holds);
}

void
wf_progress_release (WfProgress *self)
{
  if (self != NULL)
    g_atomic_int_add (&self->n_holds, -1);
}

gboolean
wf_progress_check (const WfProgress *self, GError **error)
{
  if (self == NULL || !g_atomic_int_get (&self->cancelled))
    return TRUE;

  g_set_error_literal (error, WF_ERROR, WF_ERROR_CANCELLED, "Cancelled");
  return FALSE;
}
