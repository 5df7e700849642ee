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
} WfEditPlace;

/* One change to the user's source, as a snippet. A patch is a GPtrArray of them. */
typedef struct
{
  WfEditPlace place;
  GString *remark; /* It continues the comment that names the place, and may have several lines. */
  GString *code;
} WfEdit;

GPtrArray *wf_patch_new (void);

/* Appends an edit with no remark and no code yet, and lends it. */
WfEdit *wf_patch_add (GPtrArray *patch, WfEditPlace place);

/* The code of each edit, under a comment that says where it goes; NULL if @patch is. */
char *wf_patch_dup_text (const GPtrArray *patch);
