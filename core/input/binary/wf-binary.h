#pragma once

#include "base/wf-file.h"
#include "input/wf-reader.h"

typedef struct
{
  const WfLaunch *launch; /* Fields that the kernels get where they lack them, or NULL. */
  gboolean is_found;      /* The user did not name this file, so it need not hold device code. */
  gboolean is_ours;       /* Warpfit has just compiled the file from source. */
  const char *ptx;        /* In that case, the PTX that it was assembled from, or NULL. */
} WfBinaryHints;

/* Reads the kernels of a binary, and warns about any part that cannot be read. Fails if the file is
 * damaged and yields no kernel. */
gboolean wf_binary_read (WfReader *reader, const WfFile *file, WfBinaryHints hints, GError **error);
