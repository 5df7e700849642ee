#pragma once

#include "input/binary/wf-cubin.h"

/* An instruction that spills or refills a register. */
typedef struct
{
  guint kernel; /* Its index in the cubin. */
  guint32 section, offset;
} WfSpill;

/* Gives the kernels of @cubin the source lines of their @spills (WfSpill), if @elf has any. */
void wf_spill_lines_add (WfCubin *cubin, Elf *elf, const GArray *spills);
