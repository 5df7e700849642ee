#pragma once

#include <glib.h>

/* Returns a short display name for each of @titles (distinct demangled names), in the same order.
 *
 * A label always has the function's whole name. If the template arguments are long, it keeps only
 * those that distinguish it from other instantiations: "sort<…, 128, …, half>". A repeated argument
 * is shown with a count: "float ×8". Namespaces and parameters are added only where two labels
 * would otherwise be equal. */
GPtrArray *wf_labels_new (const GPtrArray *titles);
