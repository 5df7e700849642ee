#pragma once

#include "kernel/wf-translation-unit.h"

/* Sets the flags of @unit from nvcc's arguments @words, whose relative paths start in @folder. It
 * reads response files, and drops what only names inputs and outputs, links or warns. The unit's
 * target must be set.
 *
 * A flag that is not known to be harmless is kept as it is, and added to @unvetted. Such a flag may
 * run any program, so the caller must have the user's word before it compiles the unit. */
gboolean wf_flags_apply (WfTranslationUnit *unit, const char *const *words, const char *folder,
                         GPtrArray *unvetted, GError **error);

/* Whether none of @words could make nvcc run a program. */
gboolean wf_flags_are_harmless (const char *const *words);

/* The flags of @unit, without those that name architectures. */
GStrv wf_flags_dup_without_archs (const WfTranslationUnit *unit);

/* Splits a command as a shell would, but expands nothing. */
GStrv wf_flags_split (const char *command, GError **error);
