#pragma once

#include "advice/wf-row.h"

/* What a finding is about, in the order in which they are shown. */
typedef enum
{
  /* Problems: something is wrong. */
  WF_RULE_CANNOT_LAUNCH,
  WF_RULE_CANNOT_LOAD,
  WF_RULE_NEEDS_OPT_IN,
  WF_RULE_SPILLS,
  WF_RULE_PARTIAL_WARP,
  WF_RULE_IDLE_SMS,
  WF_RULE_SMALL_GRID,
  WF_RULE_THIN_WAVE,
  WF_RULE_RANK_IMBALANCE,
  WF_RULE_COMPILER,
  /* What to change. */
  WF_RULE_RECOMMENDATION,
  WF_RULE_NEXT_STEP,
  WF_RULE_SLACK,
  WF_RULE_GRID,
  WF_RULE_STACK,
  /* The assumptions behind the result. */
  WF_RULE_NOTE,
} WfRule;

#define WF_N_PROBLEMS (WF_RULE_COMPILER + 1)
#define WF_ALL_PROBLEMS ((1U << WF_N_PROBLEMS) - 1)

typedef enum
{
  WF_FINDING_ERROR,   /* The kernel cannot run as it is. */
  WF_FINDING_WARNING, /* It is likely to be slow, or needs a step that the input does not show. */
  WF_FINDING_ADVICE,
  WF_FINDING_NOTE,
} WfFindingSeverity;

/* One problem, suggestion or note about a row. Both front ends show its text, so it must not name a
 * command-line flag or a control of the window. */
typedef struct
{
  WfRule rule;
  WfFindingSeverity severity;
  WfLocation location;
  char *text; /* Plain sentences. */
  char *code; /* A line to copy into the program, or NULL. */
  WfRemedy remedy;

  /* If `promised_blocks` is above 0, `what_if` is the launch with this advice followed. */
  int promised_blocks;
  WfLaunch what_if;
} WfFinding;

/* The copy has its own text and code, and still borrows the strings of the launch. */
WfFinding wf_finding_copy (const WfFinding *self);
void wf_finding_clear (WfFinding *self);

/* The id is for machines ("needs_opt_in") and never changes. The label is for people ("needs
 * opt-in"). */
const char *wf_rule_get_id (WfRule rule);
const char *wf_rule_get_label (WfRule rule);

WfFindingSeverity wf_rule_get_severity (WfRule rule);
const char *wf_finding_severity_get_key (WfFindingSeverity severity);

/* Ends the text of each WfFinding in @list with its remedy, in a front end's words. */
void wf_findings_add_remedies (GArray *list, const WfRemedies *remedies);

/* ---- For the rules ---- */

/* An empty array of WfFinding, which frees their strings. */
GArray *wf_findings_new (void);

/* Appends a finding about @row. The returned pointer is valid until the next one is added. */
WfFinding *wf_finding_add (GArray *list, const WfRow *row, WfRule rule, const char *format, ...)
    G_GNUC_PRINTF (4, 5);

/* Attaches @what_if to the finding, and sets `promised_blocks` to the blocks per SM that it gives
 * on the row's target. */
void wf_finding_offer (WfFinding *finding, const WfRow *row, const WfLaunch *what_if);

/* The same, where the what-if is the row's launch with a block size of @threads. */
void wf_finding_offer_threads (WfFinding *finding, const WfRow *row, int threads);

/* The kernel's name as its source would spell it. */
char *wf_row_dup_source_name (const WfRow *row);
