#pragma once

#include "input/wf-reader.h"
#include "kernel/wf-fields.h"

/* Handles column titles and JSON keys that are not the name of any field. */

#define WF_SHOWN_TITLE_CHARS 40

/* The field that @title is a nickname or a misspelling of, or WF_NO_FIELD. */
WfField wf_title_guess_field (const char *title);

/* Warns that the @titles are ignored. @noun is "column" or "key". A title that seems to mean a
 * field missing from @read raises a WF_WARNING_GAP instead of a plain warning. */
void wf_titles_warn (WfReader *reader, int line, const char *noun, const GPtrArray *titles,
                     WfFields read);
