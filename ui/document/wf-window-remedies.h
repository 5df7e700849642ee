#pragma once

#include "base/wf-remedy.h"

/* The remedies of errors and warnings, in the window's terms. */
extern const WfRemedies wf_window_remedies;
