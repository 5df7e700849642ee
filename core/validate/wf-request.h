#pragma once

#include "hardware/wf-catalog.h"
#include "kernel/wf-launch-list.h"
#include "validate/wf-validation.h"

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
} WfRequest;

void wf_request_clear (WfRequest *self);

/* Writes the request as the JSON of a report, with the request's other members beside the kernels.
 * It includes the architectures of @catalog that differ from the built-in ones. */
GBytes *wf_request_write (const WfRequest *self, const WfCatalog *catalog);

/* Fills an empty request, and adds the architecture rows that came with it to @catalog. */
gboolean wf_request_read (WfRequest *self, const char *json, gsize length, WfCatalog *catalog,
                          GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfRequest, wf_request_clear)
