#pragma once

#include "input/wf-reader.h"

/* Lists the kernels of a .ptx file from its text alone, for when ptxas is not at hand. They lack
 * all that only assembling decides, so this leaves a gap. */
gboolean wf_ptx_file_read (WfReader *reader, const char *path, GError **error);
