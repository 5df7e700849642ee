#pragma once

#include "model/wf-use.h"

/* Finds the patterns that fit a kernel, without trying each of thousands in turn.
 *
 * A pattern fits if it is the kernel's symbol, its demangled name (with or without its parameters,
 * template arguments or namespaces), or a glob for one of those. */
typedef struct WfPatterns WfPatterns;

/* @texts may be NULL. The patterns are numbered from 0 as they come, and are not copied. */
WfPatterns *wf_patterns_new (const char *const *texts);
void wf_patterns_free (WfPatterns *self);

/* Not after the first match. NULL takes a number, and fits nothing. */
void wf_patterns_add (WfPatterns *self, const char *text);

/* Lends the numbers (guint) of those that fit @use, whose name must live as long as @self. First
 * come those that are its whole name, then those that name its function, and then other globs. */
const GArray *wf_patterns_match (WfPatterns *self, const WfUse *use);

/* Whether that pattern has fitted any kernel so far. */
gboolean wf_patterns_has_matched (const WfPatterns *self, guint number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfPatterns, wf_patterns_free)
