#include "pages/source/wf-code-job.h"

void
wf_code_job_init (WfCodeJob *self, const WfDocument *document)
{
  self->evaluation = wf_evaluation_ref (wf_document_get_evaluation (document));
  self->launch = wf_document_get_real_row (document)->launch;
  self->project = wf_launch_list_ref (wf_document_get_project (document));
  self->options = (WfReadOptions){ wf_document_get_catalog (document),
                                   .progress = &self->job.progress, .shows_absolute_paths = TRUE };
}

gboolean
wf_code_job_read (WfJob *job, GError **error)
{
  WfCodeJob *self = (WfCodeJob *)job;

  return wf_kernel_code_read (&self->code, self->project, self->launch, &self->options, error);
}

void
wf_code_job_clear (WfJob *job)
{
  WfCodeJob *self = (WfCodeJob *)job;

  wf_kernel_code_clear (&self->code);
  wf_launch_list_unref (self->project);
  wf_evaluation_unref (self->evaluation);
}
