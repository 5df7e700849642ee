#pragma once

#include "advice/wf-advice.h"

/* Appends an item and lends it, until the next one is added. */
WfAdvice *wf_advice_add (GArray *list, WfAdviceKind kind, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Makes @what_if the item's, and promises the blocks that it gives on the row's target. */
void wf_advice_offer (WfAdvice *advice, const WfRow *row, const WfKernel *what_if);

/* Offers the row's kernel with blocks of @threads. */
void wf_advice_offer_threads (WfAdvice *advice, const WfRow *row, int threads);

/* The kernel's name as its source would spell it. */
char *wf_advice_dup_source_name (const WfRow *row);

void wf_advice_add_estimate (GArray *list, WfAdviceKind kind, const WfRow *row);
void wf_findings_add (GArray *list, const WfRow *row, guint kinds);
void wf_notes_add (GArray *list, const WfRow *row);
