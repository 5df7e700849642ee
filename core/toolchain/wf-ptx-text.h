#pragma once

#include "hardware/wf-arch.h"
#include "kernel/wf-register-cap.h"

/* Reading and rewriting the text of a PTX module. */

/* What its .target directive names; zero if it has none. */
WfCode wf_ptx_find_target (const char *ptx);

/* The symbols of the kernels that it defines. */
GStrv wf_ptx_dup_entries (const char *ptx);

/* @ptx with one of the @caps on each kernel in @entries. A cap that is set replaces any bounds or
 * cap that its kernel had. */
char *wf_ptx_dup_with_caps (const char *ptx, const char *const *entries, const WfRegisterCap *caps);

/* @ptx with few enough registers for the kernel called @name to launch at any block size, whatever
 * code is added to it. */
char *wf_ptx_dup_for_any_block (const char *ptx, const char *name);
