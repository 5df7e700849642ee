#pragma once

#include "tune/replay/wf-layout.h"

/* Gives a capture's memory the addresses that it had in its program. */

/* Before there is a context, which takes addresses for itself. Fails with G_FILE_ERROR_EXIST if
 * some are taken already. */
gboolean wf_addresses_reserve (const WfLayout *layout, GError **error);

/* Then puts memory there, for @device, whose context is current. Sets @out_has_moved if the driver
 * cannot map the host's memory like that, and the GPU's had to stand in. */
gboolean wf_addresses_map (const WfLayout *layout, int device, gboolean *out_has_moved,
                           GError **error);
