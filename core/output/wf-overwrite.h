#pragma once

#include "output/wf-export.h"

/* These refuse an output that would destroy what cannot be made again. A file is recognised under
 * any of its names. A @path that is NULL, or "-" for stdout, is never refused. */

/* The kind of file that is about to be written, which decides what input it may replace. */
typedef enum
{
  WF_EXPORT_OTHER,
  WF_EXPORT_REPORT,
  WF_EXPORT_SELECTION, /* A report that may leave out builds or launches that were read. */
  WF_EXPORT_RESULTS,   /* Saved validation results, written again as they are. */
  WF_EXPORT_ARCHS,
  WF_EXPORT_WORKSPACE,
} WfExportKind;

/* Refuses a file of a kept capture, and one of the @inputs unless that is an earlier export of the
 * same @kind and @format and nothing in it would be lost. @inputs may be NULL, and "-" among them
 * is stdin. */
gboolean wf_overwrite_check (const char *path, WfExportKind kind, WfFormat format,
                             const char *const *inputs, GError **error);

/* Refuses a file that @command names, even one that the program has yet to write. The program
 * starts in @directory, or here if that is NULL. */
gboolean wf_overwrite_check_program (const char *path, const char *const *command,
                                     const char *directory, GError **error);

/* Refuses a place that a capture in @folder has, or will need. @folder may be NULL. */
gboolean wf_overwrite_check_capture (const char *path, const char *folder, GError **error);
