#pragma once

#include "kernel/wf-launch.h"

/* Finds the patterns that fit a kernel, without trying each of thousands in turn.
 *
 * A pattern fits if it is the kernel's symbol, its demangled name (with or without its parameters,
 * template arguments or namespaces), or a glob for one of those. */
typedef struct WfPatterns WfPatterns;

/* @texts may be NULL. The patterns are numbered from 0 as they come, and are not copied. */
WfPatterns *wf_patterns_new (const char *const *texts);
void wf_patterns_free (WfPatterns *self);

/* Must not be called after wf_patterns_match(). A NULL @text gets a number but matches nothing. */
void wf_patterns_add (WfPatterns *self, const char *text);

/* Returns the numbers (guint) of the patterns that match @launch, in an array that @self owns. The
 * name of @launch must live as long as @self. Patterns equal to the whole name come first, then
 * those that name the function, and then other globs. */
const GArray *wf_patterns_match (WfPatterns *self, const WfLaunch *launch);

/* Whether that pattern has fitted any kernel so far. */
gboolean wf_patterns_has_matched (const WfPatterns *self, guint number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfPatterns, wf_patterns_free)
