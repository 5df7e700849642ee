#pragma once

#include "base/wf-remedy.h"
#include "model/wf-use.h"

/* Something the user should know about an input, and where. */
typedef struct
{
  const char *text;
  WfLocation location;
  WfRemedy remedy;
} WfWarning;

/* Uses in input order, the warnings raised while reading them, and all their strings. Adding
 * to a list moves its uses and warnings in memory, but never its strings. */
typedef struct WfUseList WfUseList;

WfUseList *wf_use_list_new (void);
WfUseList *wf_use_list_ref (WfUseList *self);
void wf_use_list_unref (WfUseList *self);

/* Adds a copy of @use and its strings, demangles its name, and lends the copy. */
WfUse *wf_use_list_add (WfUseList *self, const WfUse *use);

guint wf_use_list_get_length (const WfUseList *self);
WfUse *wf_use_list_get (const WfUseList *self, guint index);

/* The list's own copy of @text, the same pointer for equal texts; NULL for NULL. */
const char *wf_use_list_intern (WfUseList *self, const char *text);

/* The C++ name of an interned @name, or @name itself if it does not demangle. */
const char *wf_use_list_get_demangled (WfUseList *self, const char *name);

void wf_use_list_advise (WfUseList *self, const char *file, int line, WfRemedy remedy,
                         const char *format, ...) G_GNUC_PRINTF (5, 6);

/* A warning that has no remedy. */
#define wf_use_list_warn(self, file, line, ...)                                                    \
  wf_use_list_advise (self, file, line, WF_REMEDY_NONE, __VA_ARGS__)
guint wf_use_list_get_n_warnings (const WfUseList *self);
const WfWarning *wf_use_list_get_warning (const WfUseList *self, guint index);

/* "build.log:12: text". */
char *wf_warning_dup_text (const WfWarning *warning);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfUseList, wf_use_list_unref)
