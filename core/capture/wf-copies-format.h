#pragma once

#include <stdint.h>

/* How the library inside a program records what that program copies back from the GPU. Both sides
 * come from the same build, so the format has no version. This header may use nothing but libc.
 *
 * WF_COPIES_VARIABLE names a folder. Each copy is cut into chunks, and each chunk adds a
 * WfCopyChunk to the file WF_COPIES_JOURNAL there. The bytes of a small chunk follow its record.
 * Those of a larger one are in a file that is named after its hash, either in that folder or in the
 * one that WF_KNOWN_COPIES_VARIABLE names. So a run that repeats an earlier one's results stores
 * nothing. */

#define WF_COPIES_VARIABLE "WARPFIT_COPIES"
#define WF_KNOWN_COPIES_VARIABLE "WARPFIT_KNOWN_COPIES"
#define WF_COPIES_JOURNAL "journal"

/* Warpfit makes this file, and the library removes it if it fails to record a copy. */
#define WF_COPIES_WHOLE "whole"

#define WF_COPY_CHUNK_BYTES (1 << 20)
#define WF_COPY_INLINE_BYTES 4096
#define WF_COPY_CHUNK_PATH "%s/%016llx"

typedef struct
{
  uint64_t copy_bytes; /* Of the whole copy. */
  uint64_t length, hash;
} WfCopyChunk;
