#pragma once

#include "input/wf-input.h"

/* What the tests of the readers share. */

const WfCatalog *expect_get_catalog (void);

/* The text of a file under tests/data. */
char *expect_dup_data (const char *folder, const char *name, gsize *out_length);

WfLaunchList *expect_read (const char *text, GError **error);

/* One line for each kernel, with the fields that it states: "name=scale registers=8\n". */
char *expect_dup_summary (const WfLaunchList *list);

/* Every warning, one to a line. */
char *expect_dup_warnings (const WfLaunchList *list);

/* An input and what reading it gives. */
typedef struct
{
  const char *name, *text;
  const char *summary; /* NULL if it is refused. */
  const char *message; /* Part of the error or of a warning; NULL if there is neither. */
} ExpectCase;

void expect_add_cases (const char *path, const ExpectCase *cases, gsize n_cases);
void expect_contains (const char *text, const char *part);
