#pragma once

/* How Warpfit learns the nvcc commands of any build. It preloads the injected library into all the
 * build's processes. In an nvcc, that library writes a file to the folder that this variable names:
 * the working folder, the program's path, and its arguments, each ended by a NUL. */
#define WF_COMMAND_LOG_VARIABLE "WARPFIT_COMMAND_LOG"
