#pragma once

#include "project/source/wf-tokens.h"

typedef struct
{
  const WfSourceToken *name; /* In its definition. That of a -D flag has no path. */
  gboolean is_function;
  const WfSourceToken *body, *end;
} WfMacro;

/* A token after the expansion of macros, which remembers where it came from. */
typedef struct
{
  const char *text;
  const WfSourceToken *spelling;
  const WfMacro *macro;     /* The one whose body spells it, or NULL. */
  const WfSourceToken *use; /* The outermost macro's name, or else the token itself. */

  /* Indices in the whole code, or -1: the partner of a bracket, and the bracket that is open. */
  int partner, parent;
} WfCodeToken;

/* The macro that the tokens from @name up to @end define. */
WfMacro *wf_macro_new (const WfSourceToken *name, const WfSourceToken *end);

/* Appends the tokens from @first up to @end to @out (WfCodeToken), with the @macros expanded. That
 * table has a WfMacro for each name. A macro that it cannot follow is left as it is. */
void wf_macros_expand (GHashTable *macros, const WfSourceToken *first, const WfSourceToken *end,
                       GStringChunk *strings, GArray *out);
