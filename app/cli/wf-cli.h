#pragma once

#include "base/wf-error.h"
#include "input/wf-input.h"
#include "model/wf-fields.h"
#include "output/wf-views.h"
#include "run/wf-ssh.h"

typedef enum
{
  WF_EXIT_DONE,
  WF_EXIT_CHECK_FAILED,
  WF_EXIT_BAD_INPUT,
  WF_EXIT_UNAVAILABLE,
  WF_EXIT_INTERRUPTED = 130,
} WfExit;

/* A command's parsed arguments. */
typedef struct
{
  GStrv paths; /* Never NULL. */
  GStrv tail;  /* What follows "--", or NULL. The command says what that means. */
  GStrv patterns, arch_files;
  char *encoding, *output_path, *format_name, *field_texts[WF_N_FIELDS];
  char *host_name, *remote_program;
  gboolean wants_help; /* It has been printed, and nothing is left to do. */

  WfCatalog *catalog;
  WfFormat format;
  WfUse fields; /* Those given as flags. */
  WfReadOptions read;
  WfReportOptions report;
  WfHost host;
} WfCli;

#define WF_TEXT_FORMATS                                                                            \
  (1U << WF_FORMAT_TABLE | 1U << WF_FORMAT_CSV | 1U << WF_FORMAT_JSON | 1U << WF_FORMAT_MARKDOWN)

/* The groups of flags that several commands share. */
typedef enum
{
  WF_GROUP_KERNELS = 1 << 0, /* The launch fields, and how to read inputs. */
  WF_GROUP_CHECKS = 1 << 1,
  WF_GROUP_HOST = 1 << 2,
} WfOptionGroups;

/* What a command makes of the arguments after "--". */
typedef enum
{
  WF_TAIL_UNUSED,
  WF_TAIL_COMPILER_FLAGS,
} WfTail;

typedef struct
{
  const char *name, *arguments, *summary, *examples;
  guint formats; /* Bit 1 << format for each that it can write. */
  WfOptionGroups groups;
  WfTail tail;
  const GOptionEntry *options; /* Its own flags, or NULL. */

  /* With @error set, the error's code decides the exit status and the value is ignored. */
  WfExit (*run) (WfCli *cli, GError **error);
} WfCommand;

extern const WfCommand wf_calc_command, wf_report_command, wf_diff_command, wf_bounds_command,
    wf_validate_command, wf_list_command;

/* The field's flag, without its leading hyphens. */
const char *wf_cli_get_flag (WfField field);

/* The paths of a command that was given none, and reads stdin. */
extern const char *const wf_cli_just_stdin[];

gboolean wf_cli_parse (WfCli *self, const WfCommand *command, char **argv, GError **error);
void wf_cli_clear (WfCli *self);

/* Reads @paths, fills in the flags' fields and judges the kernels; with no paths, the one launch
 * that the flags describe. Prints the warnings. */
WfReport *wf_cli_load (WfCli *self, const char *const *paths, GError **error);

/* Its first half: the kernels with the flags' fields filled in, not yet judged. */
WfUseList *wf_cli_read (WfCli *self, const char *const *paths, GError **error);

/* Its last step: prints the warnings, and refuses a report that --kernel left empty. */
gboolean wf_cli_accept (const WfCli *self, const WfReport *report, GError **error);

/* Sets a usage error, for `return wf_cli_refuse (error, ...)` from a command. */
#define wf_cli_refuse(...) (wf_refuse (__VA_ARGS__), WF_EXIT_BAD_INPUT)

/* Writes the command's result to -o FILE, atomically, or to stdout. */
gboolean wf_cli_write (const WfCli *self, const GString *text, GError **error);

/* Applies the checks that the flags ask for, if any, and prints what fails them. */
extern const GOptionEntry wf_cli_check_options[];
WfExit wf_cli_check (const WfReport *report);

/* Prints "warpfit: " and a line to stderr. */
void wf_cli_say (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Draws a progress bar if stderr is a terminal; it goes away when `done` reaches `total`. From the
 * first call on, Ctrl+C and SIGTERM cancel this progress rather than end the program. */
WfProgress *wf_cli_get_progress (void);

/* The remedies of errors and warnings, in the command line's terms. */
extern const WfRemedies wf_cli_remedies;

/* Prints @error, and a line of its own for each remedy, which starts with "hint: ". */
void wf_cli_say_error (const GError *error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfCli, wf_cli_clear)
