#pragma once

#include "hardware/wf-catalog.h"
#include "kernel/wf-launch-list.h"
#include "validate/wf-validation-stream.h"

/* Everything that a validation is asked to do, so that another machine can do it. */
typedef struct
{
  WfMode mode;
  int device;
  int seed, n_random;     /* Of a sweep. */
  gboolean derive;        /* Whether to derive the architecture row even if the table has one. */
  gboolean opt_in;        /* As for a report. */
  WfLaunchList *launches; /* Owned. Every build of each kernel; the device picks among them. */

  const WfRemedies *remedies; /* For the verdicts' notes. A server uses its own. */
} WfValidationJob;

void wf_validation_job_clear (WfValidationJob *self);

/* The job "validate". The server's stdin has the launches and the client's own architectures, which
 * may be too long for a command line. Each "result" event is a line of the validation. */

/* Has a server carry out the request, with the architectures of @catalog, and passes its lines to
 * @stream. */
gboolean wf_validation_job_run (const WfValidationJob *self, const WfCatalog *catalog,
                                WfJobClient *client, WfValidationStream *stream, GError **error);

/* Fills an empty request from a job's @values and stdin, and adds the architectures that came with
 * it to @catalog. */
gboolean wf_validation_job_read (WfValidationJob *self, WfMembers values, WfCatalog *catalog,
                                 GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfValidationJob, wf_validation_job_clear)
