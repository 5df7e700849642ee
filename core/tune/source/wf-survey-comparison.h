#pragma once

#include "replay/wf-arena.h"
#include "tune/source/wf-launch-survey.h"

/* How a launch of one build compares with the same launch of another. Their memory lies at other
 * addresses, so allocations are paired by their order and their sizes. One that a constant has
 * resized has no partner, and its content is not compared. */
typedef struct
{
  const char *fault; /* How it differs, as a phrase whose subject is the kernel; or NULL. */
  double difference; /* As in a WfCopiesComparison. */
  gboolean has_resized_output;
  /* Too little of what the original writes could be compared for skipped work to show. */
  gboolean is_blind;
  /* Its share of the bytes that the original touches, and of the original's operations. Each is 1
   * if it is not known. */
  double bytes_ratio, operations_ratio;
} WfSurveyComparison;

/* Its flags are for the regions of the original. */
typedef struct
{
  WfTolerance values;
  /* Where the original does not always read the same bytes, as in a tree whose nodes are allocated
   * in any order. It is learnt when `values` is. */
  gboolean *reads_vary;
} WfSurveyTolerance;

WfSurveyComparison wf_launch_survey_compare (const WfLaunchSurvey *self,
                                             const WfLaunchSurvey *original,
                                             const WfSurveyTolerance *tolerance);
