#pragma once

#include "capture/wf-capture-set.h"
#include "capture/wf-tune-options.h"
#include "trace/wf-recording.h"

/* Fills a capture set while a program is traced. */
typedef struct WfCapturer WfCapturer;

/* Sets up the @recording, which the caller then runs. After that, each entry of @set has a
 * capture, or an `obstacle` that says why not. The capturer borrows its arguments. */
WfCapturer *wf_capturer_new (WfRecording *recording, const WfTuneOptions *options,
                             WfCaptureSet *set, WfProgress *progress, GError **error);
void wf_capturer_free (WfCapturer *self);

/* The number of launches that a second run is to capture. It is 0 unless the options allow one. */
guint wf_capturer_count_missed (const WfCapturer *self);

/* Runs the program again with the same input, to capture those. If that run fails and the first did
 * not, the trace says so. */
gboolean wf_capturer_rerun (WfCapturer *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfCapturer, wf_capturer_free)
