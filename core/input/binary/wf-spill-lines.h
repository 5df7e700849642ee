#pragma once

#include <gelf.h>
#include <glib.h>

/* An instruction that spills or refills a register. */
typedef struct
{
  guint kernel; /* Its index in the cubin. */
  guint32 section, offset;
} WfSpill;

/* Sets the elements of @sites, one for each kernel, to the source lines of its @spills (WfSpill),
 * if @elf has any. They are written as in wf-spill-sites.h, and the caller frees them. */
void wf_spill_lines_find (Elf *elf, const GArray *spills, char **sites);
