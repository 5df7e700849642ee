#pragma once

#include "input/wf-reader.h"

/* Reads what ptxas, a linker or cuobjdump printed, from among any other text. @text is valid UTF-8
 * without NUL bytes. Finding no kernel is not an error; the reader is told why. */
gboolean wf_log_read (WfReader *reader, const char *text, gsize length, GError **error);
