#pragma once

#include <glib.h>

/* When a template argument changes, one instance vanishes from a build and another appears. Given
 * the demangled names (char *) that are @gone and those that are @fresh, this maps each gone name
 * to the fresh one that took its place, where that is unambiguous. The table borrows the names, and
 * compares their addresses. */
GHashTable *wf_instances_find_successors (const GPtrArray *gone, const GPtrArray *fresh);
