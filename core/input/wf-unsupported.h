#pragma once

#include <glib.h>

/* Recognises inputs that users are likely to try but Warpfit cannot read. Each function returns a
 * message that says what the input is and what to give instead, or NULL if it does not recognise
 * it. */

const char *wf_unsupported_find_by_name (const char *path);
const char *wf_unsupported_find_by_start (const char *bytes, gsize length);

/* For text in which no reader found a kernel. */
const char *wf_unsupported_find_in_text (const char *text, gsize length);
