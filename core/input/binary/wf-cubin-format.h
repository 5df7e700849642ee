#pragma once

/* In a symbol's st_other. */
#define WF_SYMBOL_IS_KERNEL 0x10
#define WF_SYMBOL_SPACE 0xE0
#define WF_SYMBOL_IS_SHARED 0x40

/* If any kernel of a module has extern __shared__ memory, the shared memory of every kernel is
 * aligned to this. A smaller alignment therefore rules it out. */
#define WF_DYNAMIC_SHARED_ALIGNMENT 16
