#pragma once

#include "kernel/wf-fields.h"

/* The largest error allowed for a rounded shared memory size. Nsight Systems is the coarsest
 * profiler: it prints sizes to 0.001 MB. */
#define WF_ROUNDING_BYTES 1000

/* The kind of input that a record came from. */
typedef enum
{
  WF_ORIGIN_ROW, /* A row of a table or a profile. */
  /* A profile's row without registers, usable only if another input has the kernel. */
  WF_ORIGIN_TIMING,
  WF_ORIGIN_CODE,     /* Finished code. */
  WF_ORIGIN_PTXAS,    /* The same, but a linker may still replace its figures. */
  WF_ORIGIN_UNLINKED, /* An -rdc object: left out if another input has its finished code. */
} WfOrigin;

/* What one input says about one kernel. Its strings are interned. */
typedef struct
{
  WfLaunch launch;
  WfOrigin origin;
  guint input;         /* Which input, from 1. */
  gboolean is_dropped; /* Other records cover this one, so it is left out of the result. */
  /* Warpfit compiled it, so its hidden names are not those of a build. */
  gboolean is_compiled_here;
  /* It is from a log or listing of -rdc code, which leaves out what the linker will add. */
  gboolean is_relocatable;

  /* For wf-merge.c: the precedence of the record that gave it its launch site, or 0. */
  int site_precedence;

  const char *evaluated_on; /* For a row of our own export, the architecture of its results. */

  /* For log/wf-linking.c: the index, plus 1, of the previous ptxas record with this name; and
   * whether a linker has replaced this one's values. */
  guint previous;
  gboolean is_linked;
} WfKernelRecord;

static inline gboolean
wf_kernel_record_is_row (const WfKernelRecord *self)
{
  return self->origin == WF_ORIGIN_ROW || self->origin == WF_ORIGIN_TIMING;
}

/* Returns the fields in which @incoming contradicts the build of @known, or none if they may be the
 * same build. It tolerates the known differences in how tools report one build. */
WfFields wf_kernel_record_contradict_build (const WfLaunch *incoming, const WfLaunch *known);

/* The same for two records. The log or listing of an -rdc object may have less shared memory than
 * the object, since it leaves out what the linker will add. */
WfFields wf_kernel_record_contradict (const WfKernelRecord *incoming, const WfKernelRecord *known);

/* The same for the launch fields of @incoming and @known. */
WfFields wf_kernel_record_contradict_launch (const WfLaunch *incoming, const WfLaunch *known);

/* An export for several architectures repeats each kernel once per architecture. This drops the
 * repeats. */
void wf_kernel_records_drop_matrix (GArray *records);

/* Creates a hash table in which two WfKernelRecords are equal if they agree in everything that
 * decides which build they belong to. */
GHashTable *wf_kernel_record_new_set (void);
