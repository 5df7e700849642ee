#pragma once

#include "input/profile/wf-profile.h"

/* The lines of a profiler's text, with single characters cleaned as in a log, and with spaces in
 * place of the bars between a table's cells. */
typedef struct
{
  char *text, *next;
  int number; /* Of the current line, from 1. */

  /* Private. */
  int next_number;
} WfLines;

/* @text is valid UTF-8 without NUL bytes. */
void wf_lines_init (WfLines *self, const char *text, gsize length);
void wf_lines_clear (WfLines *self);

/* Moves to the next line, and lends it without the spaces around it; NULL at the end. */
const char *wf_lines_next (WfLines *self);

/* Measures the prefix, such as a timestamp, that stands before every line. Returns the number of
 * words before @word in one of the next few lines, or 0 if none of them has @word. */
int wf_lines_measure_prefix (const WfLines *self, const char *word);

/* Like wf_profile_set(), but an unreadable value only raises a WF_WARNING_GAP, so that the rest of
 * the text is still read. */
void wf_profile_set_leniently (WfProfile *profile, const WfLines *lines, WfMetric metric,
                               const char *text, const char *unit);

/* The same for the capture group of @match called @group, if that group matched. */
void wf_profile_set_group (WfProfile *profile, const WfLines *lines, WfMetric metric,
                           const GMatchInfo *match, const char *group, const char *unit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfLines, wf_lines_clear)
