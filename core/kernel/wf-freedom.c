#include "kernel/wf-freedom.h"

#define OBSTACLES                                                                                  \
  (WF_FACT_BARRIER | WF_FACT_SHARED | WF_FACT_HIDDEN_CALL | WF_FACT_NOT_UNDERSTOOD                 \
   | WF_FACT_OTHER_ARCH)

WfFreedom
wf_build_get_freedom (const WfBuild *self)
{
  const WfFacts facts = self->facts;

  if (self->required_threads > 0 || (facts & (WF_FACT_NO_INDEX | WF_FACT_NO_SIZE)))
    return WF_FREEDOM_FIXED;
  /* A block is at most 64 long along z, so that axis alone leaves little to choose. */
  if ((facts & (WF_FACT_FREE_X | WF_FACT_FREE_Y)) && !(facts & (WF_FACT_TIED_X | OBSTACLES)))
    return WF_FREEDOM_FREE;
  return WF_FREEDOM_UNKNOWN;
}

const char *
wf_freedom_get_key (WfFreedom self)
{
  static const char *const keys[] = { "unknown", "fixed", "free" };

  return keys[self];
}

/* Names the axes, such as "x and y", that are set among the three flags starting at @first. */
static const char *
name_axes (WfFacts facts, WfFacts first)
{
  static const char *const names[]
      = { "", "x", "y", "x and y", "z", "x and z", "y and z", "x, y and z" };

  return names[facts / first % G_N_ELEMENTS (names)];
}

static char *
dup_proof (WfFacts facts)
{
  GString *text = g_string_new ("It uses only its place in the whole grid");

  if ((facts & (WF_FACTS_FREE | WF_FACTS_TIED)) != WF_FACT_FREE_X)
    g_string_append_printf (text, " along %s", name_axes (facts, WF_FACT_FREE_X));
  if (facts & WF_FACT_ALONG_GRID_Y)
    g_string_append (text, " along the grid's y");
  if (facts & WF_FACT_WHOLE_WARPS)
    g_string_append (text, " and in its warp");
  g_string_append (text, facts & WF_FACT_WHOLE_WARPS ? ", so any number of whole warps works"
                                                     : ", so any block size works");
  g_string_append (text, " if the grid's total of threads along each axis stays the same");
  if (facts & WF_FACTS_TIED)
    g_string_append_printf (text, "; the length along %s must stay",
                            name_axes (facts, WF_FACT_TIED_X));
  return g_string_free (g_string_append_c (text, '.'), FALSE);
}

static const char *
get_obstacle (const WfBuild *self)
{
  static const struct
  {
    WfFacts fact;
    const char *text;
  } obstacles[] = {
    { WF_FACT_NO_INDEX,
      "It never reads the thread's index, so all threads of a block do the same" },
    { WF_FACT_NO_SIZE, "It reads the thread's index but never the block's size" },
    { WF_FACT_SHARED, "The threads of a block work together through shared memory" },
    { WF_FACT_BARRIER, "The threads of a block synchronise with each other" },
    { WF_FACT_HIDDEN_CALL, "It calls a function whose code is not at hand" },
    { WF_FACT_NOT_UNDERSTOOD, "A part of its code was not understood" },
    { WF_FACT_OTHER_ARCH, "Its PTX is for another architecture, whose code may differ" },
    { WF_FACT_READ, "Its results may depend on the block that a thread is in" },
    { WF_FACT_DEFERRED, "Its PTX was not read, because the input holds so much" },
  };

  if (self->required_threads > 0)
    return self->facts & WF_FACT_TRITON ? "Triton compiled it for one number of warps"
                                        : "It is compiled for one block size, and accepts no other";
  for (gsize i = 0; i < G_N_ELEMENTS (obstacles); i++)
    if (self->facts & obstacles[i].fact)
      return obstacles[i].text;
  return self->bounds_known ? "The binary holds no PTX for it; -lineinfo keeps a copy"
                            : "Its code is not at hand";
}

char *
wf_build_dup_freedom_reason (const WfBuild *self)
{
  if (wf_build_get_freedom (self) == WF_FREEDOM_FREE)
    return dup_proof (self->facts);
  if (self->facts & WF_FACTS_FREE)
    return g_strdup_printf ("%s; only the length along %s is free.", get_obstacle (self),
                            name_axes (self->facts, WF_FACT_FREE_X));
  return g_strconcat (get_obstacle (self), ".", NULL);
}
