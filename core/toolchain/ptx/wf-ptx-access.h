#pragma once

#include "toolchain/ptx/wf-ptx-lexer.h"

typedef enum
{
  WF_ACCESS_READS = 1,
  WF_ACCESS_WRITES = 2,
  WF_ACCESS_IS_SHARED = 4,
  WF_ACCESS_IS_GENERIC = 8, /* Only its address tells whether it is shared, global or local. */
} WfAccessKind;

/* A load, a store or an atomic, in global or shared memory. */
typedef struct
{
  WfAccessKind kind;
  int bytes;
  WfToken base, offset; /* Of its address. The offset may be empty. */
} WfPtxAccess;

/* Returns FALSE if @opcode is no such access. @operands stands just after it. */
gboolean wf_ptx_access_read (WfToken opcode, WfLexer operands, WfPtxAccess *out);

/* Opens a block of PTX in which the 64-bit register warpfit_a has the access's address. With
 * @is_narrow, its base is a register that may have only 32 bits. */
void wf_ptx_access_open_block (const WfPtxAccess *self, gboolean is_narrow, GString *out);

/* The size of the type in a @word such as "ld.v4.f32" or ".bf16x2". */
int wf_ptx_count_type_bytes (WfToken word);
