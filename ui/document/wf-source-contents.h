#pragma once

#include "document/wf-workspace.h"
#include "input/wf-input.h"

/* What a source turned out to hold: exactly one of these. */
typedef struct
{
  WfLaunchList *launches;
  WfWorkspace *workspace;
  WfValidation *results;
} WfSourceContents;

/* May be slow, and may run on any thread. */
gboolean wf_source_contents_read (WfSourceContents *out, const WfSource *source,
                                  const WfReadOptions *options, GError **error);
void wf_source_contents_clear (WfSourceContents *self);
