#pragma once

#include "hardware/wf-catalog.h"
#include "toolchain/wf-scratch.h"
#include "trace/wf-trace.h"

/* A launch that was chosen for tuning, or that the edit of such a launch would reach. */
typedef struct
{
  guint launch;          /* Its index in the trace. */
  gint64 program_ns;     /* The time of such a launch in the program, or WF_UNKNOWN. */
  WfReason obstacle;     /* Why it was not captured. Its text belongs to the trace's launches. */
  WfRemedy remedy;       /* How it could be. */
  gint64 carveout_bytes; /* The shared memory that the driver gave an SM, if it is above 0. */
} WfCaptureEntry;

static inline gboolean
wf_capture_entry_is_saved (const WfCaptureEntry *self)
{
  return self->obstacle.id == WF_REASON_NONE;
}

/* A private folder of captures. The nth entry, from 1, has the folder called n, and the file
 * WF_CAPTURE_INDEX has the trace and the entries. */
typedef struct
{
  char *folder;
  GArray *entries;

  WfScratch *scratch; /* Private. */
} WfCaptureSet;

#define WF_CAPTURE_INDEX "capture.json"

/* Makes an empty set in @kept_folder, which must be new or empty, and is left in place. If that is
 * NULL, a temporary folder is used, which is removed when the set is freed or this process ends in
 * any way. */
WfCaptureSet *wf_capture_set_new (const char *kept_folder, WfProgress *progress, GError **error);

/* Opens a set that was kept, and fills in the empty @trace. After a failure, @trace may be partly
 * filled. */
WfCaptureSet *wf_capture_set_open (const char *folder, WfTrace *trace, WfCatalog *catalog,
                                   GError **error);

/* Parses the text of WF_CAPTURE_INDEX, as wf_capture_set_open() does. Returns the entries. */
GArray *wf_capture_index_read (const char *text, gsize length, WfTrace *trace, WfCatalog *catalog,
                               GError **error);

void wf_capture_set_free (WfCaptureSet *self);

/* Writes the index. */
gboolean wf_capture_set_save (const WfCaptureSet *self, const WfTrace *trace, GError **error);

static inline WfCaptureEntry *
wf_capture_set_get (const WfCaptureSet *self, guint index)
{
  return &g_array_index (self->entries, WfCaptureEntry, index);
}

/* The path of the file @name in the folder of the entry at @index, or of that folder if @name is
 * NULL. */
char *wf_capture_set_dup_path (const WfCaptureSet *self, guint index, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfCaptureSet, wf_capture_set_free)
