#pragma once

#include "input/binary/wf-binary.h"

/* Recognises what kind of input @file is, and gives it to the reader of that kind. */
gboolean wf_content_read (WfReader *reader, const WfFile *file, WfBinaryHints hints,
                          GError **error);
