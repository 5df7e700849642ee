#pragma once

#include "input/binary/wf-binary.h"

/* Recognises what kind of input @bytes are, and gives them to the reader of that kind. */
gboolean wf_content_read (WfReader *reader, const char *bytes, gsize length, WfBinaryHints hints,
                          GError **error);
