#pragma once

#include "document/wf-program.h"
#include "model/wf-catalog.h"
#include "model/wf-use-list.h"

/* One trace or tuning of a program, by a `warpfit` here or on a host, attended on a thread of its
 * own. That leaves its news for the main loop to collect, so none can come faster than it is shown.
 */
typedef struct WfSession WfSession;

typedef struct
{
  WfProgram *program;
  gboolean tunes;
  const char *kernel; /* The symbol to tune; NULL for those that take most time. */
  WfUseList *earlier; /* A run whose tunings pass to the kernels that have not changed; or NULL. */
} WfErrand;

typedef struct
{
  WfUseList *uses;   /* NULL if there are no new ones. */
  gboolean is_final; /* They are the last. */
  char *output;      /* What the program has printed since, as whole characters. */
  char *step;        /* "Tuning stencil (1 of 3)", or NULL before a tuning has one. */
  double fraction;   /* Of that step; below 0 if it is not known. */

  gboolean is_over; /* Then nothing more comes, and one of these two is set. */
  char *ending, *failure;
} WfBulletin;

/* @catalog adopts the architecture of a GPU that it lacks. */
WfSession *wf_session_start (const WfErrand *errand, const WfCatalog *catalog);

/* What was recorded still arrives. */
void wf_session_stop (WfSession *self);

/* Stops it, and wants no more news. The application lives until the program has gone. */
void wf_session_drop (WfSession *self);

void wf_session_collect (WfSession *self, WfBulletin *out);
void wf_bulletin_clear (WfBulletin *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfBulletin, wf_bulletin_clear)
