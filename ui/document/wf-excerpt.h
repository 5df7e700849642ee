#pragma once

#include "document/wf-source.h"

/* The lines around @line of one of @source's inputs, each after its number. @out_index is where
 * that line stands among them. NULL if it cannot be had. Any thread may call it. */
char *wf_excerpt_new (const WfSource *source, const char *file, int line, int *out_index);
