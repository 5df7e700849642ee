#pragma once

#include "advice/wf-report.h"
#include "input/wf-read-options.h"
#include "project/patch/wf-source-patch.h"

/* The edits that are proved to leave a program's results as they are. All of them together were
 * compiled in a copy, and their launches read back.
 *
 * It is for the kernels of @report, which must have been read from source with @read_options and
 * evaluated with @report_options. It goes by the launches that the source has, whatever other
 * inputs say. */
WfSourcePatch *wf_advised_patch_new (const WfReport *report, const WfReportOptions *report_options,
                                     const WfReadOptions *read_options, GError **error);
