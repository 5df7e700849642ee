#pragma once

#include <glib.h>

/* What replaying and recompiling a kernel need of its cubin. A damaged cubin has none of it. */

/* The names of its __device__ variables, or of its __constant__ ones. */
GStrv wf_cubin_dup_variables (GBytes *cubin, gboolean are_constant);

/* Those of the options that ptxas had which shape the code and can do nothing else. Cubins record
 * them from CUDA 13 on. */
GStrv wf_cubin_dup_options (GBytes *cubin);

/* A checksum of the machine code of the kernel called @name; NULL if it has none. */
char *wf_cubin_dup_checksum (GBytes *cubin, const char *name);
