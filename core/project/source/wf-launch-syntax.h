#pragma once

#include "project/source/wf-constants.h"
#include "project/wf-host-code.h"

/* A launch as it is written. */
typedef struct
{
  WfTokenRange kernel, grid, block;
  gboolean is_in_struct; /* Its grid and block are members of a cudaLaunchConfig_t. */
  WfTokenRange shared;   /* Empty if it is not written in the launch. */
  const char *file;
  int first_line, last_line; /* From the start of its statement to the launch. */
} WfLaunchSyntax;

/* Each WfLaunchSyntax in @code. */
GArray *wf_launch_syntax_find_all (const WfUserCode *code);

/* Whether the compiler could have given the launch this @file and @line. */
gboolean wf_launch_syntax_is_at (const WfLaunchSyntax *self, const char *file, int line);

/* Whether the launch spells the name of the kernel with the mangled or plain @symbol. */
gboolean wf_launch_syntax_names (const WfLaunchSyntax *self, const WfUserCode *code,
                                 const char *symbol);

/* Sets the `constants` of each site in @host whose block they explain. */
void wf_launch_sites_name_constants (WfHostCode *host, const WfUserCode *code);
