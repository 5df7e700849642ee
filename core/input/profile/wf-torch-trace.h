#pragma once

#include "base/wf-file.h"
#include "input/wf-reader.h"

/* Whether @file, plain or gzipped, starts like a trace from PyTorch's profiler. */
gboolean wf_torch_trace_is_one (const WfFile *file);

/* Reads its launches. A truncated trace gives those before the cut, with a WF_WARNING_GAP. */
gboolean wf_torch_trace_read (WfReader *reader, const WfFile *file, GError **error);
