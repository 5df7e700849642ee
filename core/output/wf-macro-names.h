#pragma once

#include <glib.h>

/* The names of one kernel's macros in a header. */
typedef struct
{
  char *prefix;      /* "WARPFIT_REDUCE", which all but the next start with. */
  char *max_threads; /* "WARPFIT_REDUCE_MAX_THREADS". */
} WfMacroNames;

/* A WfMacroNames for each of the @groups of wf-groups.h. No two macros get the same name. */
GArray *wf_macro_names_new (const GPtrArray *groups);
