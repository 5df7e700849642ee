#pragma once

#include "kernel/tuning/wf-edit.h"
#include "toolchain/wf-compiler.h"

/* Copies the @own_files of @unit into @scratch with the edits of @patch, and returns the unit
 * that compiles the copy. @included are the headers of the original. Lines and file names stay
 * those of the original. */
WfTranslationUnit *wf_copy_new_unit (const WfTranslationUnit *unit, const char *const *included,
                                     const char *const *own_files, const GPtrArray *patch,
                                     const WfScratch *scratch, GError **error);

/* Turns the paths of the headers that the copy of @unit @included back into those of the originals.
 * It fails if the compiler read the original of a file that @patch edits. */
gboolean wf_copy_restore_paths (const WfTranslationUnit *unit, GStrv included,
                                const GPtrArray *patch, const WfScratch *scratch, GError **error);
