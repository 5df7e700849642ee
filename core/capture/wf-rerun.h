#pragma once

#include "capture/wf-board.h"
#include "trace/wf-recording.h"

/* A launch that the first run showed to matter, and did not capture. */
typedef struct
{
  guint entry;
  const char *name;
  WfSpoolSetup setup;
  WfLaunchSample sample;
  guint capture; /* The second run sets this to the number of its request. */
} WfMissedLaunch;

/* Runs the program of the recording @first again, and asks the new @folder for the @missed launches
 * and no others. Its output goes where the first run's went. If it fails and the first run did not,
 * the first's trace says so. */
gboolean wf_rerun (WfRecording *first, WfBoardFolder *folder, GArray *missed, WfProgress *progress,
                   GError **error);
