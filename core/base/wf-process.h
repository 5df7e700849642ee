#pragma once

#include "base/wf-progress.h"

/* Runs another program to its end: a compiler, ssh, our own command line for the window, or the
 * user's program. It blocks, and any thread may call it. */

/* Where the program's stderr goes. */
typedef enum
{
  WF_ERRORS_SHARED, /* To this process's stderr. */
  WF_ERRORS_MERGED, /* Into the same stream as its stdout. */
  WF_ERRORS_KEPT,   /* Into the outcome's `errors`. */
} WfErrorRoute;

typedef struct
{
  int exit_status; /* -1 if it did not exit by itself. */
  int signal;      /* The signal that ended it, or 0. */
  gboolean fell_silent;
  GString *results; /* The part of its stdout that `on_line` did not consume. */
  GString *errors;  /* Only the last few KiB. */
} WfProcessOutcome;

/* Only `argv` must be set. To give `on_line` more to work with, embed this as the first member of a
 * larger struct. */
typedef struct WfProcess WfProcess;

struct WfProcess
{
  const char *const *argv;        /* The program is looked for on our PATH. No shell is involved. */
  const char *const *environment; /* NAME=VALUE items, which are laid over our environment. */
  const char *directory;          /* Where it starts. */
  GBytes *input;                  /* Its stdin. */
  int input_fd;                   /* A descriptor to use as its stdin instead, unless this is 0. */
  WfErrorRoute errors;

  /* By default, the program's stdout is captured as its "results", and its stdin is empty unless
   * one is given above. These flags let it inherit ours instead. */
  gboolean keeps_stdin, keeps_stdout;

  /* Set for the user's own program, which must start as it would without Warpfit: it inherits our
   * open descriptors and ignored signals. Stopping it also stops its descendants. */
  gboolean is_guest;

  /* Called with each complete line of the results, without the newline. An error stops the
   * program. */
  gboolean (*on_line) (WfProcess *self, const char *line, GError **error);

  /* Called at least ten times a second until the program ends, and may remove text from @results.
   * Returning FALSE stops the program without an error. */
  gboolean (*on_tick) (WfProcess *self, GPid pid, GString *results);
  int tick_ms; /* If not 0, it is called this often instead. */

  /* With WF_ERRORS_KEPT, gets all of its stderr as it comes. */
  void (*on_errors) (WfProcess *self, const char *bytes, gsize length);

  guint silence_s; /* Stop the program after this long without results. 0 means no limit. */
  guint grace_s;   /* The time from SIGTERM to SIGKILL, in which results still count. */

  /* Runs the program in its own process group. Stopping it then also stops the programs that it
   * started, but it cannot use the terminal. */
  gboolean has_own_group;
};

/* Succeeds if the program ended by itself, with any status, or was stopped for its silence. Fails
 * if it was cancelled or `on_line` failed, and with a G_SPAWN_ERROR if it could not be started.
 * @out must be cleared in every case. */
gboolean wf_process_run (WfProcess *self, const WfProgress *progress, WfProcessOutcome *out,
                         GError **error);

void wf_process_outcome_clear (WfProcessOutcome *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfProcessOutcome, wf_process_outcome_clear)
