#pragma once

#include "inject/wf-cupti.h"

/* Knows which streams are being captured into graphs. A launch into such a stream does not run, and
 * waiting for the context would invalidate the graph. */

/* Call these after a call that begins a stream capture has succeeded, after one that ends it has
 * returned with any result, and before one that destroys a stream. */
void wf_stream_captures_begin (const CUpti_CallbackData *call);
void wf_stream_captures_end (const CUpti_CallbackData *call);
void wf_stream_captures_forget_stream (const CUpti_CallbackData *call);

void wf_stream_captures_forget_context (CUcontext context);

bool wf_stream_captures_exist (void);
