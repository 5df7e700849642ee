#pragma once

#include <stdbool.h>

typedef bool (*WfTryLibrary) (const char *path);

/* Offers each libcupti that the user has to @try, in the order that docs/tracing.md gives, until it
 * takes one. */
bool wf_cupti_search (WfTryLibrary try);
