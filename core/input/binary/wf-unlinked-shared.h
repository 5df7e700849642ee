#pragma once

#include <gelf.h>
#include <glib.h>

/* Under -rdc, ptxas gives a kernel only the shared variables that no other code can name. The
 * linker adds those of templates, inline functions, callees and file scope. This finds them all, by
 * following the relocations of the kernel's code. */
typedef struct WfUnlinkedShared WfUnlinkedShared;

/* @large_indexes may be NULL. The arguments must outlive the result. */
WfUnlinkedShared *wf_unlinked_shared_new (Elf *elf, Elf_Data *symbols, Elf_Data *large_indexes,
                                          gsize n_sections, gsize n_symbols, gsize file_bytes);
void wf_unlinked_shared_free (WfUnlinkedShared *self);

/* The bytes that the kernel in section @code uses. Ask once for each kernel. Returns WF_UNKNOWN if
 * the cubin is damaged. */
gint64 wf_unlinked_shared_measure (WfUnlinkedShared *self, guint32 code);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfUnlinkedShared, wf_unlinked_shared_free)
