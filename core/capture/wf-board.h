#pragma once

#include "base/wf-progress.h"
#include "base/wf-remedy.h"
#include "capture/wf-board-format.h"
#include "trace/wf-recording.h"

/* Warpfit's side of the folder that wf-board-format.h describes. Freeing it removes the folder,
 * with the captures that are still in it. */
typedef struct WfBoardFolder WfBoardFolder;

/* A countdown that never runs out. */
#define WF_NEVER ((gint64)1 << 62)

/* A launch that is waiting for an answer. */
typedef struct
{
  char *name;
  WfSpoolSetup setup;
  guint32 ticket;
} WfOpenOffer;

WfBoardFolder *wf_board_folder_new (const char *parent, WfProgress *progress, GError **error);
void wf_board_folder_free (WfBoardFolder *self);

WfBoard *wf_board_folder_get_board (const WfBoardFolder *self);

/* The folder of capture @number or, for 0, the whole one. */
char *wf_board_folder_dup_path (const WfBoardFolder *self, guint number);

gint64 wf_board_folder_get_free_bytes (const WfBoardFolder *self);

/* An observer for a board. Its `is_awaited` is wf_board_watcher_poll(). */
typedef struct
{
  WfRecordingObserver observer;
  WfBoardFolder *folder;
  const WfOpenOffer *offer; /* The one for `watch` to answer, or NULL. It is lent until then. */
} WfBoardWatcher;

gboolean wf_board_watcher_poll (WfRecordingObserver *observer);

/* Answers the watcher's offer. Unless @limits is NULL, it asks for a capture, and returns its
 * number. It returns 0 if it could not ask. */
guint wf_board_folder_answer (WfBoardFolder *self, const WfCaptureRequest *limits,
                              WfLoadedCode *code);

/* Lets no launch be offered, until its kernel's countdown is set. */
void wf_board_close (WfBoard *self);

void wf_board_set_countdowns (WfBoard *self, const char *name, const WfSpoolSetup *setup,
                              gint64 of_kernel, gint64 of_configuration);

/* Tells configurations apart as far as an offer and a record can both show it. Never 0. */
guint64 wf_configuration_hash (const char *name, const WfSpoolSetup *setup);

/* Why a @request that has not been saved failed. */
WfReason wf_capture_request_explain (const WfCaptureRequest *request, WfRemedy *out_remedy);
