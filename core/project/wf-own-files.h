#pragma once

#include "kernel/wf-translation-unit.h"

/* The canonical paths of the unit's file, and then of those headers among the @included that belong
 * neither to the system nor to the toolkit. */
GStrv wf_own_files_new (const WfTranslationUnit *unit, const char *const *included);

/* Whether @path is @folder or lies under it. Both must be canonical. */
gboolean wf_path_is_under (const char *path, const char *folder);

/* The absolute @path as it is shown: relative to the current folder if it is near that, unless it
 * @stays_absolute. */
char *wf_path_dup_shown (const char *path, gboolean stays_absolute);
