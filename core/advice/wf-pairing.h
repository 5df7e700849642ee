#pragma once

#include "advice/wf-report.h"

/* Finds the row of @before that each row of @after is a rebuild of, or NULL where there is none. No
 * row is given twice. Free the array with g_free(). */
const WfRow **wf_pairing_new (const WfReport *before, const WfReport *after);
