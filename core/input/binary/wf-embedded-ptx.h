#pragma once

#include "input/binary/wf-images.h"
#include "input/wf-reader.h"

/* Gives the kernels of the cubins in @images the facts of their PTX, or marks it as deferred if
 * nobody asked for it and there is much. A @source, if not NULL, is the PTX that all of them were
 * assembled from. Fails if cancelled or beyond a limit. */
gboolean wf_embedded_ptx_read (WfReader *reader, const WfImages *images, const char *source,
                               GError **error);
