#pragma once

#include "input/wf-kernel-record.h"
#include "input/wf-read-options.h"
#include "kernel/wf-launch-list.h"

/* Gathers what the readers of each kind of input find, and merges it into one list. */
typedef struct
{
  const WfReadOptions *options;
  WfLaunchList *list; /* Holds the strings and warnings; the kernels enter it at the end. */
  const char *file;   /* The input being read, for display. */
  guint input;        /* Its number, from 1. */

  gboolean is_quiet; /* This input need not hold a kernel, so wf_reader_explain() does nothing. */
  gboolean is_compiling; /* This input is source code. */
  guint64 ptx_bytes;     /* How much of the binaries' PTX has been analysed so far. */

  const char *device; /* In words, the GPU that an input describes; or NULL. */

  /* Private. */
  GArray *records, *overrides;
  GArray *reasons; /* Of WfWarning. */
  GArray *ranks;   /* For wf-ranks.c: of WfRankInput. */

  /* For wf-linking.c, which maps each interned name to the index, plus 1, of its latest ptxas
   * record. */
  GHashTable *newest;

  guint n_indexed;
  gboolean has_linker_log; /* Some input has the figures of a device linker. */
} WfReader;

WfReader *wf_reader_new (const WfReadOptions *options);
void wf_reader_free (WfReader *self);

/* Starts on another input. @label need not be valid UTF-8. */
void wf_reader_begin (WfReader *self, const char *label);

/* A kernel of the current input, of which nothing else is known yet. */
WfLaunch wf_reader_start_launch (const WfReader *self, int line);

/* Copies @launch and its strings. */
void wf_reader_add (WfReader *self, const WfLaunch *launch, WfOrigin origin);

/* The same for a kernel in a log or listing, which may be of -rdc code. */
void wf_reader_add_logged (WfReader *self, const WfLaunch *launch, WfOrigin origin,
                           gboolean is_relocatable);

/* Adds the @row of a table as a kernel or, if someone wrote it without registers, as launch data
 * for others. @evaluated_on is an export's target_arch, which may be empty; NULL for any other
 * table. */
void wf_reader_add_row (WfReader *self, const WfLaunch *row, const char *evaluated_on);

/* Notes that the current input is the trace of a @rank that did not use a GPU. */
void wf_reader_add_idle_rank (WfReader *self, WfRank rank);

guint wf_reader_count (const WfReader *self);

/* Lends a kernel that was added, by its number, until the next one is. */
WfLaunch *wf_reader_get (const WfReader *self, guint index);

/* Whether no input so far has raised a WF_WARNING_GAP. */
gboolean wf_reader_is_whole (const WfReader *self);

/* Fails once the work is cancelled or beyond a limit. Readers should call this regularly. */
gboolean wf_reader_check (const WfReader *self, GError **error);

/* These add a warning about the current input. _warn adds a plain one, _miss adds a WF_WARNING_GAP
 * because data may be missing, and _advise adds either kind with a remedy. */
#define wf_reader_warn(self, line, ...)                                                            \
  wf_launch_list_warn ((self)->list, (self)->file, line, __VA_ARGS__)
#define wf_reader_miss(self, line, ...)                                                            \
  wf_launch_list_miss ((self)->list, (self)->file, line, __VA_ARGS__)
#define wf_reader_advise(self, kind, line, ...)                                                    \
  wf_launch_list_add_warning ((self)->list, kind, (WfLocation){ (self)->file, line }, __VA_ARGS__)

/* Records why the current input has no kernel. If no input has one, @reason becomes part of the
 * error; otherwise it becomes a warning. @kind should be WF_WARNING_GAP unless the input is known
 * to have no kernel. */
void wf_reader_explain (WfReader *self, WfWarningKind kind, WfRemedy remedy, const char *reason);

/* The merged list. Fails if it is empty. */
WfLaunchList *wf_reader_finish (WfReader *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfReader, wf_reader_free)
