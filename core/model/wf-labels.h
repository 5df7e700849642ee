#pragma once

#include <glib.h>

/* Names for people, one for each of @titles (distinct demangled names), in their order.
 *
 * A label has the function's whole name. If its template arguments are long, it keeps those that
 * tell it from the other instances: "sort<…, 128, …, half>". One that repeats is counted: "float
 * ×8". Scopes and parameters come in only where two labels would otherwise be the same. */
GPtrArray *wf_labels_new (const GPtrArray *titles);
