#pragma once

#include "document/wf-document.h"
#include "output/wf-export.h"

/* The report to export in @format, of @kernels or of all if that is NULL. It has the real figures,
 * and of the what-ifs only the two that state something: a typed block size, and the user's word
 * that any size works. @out_omits_what_ifs says whether those kernels have others. */
WfReport *wf_exported_report_new (const WfDocument *document, const GtkBitset *kernels,
                                  WfFormat format, gboolean *out_omits_what_ifs);
