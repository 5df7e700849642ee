#pragma once

#include "advice/wf-finding.h"

/* Adds to @list a note for each assumption or caveat behind the results of a evaluated @row. */
void wf_notes_add (GArray *list, const WfRow *row);
