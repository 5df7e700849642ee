#pragma once

#include <glib.h>

/* What the command line needs to know before and after it traces. */

/* The path of the library. Fails if this build or this install has none, or another tool has taken
 * the driver's hook. */
char *wf_injection_dup_library (GError **error);

/* Fail if there is no driver, and if it has no GPU. Only the second starts it. */
gboolean wf_injection_check_driver (GError **error);
gboolean wf_injection_check_gpu (GError **error);
