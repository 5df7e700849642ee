#pragma once

#include "input/wf-reader.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* Each target defines this. @bytes holds exactly @length bytes, so that a read beyond is caught. */
gboolean fuzz_read (WfReader *reader, const char *bytes, gsize length, GError **error);
