#pragma once

#include <glib.h>

/* What the command line needs to know before and after it traces. */

/* The path of libwarpfit-inject.so. Fails if this build or this install has none, or if another
 * tool has set CUDA_INJECTION64_PATH. */
char *wf_injection_dup_library (GError **error);

/* The first fails if there is no driver, and the second if the driver has no usable GPU. Only the
 * second calls cuInit(). */
gboolean wf_injection_check_driver (GError **error);
gboolean wf_injection_check_gpu (GError **error);

/* Fails if CUDA processes run as clients of MPS here. */
gboolean wf_injection_check_no_mps (GError **error);
