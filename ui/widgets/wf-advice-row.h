#pragma once

#include "advice/wf-advice.h"
#include "document/wf-document.h"

#include <adwaita.h>

/* One piece of advice, with its code to copy and a button that tries it as a what-if. */
#define WF_TYPE_ADVICE_ROW (wf_advice_row_get_type ())
G_DECLARE_FINAL_TYPE (WfAdviceRow, wf_advice_row, WF, ADVICE_ROW, AdwBin)

/* @document must outlive the row. */
void wf_advice_row_set (WfAdviceRow *self, const WfFinding *finding, WfDocument *document);
