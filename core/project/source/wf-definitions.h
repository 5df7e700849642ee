#pragma once

#include "project/source/wf-user-code.h"

typedef enum
{
  WF_CONSTANT_MACRO,
  WF_CONSTANT_FLAG,
  WF_CONSTANT_VARIABLE, /* Or an enumerator. */
  WF_CONSTANT_TEMPLATE_ARGUMENT,
  WF_CONSTANT_ARGUMENT,
} WfConstantKind;

/* A place that gives a name its value. */
typedef struct
{
  WfConstantKind kind;
  int name;           /* The index of the name, where it is declared or assigned. */
  WfTokenRange value; /* It is a list of the sides for `dim3 b (16, 16)`. */
  int axis;           /* For `b.y = 16`; or -1. */
  gboolean is_declaration;
} WfNameDefinition;

/* The WfNameDefinitions that may give the name at @use its value along @axis. Those of a parameter
 * are the arguments of its callers. */
GArray *wf_definitions_find (const WfUserCode *code, int use, int axis);

/* All that initialise a variable @name, or are arguments of a template parameter of that name. */
GArray *wf_definitions_find_all (const WfUserCode *code, const char *name);

/* The index at which the name at @use is declared in a scope around it, or -1. */
int wf_definitions_find_declaration (const WfUserCode *code, int use);

/* Whether the variable or enumerator at @index is given a value there. */
gboolean wf_definition_read (const WfUserCode *code, int index, WfNameDefinition *out);
