#pragma once

#include "base/wf-json.h"

/* The values that a build's constants were given are kept as one string: "TILE=8;ROWS=4". */

/* An object with a member for each name, in their order; NULL if @text is. */
json_t *wf_constant_values_to_json (const char *text);

/* NULL if @object has no values. */
char *wf_constant_values_from_json (const json_t *object);
