#pragma once

#include "base/wf-json.h"
#include "input/wf-reader.h"
#include "kernel/wf-fields.h"

/* Handles column titles and JSON keys that are not the name of any field. */

#define WF_NO_FIELD WF_N_FIELDS
#define WF_SHOWN_TITLE_CHARS 40

/* The field that @title is a nickname or a misspelling of, or WF_NO_FIELD. */
WfField wf_title_guess_field (const char *title);

/* The columns of an exported report, as the keys of an object. Its result columns are recomputed on
 * loading, so ignoring them needs no warning. */
json_t *wf_titles_dup_exported (void);

/* Warns that the @titles are ignored. @noun is "column" or "key". A title that seems to mean a
 * field missing from @read raises a WF_WARNING_GAP instead of a plain warning. */
void wf_titles_warn (WfReader *reader, int line, const char *noun, const GPtrArray *titles,
                     WfFields read);
