#pragma once

#include "document/wf-settings.h"
#include "jobs/wf-job-bar.h"
#include "widgets/wf-banner.h"

/* Lays out the panes of one document. Files are the business of its importer, exporter and keeper,
 * which add their own actions to it. */
#define WF_TYPE_WINDOW (wf_window_get_type ())
G_DECLARE_FINAL_TYPE (WfWindow, wf_window, WF, WINDOW, AdwApplicationWindow)

/* @arch_files, which may be NULL, must outlive the window. */
WfWindow *wf_window_new (GtkApplication *application, const WfCatalog *catalog,
                         const char *const *arch_files);

/* Either may be NULL. */
void wf_window_open (WfWindow *self, const char *const *paths, const char *const *compiler_flags);

WfDocument *wf_window_get_document (const WfWindow *self);
WfBanner *wf_window_get_banner (const WfWindow *self);
WfJobBar *wf_window_get_jobs (const WfWindow *self);

/* The page on show. */
GtkWidget *wf_window_get_page (const WfWindow *self);

/* The selected WfItems, lent and in input order. */
GPtrArray *wf_window_dup_selection (const WfWindow *self);

/* Turns to the Device page, with the results of @mode. */
void wf_window_show_results (WfWindow *self, WfMode mode);

/* A passing word that something is done. */
void wf_window_toast (WfWindow *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void wf_window_show_error (WfWindow *self, const GError *error);

void wf_window_enable_action (WfWindow *self, const char *name, gboolean enabled);

/* Remembers the settings and closes, without asking about what-ifs. */
void wf_window_finish (WfWindow *self);
