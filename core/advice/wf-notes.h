#pragma once

#include "advice/wf-finding.h"

/* Adds to @list what the results of a judged @row rest on. */
void wf_notes_add (GArray *list, const WfRow *row);
