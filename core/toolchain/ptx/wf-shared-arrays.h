#pragma once

#include "toolchain/ptx/wf-ptx-access.h"

/* Follows PTX from its start, and knows which variable in shared memory each register points into.
 * It ignores branches, so that is a guess to be checked at run time. */
typedef struct WfSharedArrays WfSharedArrays;

typedef struct
{
  WfToken name;
  gint64 bytes; /* 0 if the launch gives its size. */
} WfSharedArray;

WfSharedArrays *wf_shared_arrays_new (void);
void wf_shared_arrays_free (WfSharedArrays *self);

/* Call this for each @word of the text, with the lexer that stands just after it. */
void wf_shared_arrays_read (WfSharedArrays *self, WfToken word, WfLexer rest);

/* The variable that @name is or points into, or NULL. */
const WfSharedArray *wf_shared_arrays_find (const WfSharedArrays *self, WfToken name);

/* Whether the base of @access is a register with an address in shared memory, which may have only
 * 32 bits. Its name does not tell, as that need not start with %. */
gboolean wf_shared_arrays_is_narrow (const WfSharedArrays *self, const WfPtxAccess *access);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfSharedArrays, wf_shared_arrays_free)
