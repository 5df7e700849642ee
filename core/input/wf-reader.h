#pragma once

#include "input/wf-read-options.h"
#include "model/wf-kernel-list.h"

/* Gathers what the readers of each kind of input find, and merges it into one list. */
typedef struct
{
  const WfReadOptions *options;
  WfKernelList *list; /* Holds the strings and warnings; the kernels enter it at the end. */
  const char *file;   /* The input being read, for display. */
  guint input;        /* Its number, from 1. */

  gboolean is_quiet; /* It need not hold a kernel, so it is not asked why it has none. */

  /* Private. */
  GArray *records, *overrides;
  GHashTable *newest; /* An interned name's last unlinked record, from 1. */
  guint n_indexed;
  GArray *reasons; /* Of WfWarning. */
} WfReader;

typedef enum
{
  WF_ORIGIN_ROW,      /* A table's row: always listed. */
  WF_ORIGIN_CODE,     /* Finished code: an exact repeat is listed once. */
  WF_ORIGIN_PTXAS,    /* The same, but a linker may still replace its figures. */
  WF_ORIGIN_UNLINKED, /* An -rdc object: left out if another input has its finished code. */
} WfOrigin;

WfReader *wf_reader_new (const WfReadOptions *options);
void wf_reader_free (WfReader *self);

/* Starts on another input. @label need not be valid UTF-8. */
void wf_reader_begin (WfReader *self, const char *label);

/* A kernel of the current input, of which nothing else is known yet. */
WfKernel wf_reader_start_kernel (const WfReader *self, int line);

/* Each of these copies @kernel and its strings. */
void wf_reader_add (WfReader *self, const WfKernel *kernel, WfOrigin origin);
void wf_reader_add_linked (WfReader *self, const WfKernel *kernel);
void wf_reader_add_override (WfReader *self, const WfKernel *row);

guint wf_reader_count (const WfReader *self);

/* A set of kernels, whose names and architectures are interned, by their launch fields. */
GHashTable *wf_reader_new_kernel_set (void);

#define wf_reader_warn(self, line, ...)                                                            \
  wf_kernel_list_warn ((self)->list, (self)->file, line, __VA_ARGS__)

#define wf_reader_advise(self, line, ...)                                                          \
  wf_kernel_list_advise ((self)->list, (self)->file, line, __VA_ARGS__)

/* Says why the current input has no kernel: the error if no input has one, or else a warning. */
void wf_reader_explain (WfReader *self, WfRemedy remedy, const char *reason);

/* The merged list. Fails if it is empty. */
WfKernelList *wf_reader_finish (WfReader *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfReader, wf_reader_free)
