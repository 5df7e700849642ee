#pragma once

#include "base/wf-json.h"
#include "input/wf-reader.h"
#include "model/wf-fields.h"

/* The titles of a table's columns, or the keys of its rows, that are not ours. */

#define WF_NO_FIELD WF_N_FIELDS
#define WF_SHOWN_TITLE_CHARS 40

/* The field that @title is a nickname or a misspelling of, or WF_NO_FIELD. */
WfField wf_title_guess_field (const char *title);

/* The columns of a report, as the keys of an object. Its results are worked out anew, so nobody
 * expects them to be read. */
json_t *wf_titles_dup_exported (void);

/* Warns that the @titles of some columns or keys, as @noun says, are not read. One that seems to
 * hold a figure which is not among the fields that were @read leaves a gap. */
void wf_titles_warn (WfReader *reader, int line, const char *noun, const GPtrArray *titles,
                     WfFields read);
