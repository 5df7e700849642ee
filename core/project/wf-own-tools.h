#pragma once

#include <glib.h>

/* A project's commands can name any program. These functions tell the user's own compilers from the
 * rest: those that are on PATH, or installed where the system or NVIDIA puts them. Each returns the
 * path that is safe to run for @program, whose relative path starts in @folder, or NULL. */

char *wf_own_tools_dup_nvcc (const char *program, const char *folder);

/* @program may be a folder too, as for -ccbin. */
char *wf_own_tools_dup_host_compiler (const char *program, const char *folder);

/* Whether @program only caches or distributes the compiler that follows it. */
gboolean wf_own_tools_is_launcher (const char *program);
