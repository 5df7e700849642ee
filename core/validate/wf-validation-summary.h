#pragma once

#include "validate/wf-validation.h"

/* The outcome in a few sentences, the main one first. Call it once the input has ended: it says so
 * if the run was cut or stopped. */
char *wf_validation_dup_summary (const WfValidation *self);
