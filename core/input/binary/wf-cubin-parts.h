#pragma once

#include <glib.h>

/* Extracts the parts of a cubin that are needed to replay and recompile a kernel. A damaged cubin
 * gives empty results rather than an error. */

/* The names of its __device__ variables, or of its __constant__ ones. */
GStrv wf_cubin_dup_variables (GBytes *cubin, gboolean are_constant);

/* The ptxas options that the cubin was built with, limited to those that only affect code
 * generation. Cubins record their options from CUDA 13 on. */
GStrv wf_cubin_dup_options (GBytes *cubin);

/* The checksum of wf-checksum.h for the kernel called @name; 0 if there is none. */
guint32 wf_cubin_find_checksum (GBytes *cubin, const char *name);
