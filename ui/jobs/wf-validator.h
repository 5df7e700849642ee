#pragma once

#include "document/wf-document.h"

/* Finds GPUs and validates on them, through the command line. It emits "changed" as it goes, and
 * gives the document whatever was measured, however a run ends. */
#define WF_TYPE_VALIDATOR (wf_validator_get_type ())
G_DECLARE_FINAL_TYPE (WfValidator, wf_validator, WF, VALIDATOR, GObject)

typedef struct
{
  /* If empty, these mean this machine and the default `warpfit`. */
  const char *host, *remote_program;
  const char *const *arch_files; /* May be NULL. */
  guint timeout_s;
} WfServer;

WfValidator *wf_validator_new (WfDocument *document);

/* Starting a search or a validation stops whatever is running. */
void wf_validator_find_devices (WfValidator *self, const WfServer *server);

/* WF_MODE_CURVE is for the current kernel, and WF_MODE_LAUNCHES for all. @device may be
 * WF_UNKNOWN, which leaves the choice to the command line. */
void wf_validator_run (WfValidator *self, const WfServer *server, int device, WfMode mode);

void wf_validator_cancel (WfValidator *self);

/* The same, but the document gets nothing. */
void wf_validator_drop (WfValidator *self);

/* Forgets the devices and the failure. Call it when the user chooses another machine. */
void wf_validator_forget (WfValidator *self);

gboolean wf_validator_is_busy (const WfValidator *self);

/* The WfDevices found last; NULL before a search, and after one that failed. */
GArray *wf_validator_get_devices (const WfValidator *self);

/* The run under way; NULL if there is none. */
const WfValidation *wf_validator_get_live_results (const WfValidator *self);

/* Why the last search or run failed, or NULL. */
const char *wf_validator_get_failure (const WfValidator *self);
