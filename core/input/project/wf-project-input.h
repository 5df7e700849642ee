#pragma once

#include "input/wf-reader.h"

/* Reads the compilation database at @path. @out_is_empty tells that it compiles no CUDA. */
gboolean wf_project_input_read_database (WfReader *reader, const char *path, gboolean *out_is_empty,
                                         GError **error);

/* Reads a .cu file as a project of that one file. */
gboolean wf_project_input_read_file (WfReader *reader, const char *path, GError **error);
