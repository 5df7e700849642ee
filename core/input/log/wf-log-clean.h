#pragma once

#include <glib.h>

/* Stands for a line break that is no line of the file, such as a \n in a quoted string. */
#define WF_SOFT_BREAK '\v'

/* Undoes what changes single characters of a log: colour codes, string escapes, HTML entities,
 * typographic quotes and spaces, and line ends. @text is valid UTF-8 without NUL bytes. The only
 * control characters of the result are '\n' and WF_SOFT_BREAK. */
char *wf_log_dup_clean (const char *text, gsize length);
