#pragma once

#include "capture/wf-tune-options.h"

typedef enum
{
  WF_PROGRAM_PATH,
  WF_PROGRAM_ARGUMENTS,
  WF_PROGRAM_FOLDER,
  WF_PROGRAM_ENVIRONMENT,
  WF_PROGRAM_HOST,
  WF_PROGRAM_REMOTE_WARPFIT,
  /* With other values of these, it is still the same program. */
  WF_PROGRAM_BUILD,
  WF_PROGRAM_TOLERANCE,
  WF_PROGRAM_BUDGET,
  WF_N_PROGRAM_PARTS,
} WfProgramPart;

/* A program to run, as the user typed it. It is reference counted, and never changes. */
typedef struct
{
  char *parts[WF_N_PROGRAM_PARTS + 1]; /* Empty where nothing was typed. It ends with NULL. */
} WfProgram;

/* Any of the @parts may be NULL. */
WfProgram *wf_program_new (const char *const parts[WF_N_PROGRAM_PARTS]);
WfProgram *wf_program_ref (WfProgram *self);
void wf_program_unref (WfProgram *self);

/* @self as it is saved: without the values of its variables. It does not parse until they are
 * filled in. */
WfProgram *wf_program_new_withheld (const WfProgram *self);

/* Whether @typed is @known, or @known with its withheld values filled in. @known may be NULL. */
gboolean wf_program_matches (const WfProgram *known, const WfProgram *typed);

/* Whether it has arguments or a build command. They are saved as typed, and may hold a token. */
gboolean wf_program_may_hold_secrets (const WfProgram *self);

/* A part's name in the settings and in a workspace. */
const char *wf_program_part_get_key (WfProgramPart part);

/* "app --size 4096 on gpu1", as one short line. */
char *wf_program_dup_title (const WfProgram *self);

/* Splits the program into a command and NAME=VALUE items, following a shell's quoting rules.
 * Assignments that start the command are such items too. The error says which part is wrong, and
 * why. */
gboolean wf_program_parse (const WfProgram *self, GStrv *out_command, GStrv *out_environment,
                           GError **error);

/* Sets the build command, the tolerance and the budget of @options, which must be cleared. */
gboolean wf_program_parse_options (const WfProgram *self, WfTuneOptions *options, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfProgram, wf_program_unref)
