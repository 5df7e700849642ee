#pragma once

#include "document/wf-document.h"

/* Saving renames a file that cannot be read, by adding this. */
#define WF_DAMAGED_SUFFIX ".damaged"

/* What is remembered between runs, in warpfit/settings.ini under the user's configuration folder.
 * A value that is missing or out of range gives way to its default. */
typedef struct
{
  int width, height, sidebar_width;
  gboolean maximized;
  char *editor;        /* A command with {file} and {line}; empty for the desktop's editor. */
  GPtrArray *recent;   /* Paths, the latest first. */
  GPtrArray *programs; /* Of WfProgram, the latest first. */

  char *host, *remote_program; /* If empty, these mean this machine and the default `warpfit`. */
  int timeout_s;               /* How long validation may stay silent. */

  /* Private. */
  GKeyFile *file;    /* As it was read. */
  GKeyFile *initial; /* What the window started with, to tell what it has changed. */
  guint n_new_recent, n_new_programs; /* How many this window has put first in each list. */
} WfSettings;

/* Never returns NULL. If the file exists but cannot be read, it returns the defaults and sets
 * @problem. */
WfSettings *wf_settings_load (GError **problem);
void wf_settings_free (WfSettings *self);

void wf_settings_add_recent (WfSettings *self, const char *path);
void wf_settings_add_program (WfSettings *self, WfProgram *program);

/* Gives a new document its target, the curves' unit and the calculator's inputs. */
void wf_settings_restore (WfSettings *self, WfDocument *document);

/* Writes what has changed since wf_settings_restore(), here or in @document. The rest stays as
 * other windows have left it. Only its owner can read the file. */
gboolean wf_settings_save (const WfSettings *self, const WfDocument *document, GError **error);
