#pragma once

#include <glib.h>

/* A source line, and how many of its instructions spill or refill a register. */
typedef struct
{
  const char *file;
  int line, instructions;
} WfSpillSite;

/* A build keeps its sites as text, the worst first: "k.cu:12=40;k.cu:13=7". That is also their
 * cell in CSV.
 *
 * Adds up and reorders @sites (WfSpillSite), and writes as many as fit in @room, which it lessens.
 * NULL if that is none. */
char *wf_spill_sites_dup_text (GArray *sites, gsize *room);

/* The WfSpillSites of such a @text, which may be NULL. The array owns their files' names. */
GArray *wf_spill_sites_parse (const char *text);
