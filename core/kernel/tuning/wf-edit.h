#pragma once

#include <glib.h>

/* Where in the user's source an edit goes. */
typedef enum
{
  WF_PLACE_SAVED, /* It was read from a file, and its code has comments that say where. */
  WF_PLACE_KERNEL,
  WF_PLACE_KERNEL_LIMIT,
  WF_PLACE_TRITON_OPTIONS,
  WF_PLACE_BODY_START,
  WF_PLACE_BEFORE_LAUNCH,
  WF_PLACE_LAUNCH,
  WF_PLACE_EACH_LAUNCH,
  WF_PLACE_RANGE, /* Its code replaces bytes of a file. */
  WF_PLACE_FLAG,  /* Its code is a -D flag. */
} WfEditPlace;

/* One change to the user's source: a snippet, unless its place is known exactly. A patch is a
 * GPtrArray of them. */
typedef struct
{
  WfEditPlace place;
  GString *remark; /* It continues the comment that names the place, and may have several lines. */
  GString *code;

  char *file; /* For WF_PLACE_RANGE, the canonical path; else NULL. */
  guint offset, length;
} WfEdit;

GPtrArray *wf_patch_new (void);

/* Appends an edit with no remark and no code yet, and lends it. */
WfEdit *wf_patch_add (GPtrArray *patch, WfEditPlace place);

/* Adds an edit that replaces bytes of @file, unless the patch has that very edit. Returns FALSE,
 * and adds nothing, if it would overlap another. The edits of one file stay in the order of their
 * bytes. */
gboolean wf_patch_replace (GPtrArray *patch, const char *file, guint offset, guint length,
                           const char *code);

/* Adds all the ranges of @other, or returns FALSE and adds none. */
gboolean wf_patch_merge (GPtrArray *patch, const GPtrArray *other);

gboolean wf_patch_edits_file (const GPtrArray *patch, const char *file);

/* Makes the edits of @file in its @text. */
void wf_patch_apply (const GPtrArray *patch, const char *file, GString *text);

/* The code of each snippet, under a comment that says where it goes; NULL if @patch is. */
char *wf_patch_dup_text (const GPtrArray *patch);
