#pragma once

#include <glib.h>

/* The values of environment variables may be secrets, so they are never saved. This stands in for
 * one in typed text, as in TOKEN=<value>. An empty value could be meant, and would run. */
#define WF_WITHHELD "<value>"

/* What the next word of a command line is. */
typedef enum
{
  WF_WORD_PROGRAM, /* Or an assignment before it. */
  WF_WORD_ARGUMENT,
  WF_WORD_OF_ENV,     /* An option or an assignment of env, or of a command like it. */
  WF_WORD_ENV_OPTION, /* The value of such an option. */
  WF_WORD_OF_SHELL,
  WF_WORD_SCRIPT,
  WF_WORD_EXPORTED, /* What follows a launcher's flag for a variable, such as mpirun's -x. */
} WfWordRole;

/* Whether @word has the form NAME=value. */
gboolean wf_variables_is_assignment (const char *word);

/* @list, which is only assignments, without their values. */
char *wf_variables_withhold_list (const char *list);

/* A part of a command line, without the values of the variables that it sets. Other words keep
 * their spelling. @role starts as WF_WORD_PROGRAM, and is updated for the next part. */
char *wf_variables_withhold (const char *text, WfWordRole *role);

/* The first variable in @text whose value was withheld, or NULL. */
char *wf_variables_dup_missing (const char *text);
