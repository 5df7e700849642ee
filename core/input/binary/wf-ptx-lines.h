#pragma once

#include <glib.h>

/* A cubin that was built with -lineinfo holds its PTX without the source lines. This returns that
 * PTX for the kernel called @name alone, with a .loc before each access to memory again; or NULL if
 * @cubin does not tell the lines. */
char *wf_cubin_dup_ptx_with_lines (GBytes *cubin, const char *name);
