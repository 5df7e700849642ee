#pragma once

#include "wf-cli.h"

/* Does the job of @encoded_request as a server, for a client that used --host or for the window,
 * and writes its events to stdout. If the job fails, the error is sent to the client to show. */
WfExit wf_cli_serve (const char *encoded_request);
