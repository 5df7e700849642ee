#pragma once

#include "base/wf-progress.h"

/* Runs another program to its end: a compiler, ssh, our own command line for the window, or the
 * user's program. It blocks, and any thread may call it. */

/* Where the program's stderr goes. */
typedef enum
{
  WF_ERRORS_SHARED, /* To our own. */
  WF_ERRORS_MERGED, /* Among its results. */
  WF_ERRORS_KEPT,   /* Into the outcome's `errors`. */
} WfErrorRoute;

typedef struct
{
  int exit_status; /* -1 if it did not exit by itself. */
  int signal;      /* The signal that ended it, or 0. */
  gboolean fell_silent;
  GString *results; /* What `on_line` did not take. */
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
  int input_fd;                   /* Or else this descriptor, unless it is 0. */
  WfErrorRoute errors;

  /* By default, its results are what it prints, and its stdin is empty unless one is given. */
  gboolean keeps_stdin, keeps_stdout;

  /* The user's own program starts as it would have without us: with the descriptors that we were
   * given, and ignoring the signals that we ignore. Stopping it also stops its descendants. */
  gboolean is_guest;

  /* Gets each whole line of the results, without its end. Failing stops the program. */
  gboolean (*on_line) (WfProcess *self, const char *line, GError **error);

  /* Called at least ten times a second until it has ended. It may take from the results so far.
   * Returning FALSE stops the program, which is no failure. */
  gboolean (*on_tick) (WfProcess *self, GPid pid, GString *results);

  /* With WF_ERRORS_KEPT, gets all of its stderr as it comes. */
  void (*on_errors) (WfProcess *self, const char *bytes, gsize length);

  guint silence_s; /* It is stopped if it gives no results for this long. 0: it never is. */
  guint grace_s;   /* The time from SIGTERM to SIGKILL, in which results still count. */

  /* Stopping it then also stops the programs that it started, but it cannot use the terminal. */
  gboolean has_own_group;
};

/* Succeeds if the program ended by itself, with any status, or was stopped for its silence. Fails
 * if it was cancelled or `on_line` failed, and with a G_SPAWN_ERROR if it could not be started.
 * @out must be cleared in every case. */
gboolean wf_process_run (WfProcess *self, const WfProgress *progress, WfProcessOutcome *out,
                         GError **error);

void wf_process_outcome_clear (WfProcessOutcome *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfProcessOutcome, wf_process_outcome_clear)
