#pragma once

#include "replay/wf-layout.h"

/* Gives a capture's memory the addresses that it had in its program. */

/* Reserves the addresses. Call it before creating a context, which takes addresses for itself.
 * Fails with G_FILE_ERROR_EXIST if some are taken already. */
gboolean wf_addresses_reserve (const WfLayout *layout, GError **error);

/* Maps memory at the reserved addresses for @device, whose context must be current. Sets
 * @out_has_moved if the driver cannot map host memory this way, and GPU memory was used instead. */
gboolean wf_addresses_map (const WfLayout *layout, int device, gboolean *out_has_moved,
                           GError **error);
