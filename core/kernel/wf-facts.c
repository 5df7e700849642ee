#include "kernel/wf-facts.h"

/* In the order of their bits. */
static const char *const words[] = {
  "ptx",        "ptx_not_read",  "free_x",      "free_y",         "free_z",      "tied_x",
  "tied_y",     "tied_z",        "whole_warps", "bounds_check",   "grid_stride", "along_grid_y",
  "no_index",   "no_size",       "barrier",     "shared_memory",  "hidden_call", "not_understood",
  "other_arch", "register_cap",  "triton",      "dynamic_shared", "library",     "counts_clusters",
  "tile",       "separate_call", "unlinked",    "system_call",
};

G_STATIC_ASSERT (WF_FACT_SYSTEM_CALL == 1 << (G_N_ELEMENTS (words) - 1));

char *
wf_facts_dup_text (WfFacts self)
{
  GString *text;

  if (self == 0)
    return NULL;
  text = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (self & 1U << i)
      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", words[i]);
  return g_string_free (text, FALSE);
}

WfFacts
wf_facts_parse (const char *text)
{
  g_auto (GStrv) given = g_strsplit (text, " ", -1);
  gboolean has_unknown = FALSE;
  WfFacts facts = 0;

  for (gsize i = 0; given[i] != NULL; i++)
    {
      gsize bit = 0;

      while (bit < G_N_ELEMENTS (words) && g_ascii_strcasecmp (given[i], words[bit]) != 0)
        bit++;
      if (bit < G_N_ELEMENTS (words))
        facts |= 1U << bit;
      else
        has_unknown |= *given[i] != '\0';
    }
  return has_unknown ? wf_facts_withdraw (facts, WF_FACT_NOT_UNDERSTOOD) : facts;
}

WfFacts
wf_facts_withdraw (WfFacts self, WfFacts obstacle)
{
  const WfFacts now_tied = (self & WF_FACTS_FREE) / WF_FACT_FREE_X * WF_FACT_TIED_X;

  return (self & ~WF_FACTS_OF_PROOF) | now_tied | obstacle;
}

static int
rank (WfFacts facts)
{
  if (facts & WF_FACT_READ)
    return facts & WF_FACT_OTHER_ARCH ? 2 : 3;
  return facts & WF_FACT_DEFERRED ? 1 : 0;
}

/* Two files can hold different kernels with the same name and resource usage. So if two equally
 * reliable analyses disagree, neither proof is kept. */
WfFacts
wf_facts_merge (WfFacts a, WfFacts b)
{
  const WfFacts of_either = WF_FACTS_OF_SOURCE | WF_FACT_UNLINKED;

  if (rank (a) != rank (b))
    return (rank (a) > rank (b) ? a : b) | ((a | b) & of_either);
  return (a & WF_FACT_READ) && ((a ^ b) & ~(of_either | WF_FACT_DYNAMIC_SHARED))
             ? wf_facts_withdraw (a | b, WF_FACT_NOT_UNDERSTOOD)
             : a | b;
}
