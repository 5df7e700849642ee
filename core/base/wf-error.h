#pragma once

#include "base/wf-remedy.h"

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

/* The same for WF_ERROR_UNAVAILABLE. */
gboolean wf_unavailable (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Moves @cause, if one is set, to @error. Returns whether there was none. */
gboolean wf_propagate (GError **error, GError **cause);

/* Adds @remedy to the WF_ERROR that was just set, and returns FALSE. An error can have several. */
gboolean wf_error_suggest (GError **error, WfRemedy remedy);
gboolean wf_error_suggests (const GError *error, WfRemedy remedy);

/* The first remedy that @error suggests, or WF_REMEDY_NONE. */
WfRemedy wf_error_get_remedy (const GError *error);

/* The error's message, followed by a line for each suggested remedy that has a sentence in
 * @remedies. Each such line starts with @lead. */
char *wf_error_dup_text (const GError *error, const WfRemedies *remedies, const char *lead);
