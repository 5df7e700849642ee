#pragma once

#include "replay/wf-replay-backend.h"

/* The work of the process that replays the kernel called @name: replies the requests that come over
 * the socket @fd, until that is closed or the backend has failed. */
void wf_replayer_serve (int fd, const char *name, WfReplayBackendOpenFunc open_backend);
