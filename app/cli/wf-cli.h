#pragma once

#include "base/wf-error.h"
#include "input/wf-input.h"
#include "kernel/wf-fields.h"
#include "output/wf-overwrite.h"
#include "output/wf-views.h"

typedef enum
{
  WF_EXIT_DONE,
  WF_EXIT_CHECK_FAILED,
  WF_EXIT_BAD_INPUT,
  WF_EXIT_UNAVAILABLE,
  WF_EXIT_INTERRUPTED = 130,
} WfExit;

/* What this process does in a job that mpirun or srun started. */
typedef enum
{
  WF_PART_ALONE,      /* There is no job. */
  WF_PART_EVERY_RANK, /* Each rank is traced, and writes a file of its own. */
  WF_PART_CHOSEN,     /* Only this rank is traced or tuned. */
  WF_PART_BYSTANDER,  /* Another one is. */
} WfPart;

typedef struct
{
  WfPart part;
  WfRank rank;               /* WF_NO_RANK for a process that is alone. */
  gboolean saves_unfinished; /* It is traced into a file that can be saved again and again. */
} WfPlace;

/* A command's parsed arguments, which last as long as the process. */
typedef struct
{
  GStrv paths; /* Never NULL. */
  GStrv tail;  /* What follows "--", or NULL. The command says what that means. */
  GStrv patterns, excluded, vouched, arch_files;
  char *encoding, *output_path, *format_name, *field_texts[WF_N_FIELDS];
  char *tried_threads, *build_target;
  gboolean wants_help; /* The help has been printed, and nothing is left to do. */

  WfCatalog *catalog;
  WfExportKind product;
  WfFormat format;
  /* The command runs checks, so input that could not be read fails it instead of giving a
   * warning. */
  gboolean is_gate;
  gboolean explains_estimates; /* The output does, so no warning has to. */
  WfLaunch fields;             /* The fields that were given as flags. */
  WfLaunch trial;              /* The block of --try-threads. */
  WfReadOptions read;
  WfReportOptions report;
  WfHost host;
  WfPlace place; /* Only `trace` and `tune` set it. */
} WfCli;

#define WF_TEXT_FORMATS                                                                            \
  (1U << WF_FORMAT_TABLE | 1U << WF_FORMAT_CSV | 1U << WF_FORMAT_JSON | 1U << WF_FORMAT_MARKDOWN)

#define WF_REPORT_FORMATS (WF_TEXT_FORMATS | 1U << WF_FORMAT_HEADER | 1U << WF_FORMAT_SARIF)

/* The groups of flags that several commands share. */
typedef enum
{
  WF_GROUP_KERNELS = 1 << 0, /* The launch fields, how to read inputs, and the choice below. */
  WF_GROUP_CHECKS = 1 << 1,
  WF_GROUP_HOST = 1 << 2,
  WF_GROUP_CHOICE = 1 << 3, /* Which kernels to show. */
} WfOptionGroups;

/* What a command makes of the arguments after "--". */
typedef enum
{
  WF_TAIL_UNUSED,
  WF_TAIL_COMPILER_FLAGS,
  WF_TAIL_PROGRAM,
} WfTail;

typedef struct
{
  const char *name, *arguments, *summary, *examples;
  guint formats; /* Bit 1 << format for each that it can write. */
  WfExportKind product;
  WfOptionGroups groups;
  WfTail tail;
  const GOptionEntry *options;        /* Its own flags, or NULL. */
  const GOptionEntry *shared_options; /* Flags that it shares with another command, or NULL. */

  /* With @error set, the error's code decides the exit status and the value is ignored. */
  WfExit (*run) (WfCli *cli, GError **error);
} WfCommand;

extern const WfCommand wf_calc_command, wf_report_command, wf_diff_command, wf_bounds_command,
    wf_validate_command, wf_trace_command, wf_tune_command, wf_list_command;

/* The field's flag, without its leading hyphens. */
const char *wf_cli_get_flag (WfField field);

/* The paths of a command that was given none, and reads stdin. */
extern const char *const wf_cli_just_stdin[];

gboolean wf_cli_parse (WfCli *self, const WfCommand *command, char **argv, GError **error);

/* Reads @paths, fills in the flags' fields and evaluates the kernels; with no paths, the one launch
 * that the flags describe. Prints the warnings. */
WfReport *wf_cli_load (WfCli *self, const char *const *paths, GError **error);

/* The first half of wf_cli_load(): returns the kernels with the flags' fields filled in, not yet
 * evaluated. */
WfLaunchList *wf_cli_read (WfCli *self, const char *const *paths, GError **error);

/* Fills in the flags' fields of @launches that were read by other means than wf_cli_read(). */
gboolean wf_cli_complete (const WfCli *self, WfLaunchList *launches, GError **error);

void wf_cli_say_warnings (const WfCli *self, const GArray *warnings);

/* The last step of wf_cli_load(): prints the warnings, and refuses a report that --kernel or
 * --exclude left empty. */
gboolean wf_cli_accept (const WfCli *self, const WfReport *report, GError **error);

/* Sets a usage error, for `return wf_cli_refuse (error, ...)` from a command. */
#define wf_cli_refuse(...) (wf_refuse (__VA_ARGS__), WF_EXIT_BAD_INPUT)

/* Refuses a -o FILE that would destroy one of @inputs. */
gboolean wf_cli_protect (const WfCli *self, const char *const *inputs, GError **error);

/* Where the command's result goes: to -o FILE, atomically, or to stdout. */
WfOutput *wf_cli_open_output (const WfCli *self);

/* Says how many kernels went into a header or a file without a size. */
void wf_cli_say_missing_sizes (const WfCli *self, const WfReport *report);

/* Says how many changes the patch that went into -o FILE makes. */
void wf_cli_say_patch (const WfCli *self, const WfSourcePatch *patch);

/* Writes a complete result to -o FILE or to stdout. */
gboolean wf_cli_write (const WfCli *self, const GString *text, GError **error);

/* Writes all of @bytes to stdout, unbuffered, even if a signal interrupts it. After a failure,
 * errno says why. */
gboolean wf_cli_print (const char *bytes, gsize length);

/* A client for the server of --host, which prints to our stdout and stderr. */
WfJobClient wf_cli_make_client (const WfCli *self);

/* Reads the @text of --top, which may be NULL for no limit. */
gboolean wf_cli_parse_top (const char *text, guint *out_top, GError **error);

/* The flags of WF_GROUP_CHECKS. Parsing them sets `is_gate` if they ask for anything. */
extern const GOptionEntry wf_cli_check_options[];
gboolean wf_cli_parse_checks (WfCli *self, GError **error);
WfGate *wf_cli_get_gate (void);

/* Returns the WfViolations: one for each gap among @warnings, and one for each requested check that
 * @report fails. */
GArray *wf_cli_check (const WfReport *report, const GArray *warnings);

/* Prints the @violations, which may be NULL, and a summary of the checks. Returns the exit
 * status. */
WfExit wf_cli_conclude (const WfCli *self, const GArray *violations, const WfReport *report);

/* Prints "warpfit: " and a line to stderr. */
void wf_cli_say (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Makes those lines say which rank of a job they come from. */
void wf_cli_speak_as_rank (int rank);

/* From here on, Ctrl+C, SIGTERM, SIGHUP and SIGQUIT end the program at once or, while something
 * holds the progress, cancel it so that it can tidy up. */
void wf_cli_handle_signals (void);

/* Whether the signal @number was being ignored when wf_cli_handle_signals() was called. */
gboolean wf_cli_was_ignoring (int number);

/* Draws a progress bar if stderr is a terminal; it goes away when `done` reaches `total`. */
WfProgress *wf_cli_get_progress (void);

/* The remedies of errors and warnings, in the command line's terms. */
extern const WfRemedies wf_cli_remedies;

/* Prints @error, and a line of its own for each remedy, which starts with "hint: ". */
void wf_cli_say_error (const GError *error);
