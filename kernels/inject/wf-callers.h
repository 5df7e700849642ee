#pragma once

/* Call this inside a launch. The first time that a kernel is launched, it tells Warpfit if the call
 * comes from a library such as cuBLAS or PyTorch, whose kernels the user cannot edit. */
void wf_callers_note_launch (const char *kernel);
