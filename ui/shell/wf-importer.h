#pragma once

#include "shell/wf-keeper.h"

/* The ways into a window: Open, paste, drop, recent files and examples. */
typedef struct WfImporter WfImporter;

/* It keeps @recent_menu in step with the settings. */
WfImporter *wf_importer_new (WfWindow *window, WfKeeper *keeper, WfSettings *settings,
                             GMenu *recent_menu);
void wf_importer_free (WfImporter *self);

/* For the source files opened from now on. @flags may be NULL. */
void wf_importer_set_compiler_flags (WfImporter *self, const char *const *flags);

void wf_importer_open (WfImporter *self, const char *const *paths);
