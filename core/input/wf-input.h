#pragma once

#include "base/wf-progress.h"
#include "model/wf-catalog.h"
#include "model/wf-kernel-list.h"

typedef struct
{
  const WfCatalog *catalog;

  /* The rest may be NULL. */
  const WfArch *target;              /* Settles text that names none; sources compile for it. */
  const char *target_code;           /* The target as typed, where a suffix matters: "sm_90a". */
  const char *encoding;              /* Of text that is not UTF-8. */
  const char *const *compiler_flags; /* For .cu and .ptx files. */
  WfProgress *progress;
} WfReadOptions;

/* Reads files, directories and "-" (stdin) of any kind that we know, and merges them. Fails if no
 * kernel is found at all. May be slow, and may run on any thread. */
WfKernelList *wf_input_read_paths (const char *const *paths, const WfReadOptions *options,
                                   GError **error);

/* The same for bytes at hand, such as a paste. @label stands in for the file's name. */
WfKernelList *wf_input_read_bytes (const char *label, const char *bytes, gsize length,
                                   const WfReadOptions *options, GError **error);
