#pragma once

#include "document/wf-document.h"

#include <adwaita.h>

/* A part of the window that shows the document, which it gets from its window. It is updated only
 * while it is mapped, so hidden pages do not slow down a slider. */
#define WF_TYPE_PANE (wf_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (WfPane, wf_pane, WF, PANE, AdwBin)

struct _WfPaneClass
{
  AdwBinClass parent_class;

  /* The properties of the document that it shows, up to a NULL. By default that is "row". */
  const char *const *watched;
  void (*update) (WfPane *self, WfDocument *document);
};

/* NULL until the pane is in a window. */
WfDocument *wf_pane_get_document (WfPane *self);

/* Updates the pane now if it can be seen; otherwise that happens when it is shown. */
void wf_pane_update (WfPane *self);

/* Whether the pane is being updated. A control's signal then comes from the update, not from the
 * user. */
gboolean wf_pane_is_updating (WfPane *self);
