#pragma once

#include "base/wf-json.h"

/* A source line, and how many of its instructions spill or refill a register. */
typedef struct
{
  const char *file;
  int line, instructions;
} WfSpillSite;

/* A WfBuild stores its spill sites as text, in descending order of instructions:
 * "k.cu:12=40;k.cu:13=7". CSV exports use the same text.
 *
 * This merges and sorts @sites (WfSpillSite) in place, writes as many as fit in @room bytes, and
 * subtracts the length from @room. Returns NULL if it writes none. */
char *wf_spill_sites_dup_text (GArray *sites, gsize *room);

/* The WfSpillSites of such a @text, which may be NULL. The array owns their files' names. */
GArray *wf_spill_sites_parse (const char *text);

/* These convert between that text and the array of objects that JSON exports use. */
json_t *wf_spill_sites_to_json (const char *text);
char *wf_spill_sites_from_json (const json_t *items);
