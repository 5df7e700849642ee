#pragma once

#include "input/wf-reader.h"

/* Whether the compilation database at @path has a file that can be compiled here. If it has CUDA
 * files and none can be, @error says why. */
gboolean wf_project_input_can_compile (const char *path, const WfReadOptions *options,
                                       GError **error);

gboolean wf_project_input_read_database (WfReader *reader, const char *path, GError **error);

/* Reads a .cu file as a project of that one file. */
gboolean wf_project_input_read_file (WfReader *reader, const char *path, GError **error);
