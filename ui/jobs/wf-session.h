#pragma once

#include "document/wf-program.h"
#include "hardware/wf-catalog.h"
#include "kernel/wf-launch-list.h"

/* One trace or tuning of a program, by a `warpfit` on this machine or on a host. A thread of its
 * own reads the results and stores the latest. The main loop polls for them, so updates cannot pile
 * up. */
typedef struct WfSession WfSession;

typedef struct
{
  WfProgram *program;
  gboolean tunes;
  const char *kernel; /* The symbol to tune; NULL for those that take most time. */
  WfLaunchList
      *earlier; /* An earlier run, whose tunings are copied to unchanged kernels; or NULL. */
} WfErrand;

typedef struct
{
  WfLaunchList *launches; /* NULL if there are no new ones. */
  gboolean is_final;      /* No more launches will follow. */
  char *output;           /* What the program has printed since the last poll, as valid UTF-8. */
  /* The tuning's step, as in "Tuning stencil (1 of 3)"; NULL before the first. */
  char *step;
  double fraction; /* The progress of the step; below 0 if it is not known. */

  gboolean is_over; /* The session has ended, and either `ending` or `failure` is set. */
  char *ending, *failure;
} WfBulletin;

/* If the program runs on an architecture that @catalog lacks, that architecture is added to it. */
WfSession *wf_session_start (const WfErrand *errand, const WfCatalog *catalog);

/* Stops the program. What was recorded so far can still be collected. */
void wf_session_stop (WfSession *self);

/* Stops the program and releases the session. The application stays alive until the program has
 * exited. */
void wf_session_drop (WfSession *self);

void wf_session_collect (WfSession *self, WfBulletin *out);
void wf_bulletin_clear (WfBulletin *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfBulletin, wf_bulletin_clear)
