#pragma once

#include "inject/wf-graphs.h"

/* Offers launches to Warpfit, as wf-board-format.h describes, and captures those that it takes. In
 * a plain trace there is no board, and these functions do nothing. */

/* @send_records must get the records of all finished kernels into the spool. */
void wf_offers_open (void (*send_records) (void));

/* Call these before and after each driver call that launches a kernel. */
void wf_offers_begin_launch (WfLaunchCall kind, const CUpti_CallbackData *call);
void wf_offers_end_launch (int error);

/* Call these before and after each launch of a graph, and the last as wf_graphs_follow(). */
void wf_offers_begin_graph (const CUpti_CallbackData *call);
void wf_offers_end_graph (const CUpti_CallbackData *call);
void wf_offers_follow_graph (WfGraphCall kind, const CUpti_CallbackData *call);
