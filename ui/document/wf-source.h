#pragma once

#include "model/wf-use.h"

/* Where some kernels came from: files, or text at hand. It never changes once it is made. */
typedef struct
{
  char *title;          /* "build.log", "build.log and 2 more", "Pasted text". */
  GStrv paths;          /* Absolute; empty for text. */
  GStrv compiler_flags; /* For .cu and .ptx files; never NULL. */
  GBytes *text;         /* NULL for files. */
} WfSource;

WfSource *wf_source_new_for_paths (const char *const *paths, const char *const *compiler_flags);

/* @text may be NULL, where only the title is known. */
WfSource *wf_source_new_for_text (const char *title, GBytes *text);

WfSource *wf_source_ref (WfSource *self);
void wf_source_unref (WfSource *self);

gboolean wf_source_has_code (const WfSource *self);

/* The .cu or .ptx file among the paths that told of @use, or NULL. */
const char *wf_source_find_compilable (const WfSource *self, const WfUse *use);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfSource, wf_source_unref)
