#pragma once

#include <glib.h>

#define WF_ERROR (wf_error_quark ())

typedef enum
{
  WF_ERROR_INPUT,       /* Bad usage or input: exit status 2. */
  WF_ERROR_OUTPUT,      /* A file could not be written: exit status 2. */
  WF_ERROR_UNAVAILABLE, /* No usable GPU or toolkit: exit status 3. */
  WF_ERROR_CANCELLED,
} WfError;

GQuark wf_error_quark (void);

/* Sets a WF_ERROR_INPUT and returns FALSE, for `return wf_refuse (error, ...)`. */
gboolean wf_refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);
