#pragma once

#include "base/wf-progress.h"
#include "hardware/wf-catalog.h"

typedef struct
{
  const WfCatalog *catalog;

  /* The rest may be NULL. */

  /* The architecture to assume for text that names none, and to compile source files for. */
  const WfArch *target;
  const char *target_code;           /* The target as typed, where a suffix matters: "sm_90a". */
  const char *encoding;              /* Of text that is not UTF-8. */
  const char *const *compiler_flags; /* For .cu and .ptx files. */
  WfProgress *progress;
  const char *const *launch_tables; /* More paths, which must add launches and no kernels. */

  /* A binary's PTX is read if there is little of it, or if one of these asks for it. */
  gboolean reads_all_code;
  const char *const *wanted_kernels; /* Patterns. The PTX of other kernels is then left unread. */
} WfReadOptions;
