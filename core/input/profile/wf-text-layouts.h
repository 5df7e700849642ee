#pragma once

#include "input/profile/wf-lines.h"

/* Each reads one profiler's text into @profile, and fails only if the work is cancelled or beyond a
 * limit. */
gboolean wf_ncu_text_read (WfProfile *profile, WfLines *lines, GError **error);
gboolean wf_nsys_text_read (WfProfile *profile, WfLines *lines, GError **error);
gboolean wf_nvprof_text_read (WfProfile *profile, WfLines *lines, GError **error);
