#pragma once

#include "advice/wf-problems.h"

/* Every WfFinding about @row, most important first. The array frees their strings. */
GArray *wf_advice_list_new (const WfRow *row);

/* Only those of some @rules, a bit 1 << rule for each. */
GArray *wf_advice_list_new_of (const WfRow *row, guint rules);
