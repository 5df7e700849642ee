#pragma once

#include "document/wf-document.h"
#include "job/wf-job-client.h"

/* A job in a child `warpfit`, here or on a host, which is the only thing that touches a GPU. A
 * thread of its own reads the events and stores the latest results. The main loop collects those
 * ten times a second, so updates cannot pile up.
 *
 * Embed it as the first member of a struct from g_rc_box_new0(), and set the three functions. */
typedef struct WfChildJob WfChildJob;

struct WfChildJob
{
  WfJobClient client;

  /* On the job's thread: runs the job through `client`. */
  gboolean (*work) (WfChildJob *self, GError **error);

  /* On the main loop: takes the results so far, and returns whether there is anything new to show.
   * In the last call, `is_busy` is FALSE and the thread has ended. */
  gboolean (*collect) (WfChildJob *self, WfDocument *document);

  void (*clear) (WfChildJob *self); /* Frees the members. */

  /* If set, the job is forgotten when any other source is loaded into the document. */
  WfSource *source;

  /* For the main loop to read. */
  gboolean is_busy, was_stopped;
  char *step;      /* The server's last notice, or NULL. */
  double fraction; /* The progress of that step; below 0 if it is not known. */
  GError *error;   /* Why it failed. A job that was stopped has not failed. */

  /* Private. The lock guards the three members after it. */
  WfProgress progress;
  gboolean has_ended;
  GMutex lock;
  GString *new_output;
  char *new_step;
  double new_fraction;
};

/* Runs one such job at a time for a document, and emits "changed" as it goes. */
#define WF_TYPE_RUNNER (wf_runner_get_type ())
G_DECLARE_FINAL_TYPE (WfRunner, wf_runner, WF, RUNNER, GObject)

WfRunner *wf_runner_new (WfDocument *document);

/* Forgets the last job, and takes @job. An empty @host means this machine, and an empty
 * @remote_program the `warpfit` on the host's PATH. */
void wf_runner_start (WfRunner *self, WfChildJob *job, const char *host,
                      const char *remote_program);

/* Stops the job, and keeps its results so far. */
void wf_runner_stop (WfRunner *self);

/* Stops the job, and drops its results. The application stays alive until the child has exited. */
void wf_runner_forget (WfRunner *self);

/* The job that is running or ran last; or NULL. */
WfChildJob *wf_runner_get_job (const WfRunner *self);

WfDocument *wf_runner_get_document (const WfRunner *self);

/* The last lines that the child and the user's program printed, to stdout and stderr. */
GtkTextBuffer *wf_runner_get_output (const WfRunner *self);
