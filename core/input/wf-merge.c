#include "input/wf-merge.h"

#include "base/wf-numbers.h"
#include "hardware/wf-ptx-targets.h"

/* To keep a huge table from taking quadratic time, only this many of a build's launches are
 * compared with all the kept ones. Each later launch is compared with only this many of the most
 * recent. */
#define MAX_COMPARED_LAUNCHES 256

void
wf_merge_build (WfLaunch *known, const WfLaunch *incoming)
{
  /* Take the stack size from the input that reports the spills, so that the two are consistent. */
  if (known->build.spill_stores == WF_UNKNOWN && incoming->build.spill_stores != WF_UNKNOWN
      && incoming->build.stack != WF_UNKNOWN)
    known->build.stack = incoming->build.stack;
  wf_fields_fill (wf_fields_with_role (WF_ROLES_BUILD) | WF_FIELD_BIT (WF_FIELD_ARCH), incoming,
                  known);
  known->build.bounds_known |= incoming->build.bounds_known;
  known->build.facts = wf_facts_merge (known->build.facts, incoming->build.facts);
  if (incoming->build.checksum != 0 && incoming->build.checksum != known->build.checksum)
    known->build.checksum
        = known->build.checksum == 0 ? incoming->build.checksum : WF_CHECKSUM_MIXED;
  known->build.max_cluster = MAX (known->build.max_cluster, incoming->build.max_cluster);
  known->build.embedded_ptx
      = wf_ptx_targets_merge (known->build.embedded_ptx, incoming->build.embedded_ptx);
  if (known->build.spill_sites == NULL)
    known->build.spill_sites = incoming->build.spill_sites;
  if (known->build.messages == NULL)
    known->build.messages = incoming->build.messages;
  /* A line in a log is the best place that a finding can point to. */
  if (known->location.line == 0 && incoming->location.line > 0
      && !wf_launch_was_measured (incoming))
    known->location = incoming->location;
}

/* The order in which a build's launches are kept. Each is absorbed by an earlier one that may be
 * the same launch. */
typedef enum
{
  MEASURED,
  TABLE_ROW,
  KNOWN_SITE,
  UNKNOWN_SITE, /* Its block is decided at run time. */
  CODE_ONLY,
  N_PRECEDENCES,
} Precedence;

static Precedence
get_precedence (const WfKernelRecord *record)
{
  if (wf_launch_was_measured (&record->launch))
    return MEASURED;
  if (wf_kernel_record_is_row (record))
    return TABLE_ROW;
  if (record->launch.site.file == NULL)
    return CODE_ONLY;
  return record->launch.config.threads != WF_UNKNOWN ? KNOWN_SITE : UNKNOWN_SITE;
}

/* One site must not fill in what another leaves to run time. */
static gboolean
are_two_sites (const WfLaunch *a, const WfLaunch *b)
{
  return wf_launch_is_from_source (a) && wf_launch_is_from_source (b)
         && (!wf_location_equal (a->site, b->site)
             || wf_fields_compare (wf_fields_with_role (WF_ROLE_BLOCK)
                                       | WF_FIELD_BIT (WF_FIELD_DYNAMIC_SMEM),
                                   a, b)
                    != 0);
}

/* A launch that fits several sites equally well gets none. */
static void
give_site (const WfKernelRecord *from, WfKernelRecord *to)
{
  const Precedence precedence = get_precedence (from);

  if (to->site_precedence == 0 && to->launch.site.file == NULL)
    {
      to->site_precedence = (int)precedence;
      to->launch.site = from->launch.site;
      to->launch.block_origin = from->launch.block_origin;
    }
  else if (to->site_precedence == (int)precedence
           && !wf_location_equal (to->launch.site, from->launch.site))
    {
      to->launch.site = (WfLocation){ 0 };
      to->launch.block_origin = NULL;
    }
}

/* Gives what @incoming says of its launch to each of the @kept that may be the same launch. Returns
 * whether there was one. */
static gboolean
absorb (const GPtrArray *kept, const WfKernelRecord *incoming, guint *n_compared)
{
  const WfFields stated = wf_fields_find_stated (
      wf_fields_with_role (WF_ROLES_LAUNCH) | WF_FIELD_BIT (WF_FIELD_GPU), &incoming->launch);
  gboolean is_absorbed = FALSE;
  guint first = 0;

  if (stated == 0 && get_precedence (incoming) == CODE_ONLY)
    return kept->len > 0;
  if (++*n_compared > MAX_COMPARED_LAUNCHES)
    first = kept->len - MIN (kept->len, MAX_COMPARED_LAUNCHES);
  for (guint i = first; i < kept->len; i++)
    {
      WfKernelRecord *other = kept->pdata[i];

      if ((wf_kernel_record_is_row (incoming) && other->input == incoming->input)
          || wf_kernel_record_contradict_launch (&incoming->launch, &other->launch) != 0
          || are_two_sites (&incoming->launch, &other->launch))
        continue;
      is_absorbed = TRUE;
      if (incoming->launch.site.file != NULL)
        give_site (incoming, other);
      /* A trace has all of its launch, so what it leaves unstated was not set. */
      if (incoming->launch.site.file != NULL && wf_launch_was_traced (&other->launch))
        continue;
      wf_fields_fill (stated, &incoming->launch, &other->launch);
      if (!incoming->launch.smem_is_approximate)
        wf_fields_copy (stated & WF_FIELD_BIT (WF_FIELD_DYNAMIC_SMEM), &incoming->launch,
                        &other->launch);
    }
  return is_absorbed;
}

/* A site that no measured launch fits may be one that the run did not reach. But if a measured
 * launch fits no site either, then the source is not what ran, and the measurement wins. */
static void
drop_refuted_sites (GPtrArray *kept)
{
  gboolean is_refuted = FALSE;

  WF_FOREACH_PTR (const WfKernelRecord, record, kept)
    is_refuted |= get_precedence (record) == MEASURED && record->site_precedence == 0
                  && record->launch.site.file == NULL;
  WF_FOREACH_PTR (WfKernelRecord, record, kept)
    record->is_dropped = is_refuted && wf_launch_is_from_source (&record->launch);
}

static void
drop_repeats (const GPtrArray *members)
{
  g_autoptr (GPtrArray) kept = g_ptr_array_new ();
  guint n_compared = 0;

  for (Precedence precedence = 0; precedence < N_PRECEDENCES; precedence++)
    WF_FOREACH_PTR (WfKernelRecord, member, members)
      {
        if (get_precedence (member) != precedence)
          continue;
        member->is_dropped = precedence > MEASURED && absorb (kept, member, &n_compared);
        if (!member->is_dropped)
          g_ptr_array_add (kept, member);
      }
  drop_refuted_sites (kept);
}

/* The inputs of @own and of the @dropped, in the order in which they were given; NULL if that is
 * just one. */
static const char *
intern_sources (const GPtrArray *dropped, const WfKernelRecord *own, WfLaunchList *list)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  guint own_place = 0;

  while (own_place < dropped->len && (const WfKernelRecord *)dropped->pdata[own_place] < own)
    own_place++;
  for (guint i = 0; i <= dropped->len; i++)
    {
      const WfKernelRecord *record = i == own_place ? own : dropped->pdata[i - (i > own_place)];
      g_auto (GStrv) files = wf_launch_dup_sources (&record->launch);

      for (gsize j = 0; files[j] != NULL; j++)
        if (g_hash_table_add (seen, g_strdup (files[j])))
          g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", files[j]);
    }
  return g_hash_table_size (seen) > 1 ? wf_launch_list_intern (list, text->str) : NULL;
}

/* The records are items of one array, so their addresses give the order of the inputs. */
static int
compare_addresses (gconstpointer first, gconstpointer second)
{
  const WfKernelRecord *a = *(const WfKernelRecord *const *)first,
                       *b = *(const WfKernelRecord *const *)second;

  return WF_COMPARE (a, b);
}

/* If a profile names no known GPU, only its `arch` records where the kernel ran, so the build's
 * architecture must not replace it. */
static gboolean
needs_own_arch (const WfLaunch *launch, const WfLaunch *known)
{
  return launch->config.gpu == NULL && launch->build.arch != NULL
         && !g_str_has_prefix (known->build.arch, launch->build.arch);
}

/* Once the static part of a total is known, the rest of it is dynamic. */
static void
split_total (WfLaunch *launch, const WfLaunch *known)
{
  if (!launch->smem_is_total || known->build.static_smem == WF_UNKNOWN)
    return;
  launch->config.dynamic_smem = MAX (launch->config.dynamic_smem - known->build.static_smem, 0);
  launch->timing.allowed_dynamic_smem = WF_UNKNOWN;
  launch->smem_is_total = FALSE;
}

void
wf_merge_launches (GPtrArray *members, const WfLaunch *known, WfLaunchList *list)
{
  g_autoptr (GPtrArray) dropped = g_ptr_array_new ();
  const char *sources = NULL;
  const WfKernelRecord *previous = NULL;
  gboolean is_known_dropped = FALSE;

  g_ptr_array_sort (members, compare_addresses);
  WF_FOREACH_PTR (WfKernelRecord, record, members)
    split_total (&record->launch, known);
  drop_repeats (members);
  WF_FOREACH_PTR (WfKernelRecord, member, members)
    {
      if (member->is_dropped)
        g_ptr_array_add (dropped, member);
      is_known_dropped
          |= member->is_dropped && member->launch.location.file == known->location.file;
    }

  WF_FOREACH_PTR (WfKernelRecord, member, members)
    {
      WfLaunch *launch = &member->launch;
      const char *arch = needs_own_arch (launch, known) ? launch->build.arch : known->build.arch;

      if (member->is_dropped)
        continue;
      launch->build = known->build;
      launch->build.arch = arch;
      if (member->origin == WF_ORIGIN_TIMING)
        member->origin = WF_ORIGIN_ROW;
      if (dropped->len == 0)
        continue;

      /* The many launches of one profile share their sources. */
      if (previous == NULL || previous->input != member->input || launch->sources != NULL)
        sources = intern_sources (dropped, member, list);
      launch->sources = sources;
      if (is_known_dropped && sources != NULL)
        launch->location = known->location;
      previous = member;
    }
}
