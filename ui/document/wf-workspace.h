#pragma once

#include "document/wf-document.h"

#define WF_WORKSPACE_EXTENSION ".warpfit"

/* The contents of a saved workspace. docs/window.md describes the format. */
typedef struct
{
  WfLaunchList *launches;
  WfSource *source;
  WfTarget target;
  gboolean opt_in;
  guint current; /* Index in `launches`. */
  GPtrArray *what_ifs, *results;
} WfWorkspace;

/* Whether @bytes start like a workspace. The first 4 KiB are enough. */
gboolean wf_workspace_sniff (const char *bytes, gsize length);

/* Any thread may call it. */
WfWorkspace *wf_workspace_parse (const char *bytes, gsize length, const WfCatalog *catalog,
                                 GError **error);
void wf_workspace_free (WfWorkspace *self);

/* Replaces all of @document's contents, and frees @self. */
void wf_workspace_restore (WfWorkspace *self, WfDocument *document);

GBytes *wf_workspace_serialize (const WfDocument *document);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfWorkspace, wf_workspace_free)
