#pragma once

#include "base/wf-remedy.h"
#include "model/wf-kernel.h"

/* Something the user should know about an input, and where. */
typedef struct
{
  const char *text;
  const char *file; /* NULL if it concerns no one file. */
  int line;         /* From 1, or 0. */
  WfRemedy remedy;
} WfWarning;

/* Kernels in input order, the warnings raised while reading them, and all their strings. Adding
 * to a list moves its kernels and warnings in memory, but never its strings. */
typedef struct WfKernelList WfKernelList;

WfKernelList *wf_kernel_list_new (void);
WfKernelList *wf_kernel_list_ref (WfKernelList *self);
void wf_kernel_list_unref (WfKernelList *self);

/* Adds a copy of @kernel and its strings, demangles its name, and lends the copy. */
WfKernel *wf_kernel_list_add (WfKernelList *self, const WfKernel *kernel);

guint wf_kernel_list_get_length (const WfKernelList *self);
WfKernel *wf_kernel_list_get (const WfKernelList *self, guint index);

/* The list's own copy of @text, the same pointer for equal texts; NULL for NULL. */
const char *wf_kernel_list_intern (WfKernelList *self, const char *text);

void wf_kernel_list_advise (WfKernelList *self, const char *file, int line, WfRemedy remedy,
                            const char *format, ...) G_GNUC_PRINTF (5, 6);

/* A warning that has no remedy. */
#define wf_kernel_list_warn(self, file, line, ...)                                                 \
  wf_kernel_list_advise (self, file, line, WF_REMEDY_NONE, __VA_ARGS__)
guint wf_kernel_list_get_n_warnings (const WfKernelList *self);
const WfWarning *wf_kernel_list_get_warning (const WfKernelList *self, guint index);

/* "build.log:12: text". */
char *wf_warning_dup_text (const WfWarning *warning);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfKernelList, wf_kernel_list_unref)
