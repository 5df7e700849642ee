#pragma once

#include "project/source/wf-definitions.h"

/* A number in the source that goes into a figure, and the name that it is known by. */
typedef struct
{
  WfConstantKind kind;
  const char *name;             /* NULL for a number that stands in the figure itself. */
  const WfSourceToken *literal; /* That of a -D flag has no path. */
  const WfMacro *macro;
} WfConstant;

/* The number at @index, which is in the value of @owner, or of no definition if that is NULL. */
WfConstant wf_constant_at (const WfUserCode *code, int index, const WfNameDefinition *owner);

/* The WfConstants of each way in which the expression in @range, or its side along @axis if it is a
 * dim3, can come to @value. That figure is the compiler's, so a misreading gives no constants. */
GArray *wf_constants_find (const WfUserCode *code, WfTokenRange range, int axis, gint64 value);

/* "`TILE` at tiled.cu:5 and `-DROWS`"; NULL if none of the @constants has a name. */
char *wf_constants_dup_text (const GArray *constants);

/* The list inside `dim3 (16, 16)` or `{ 16, 16 }`; empty if @range is neither. */
WfTokenRange wf_token_range_get_sides (const WfUserCode *code, WfTokenRange range);
