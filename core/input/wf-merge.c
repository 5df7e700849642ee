#include "input/wf-merge.h"

#include "base/wf-numbers.h"
#include "model/wf-ptx-targets.h"

/* To keep a huge table from taking quadratic time, only this many of a build's launches are
 * compared with all the kept ones. Each later launch is compared with only this many of the most
 * recent. */
#define MAX_COMPARED_LAUNCHES 256

void
wf_merge_build (WfUse *known, const WfUse *told)
{
  /* Take the stack size from the input that reports the spills, so that the two are consistent. */
  if (known->build.spill_stores == WF_UNKNOWN && told->build.spill_stores != WF_UNKNOWN
      && told->build.stack != WF_UNKNOWN)
    known->build.stack = told->build.stack;
  wf_fields_fill (wf_fields_with_role (WF_ROLES_BUILD) | WF_FIELD_BIT (WF_FIELD_ARCH), told, known);
  known->build.bounds_known |= told->build.bounds_known;
  known->build.facts = wf_facts_merge (known->build.facts, told->build.facts);
  if (told->build.checksum != 0 && told->build.checksum != known->build.checksum)
    known->build.checksum = known->build.checksum == 0 ? told->build.checksum : WF_CHECKSUM_MIXED;
  known->build.max_cluster = MAX (known->build.max_cluster, told->build.max_cluster);
  known->build.embedded_ptx
      = wf_ptx_targets_merge (known->build.embedded_ptx, told->build.embedded_ptx);
  if (known->build.spill_sites == NULL)
    known->build.spill_sites = told->build.spill_sites;
  if (known->build.messages == NULL)
    known->build.messages = told->build.messages;
  /* A line in a log is the best place that a finding can point to. */
  if (known->location.line == 0 && told->location.line > 0 && !wf_use_was_measured (told))
    known->location = told->location;
}

/* Gives what @told says of its launch to each of the @kept that may be the same launch. Returns
 * whether there was one. */
static gboolean
absorb (const GPtrArray *kept, const WfSighting *told, guint *n_compared)
{
  const WfFields stated = wf_fields_find_stated (
      wf_fields_with_role (WF_ROLES_LAUNCH) | WF_FIELD_BIT (WF_FIELD_GPU), &told->use);
  gboolean is_absorbed = FALSE;
  guint first = 0;

  if (stated == 0 && !wf_sighting_is_row (told))
    return kept->len > 0;
  if (++*n_compared > MAX_COMPARED_LAUNCHES)
    first = kept->len - MIN (kept->len, MAX_COMPARED_LAUNCHES);
  for (guint i = first; i < kept->len; i++)
    {
      WfSighting *other = kept->pdata[i];

      if ((wf_sighting_is_row (told) && other->input == told->input)
          || wf_sighting_contradict_launch (&told->use, &other->use) != 0)
        continue;
      wf_fields_fill (stated, &told->use, &other->use);
      if (!told->use.smem_is_approximate)
        wf_fields_copy (stated & WF_FIELD_BIT (WF_FIELD_DYNAMIC_SMEM), &told->use, &other->use);
      is_absorbed = TRUE;
    }
  return is_absorbed;
}

/* Measured launches take precedence, then the rows of tables, and last the launch data from
 * binaries and logs. */
static int
get_precedence (const WfSighting *sighting)
{
  return wf_use_was_measured (&sighting->use) ? 0 : wf_sighting_is_row (sighting) ? 1 : 2;
}

static void
drop_repeats (const GPtrArray *members)
{
  g_autoptr (GPtrArray) kept = g_ptr_array_new ();
  guint n_compared = 0;

  for (int precedence = 0; precedence <= 2; precedence++)
    for (guint i = 0; i < members->len; i++)
      {
        WfSighting *member = members->pdata[i];

        if (get_precedence (member) != precedence)
          continue;
        member->is_dropped = precedence > 0 && absorb (kept, member, &n_compared);
        if (!member->is_dropped)
          g_ptr_array_add (kept, member);
      }
}

/* The inputs of @own and of the @dropped, in the order in which they were given; NULL if that is
 * just one. */
static const char *
intern_sources (const GPtrArray *dropped, const WfSighting *own, WfUseList *list)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  guint own_place = 0;

  while (own_place < dropped->len && (const WfSighting *)dropped->pdata[own_place] < own)
    own_place++;
  for (guint i = 0; i <= dropped->len; i++)
    {
      const WfSighting *sighting = i == own_place ? own : dropped->pdata[i - (i > own_place)];
      g_auto (GStrv) files = wf_use_dup_sources (&sighting->use);

      for (gsize j = 0; files[j] != NULL; j++)
        if (g_hash_table_add (seen, g_strdup (files[j])))
          g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", files[j]);
    }
  return g_hash_table_size (seen) > 1 ? wf_use_list_intern (list, text->str) : NULL;
}

/* The sightings are items of one array, so their addresses give the order of the inputs. */
static int
compare_addresses (gconstpointer first, gconstpointer second)
{
  const WfSighting *a = *(const WfSighting *const *)first, *b = *(const WfSighting *const *)second;

  return WF_COMPARE (a, b);
}

/* If a profile names no known GPU, only its `arch` records where the kernel ran, so the build's
 * architecture must not replace it. */
static gboolean
needs_own_arch (const WfUse *use, const WfUse *known)
{
  return use->launch.gpu == NULL && use->build.arch != NULL
         && !g_str_has_prefix (known->build.arch, use->build.arch);
}

/* Once the static part of a total is known, the rest of it is dynamic. */
static void
split_total (WfUse *use, const WfUse *known)
{
  if (!use->smem_is_total || known->build.static_smem == WF_UNKNOWN)
    return;
  use->launch.dynamic_smem = MAX (use->launch.dynamic_smem - known->build.static_smem, 0);
  use->timing.allowed_dynamic_smem = WF_UNKNOWN;
  use->smem_is_total = FALSE;
}

void
wf_merge_uses (GPtrArray *members, const WfUse *known, WfUseList *list)
{
  g_autoptr (GPtrArray) dropped = g_ptr_array_new ();
  const char *sources = NULL;
  const WfSighting *previous = NULL;
  gboolean is_known_dropped = FALSE;

  g_ptr_array_sort (members, compare_addresses);
  for (guint i = 0; i < members->len; i++)
    split_total (&((WfSighting *)members->pdata[i])->use, known);
  drop_repeats (members);
  for (guint i = 0; i < members->len; i++)
    {
      WfSighting *member = members->pdata[i];

      if (member->is_dropped)
        g_ptr_array_add (dropped, member);
      is_known_dropped |= member->is_dropped && member->use.location.file == known->location.file;
    }

  for (guint i = 0; i < members->len; i++)
    {
      WfSighting *member = members->pdata[i];
      WfUse *use = &member->use;
      const char *arch = needs_own_arch (use, known) ? use->build.arch : known->build.arch;

      if (member->is_dropped)
        continue;
      use->build = known->build;
      use->build.arch = arch;
      if (member->origin == WF_ORIGIN_TIMING)
        member->origin = WF_ORIGIN_ROW;
      if (dropped->len == 0)
        continue;

      /* The many launches of one profile share their sources. */
      if (previous == NULL || previous->input != member->input || use->sources != NULL)
        sources = intern_sources (dropped, member, list);
      use->sources = sources;
      if (is_known_dropped && sources != NULL)
        use->location = known->location;
      previous = member;
    }
}
