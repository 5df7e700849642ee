#pragma once

#include "model/wf-use-list.h"

/* What the user asks of a tuning, beyond the program. Start from all zeros. */
typedef struct
{
  GStrv patterns, excluded; /* As in WfReportOptions. */
  guint top;                /* 0: the few that matter, or all that the patterns name. */
  double budget_s;          /* For all kernels together. 0: each gets what it usually needs. */
  double tolerance;
  char *keep_folder; /* Where the captures are to stay, or NULL. */
  gboolean is_kept;  /* The command is no program, but such a folder. */
} WfTuneOptions;

void wf_tune_options_clear (WfTuneOptions *self);

/* As one word that no shell can alter, for a server. */
char *wf_tune_options_encode (const WfTuneOptions *self);
gboolean wf_tune_options_decode (const char *word, WfTuneOptions *out, GError **error);

/* The indices (guint) of the traced @uses to tune: of each kernel that is asked for, the
 * configuration that took most time. The kernels that took most come first. */
GArray *wf_tune_options_select (const WfTuneOptions *self, const WfUseList *uses);
