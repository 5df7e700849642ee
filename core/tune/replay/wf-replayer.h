#pragma once

#include "tune/replay/wf-machine.h"

/* The work of the process that replays the kernel called @name: answers the orders that come over
 * the socket @fd, until that is closed or the machine has failed. */
void wf_replayer_serve (int fd, const char *name, WfMachineOpenFunc open_machine);
