#pragma once

#include "input/wf-input.h"
#include "model/wf-field.h"
#include "output/wf-export.h"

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
  GStrv paths;          /* Never NULL. */
  GStrv compiler_flags; /* What follows "--". */
  GStrv patterns, arch_files;
  char *encoding, *output_path, *format_name, *field_texts[WF_N_FIELDS];

  WfCatalog *catalog;
  WfFormat format;
  WfKernel fields; /* Those given as flags. */
  WfReadOptions read;
  WfReportOptions report;
} WfCli;

typedef struct
{
  const char *name, *arguments, *summary, *examples;
  guint formats;               /* Bit 1 << format for each that it can write. */
  gboolean takes_kernels;      /* Whether it has the launch and input flags. */
  const GOptionEntry *options; /* Its own flags, or NULL. */

  /* With @error set, the error's code decides the exit status and the value is ignored. */
  WfExit (*run) (WfCli *cli, GError **error);
} WfCommand;

extern const WfCommand wf_calc_command, wf_report_command, wf_diff_command, wf_bounds_command,
    wf_validate_command, wf_list_command;

gboolean wf_cli_parse (WfCli *self, const WfCommand *command, char **argv, GError **error);
void wf_cli_clear (WfCli *self);

/* Reads @paths, fills in the flags' fields and judges the kernels; with no paths, the one launch
 * that the flags describe. Prints the warnings. */
WfReport *wf_cli_load (WfCli *self, const char *const *paths, GError **error);

/* Writes the command's result to -o FILE, atomically, or to stdout. */
gboolean wf_cli_write (const WfCli *self, const GString *text, GError **error);

/* Prints "warpfit: " and a line to stderr. */
void wf_cli_say (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Draws a progress bar if stderr is a terminal; it goes away when `done` reaches `total`. From the
 * first call on, Ctrl+C and SIGTERM cancel this progress rather than end the program. */
WfProgress *wf_cli_get_progress (void);

/* `warpfit list devices`, which needs the GPU back end. */
gboolean wf_cli_append_devices (GString *out, WfFormat format, const char *host,
                                const char *remote_program, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfCli, wf_cli_clear)
