#pragma once

#include "toolchain/wf-ptx-traits.h"

/* Compares what two runs copied back to the host, as wf-copies-format.h records it. */

typedef struct
{
  WfFloats floats;
  double everywhere;
  double where_varied; /* For the copies whose size is in `varied_sizes`. */
  GHashTable *varied_sizes;
  /* If set, `where_varied` applies to every copy, and the size of each that differs is added. */
  gboolean learns;
} WfCopyTolerance;

typedef enum
{
  WF_COPIES_MATCH,
  WF_COPIES_DIFFER,
  WF_COPIES_RESIZED, /* There are more or fewer of them, or one has another size. */
  WF_COPIES_UNRECORDED,
} WfCopiesMatch;

typedef struct
{
  WfCopiesMatch match;
  guint64 n_bytes; /* That were compared. */
  /* The largest relative difference of floats. If the copies differ, it is INFINITY unless rounding
   * may explain that. */
  double difference;
} WfCopiesComparison;

WfCopiesComparison wf_host_copies_compare (const char *folder, const char *original_folder,
                                           const WfCopyTolerance *tolerance);
