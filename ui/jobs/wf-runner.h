#pragma once

#include "document/wf-document.h"

/* Runs and tunes the user's program for a document, which gets the kernels as they come. It emits
 * "changed" as it goes. Loading anything else into the document stops it. */
#define WF_TYPE_RUNNER (wf_runner_get_type ())
G_DECLARE_FINAL_TYPE (WfRunner, wf_runner, WF, RUNNER, GObject)

typedef enum
{
  WF_TASK_TRACE,
  WF_TASK_TUNE_CURRENT,
  WF_TASK_TUNE_HOTTEST,
  WF_N_TASKS,
} WfTask;

WfRunner *wf_runner_new (WfDocument *document);

/* Stops whatever is running. A trace of the program on show is compared with the run before. */
void wf_runner_start (WfRunner *self, WfProgram *program, WfTask task);

/* Stops the program, and keeps what was recorded so far. */
void wf_runner_stop (WfRunner *self);

/* Stops, and forgets the run. */
void wf_runner_forget (WfRunner *self);

typedef struct
{
  WfSource *source;   /* The source for the program that the user ran last, or NULL. */
  WfProgram *program; /* As it was typed. That of a workspace's source lacks its values. */
  WfTask task;
  gboolean is_busy, has_failed;
  char *text;      /* What it is doing, or how that ended. */
  double fraction; /* Below 0 if it is not known. */
} WfRunnerState;

const WfRunnerState *wf_runner_get_state (const WfRunner *self);

/* The last lines of what the program printed, to stdout and stderr. */
GtkTextBuffer *wf_runner_get_output (const WfRunner *self);
