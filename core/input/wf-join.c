/* Finds which records are of one build. wf-merge.c then makes one kernel of them. */

#include "input/wf-join.h"

#include "base/wf-limits.h"
#include "input/wf-aliases.h"
#include "input/wf-merge.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/wf-launch-target.h"

/* How many builds of one name a record is compared with. */
#define MAX_SAME_NAME 256

/* The kinds of input, in the order in which they are processed. Those that say most about a build
 * come first. */
typedef enum
{
  BINARY,
  LOG,
  TABLE,
  PROFILE,
  N_KINDS,
} Kind;

typedef struct Build Build;

struct Build
{
  WfKernelRecord *first; /* Its build gains the figures of the other members. */
  Kind kind;
  GPtrArray *members; /* NULL while it has only the first. */
  Build *previous;    /* The previous build with the same name. */
};

/* The builds that a record was compared with. */
typedef struct
{
  Build *best;
  gboolean is_ambiguous;
  const Build *conflicting; /* A build from another kind of input that contradicts the record. */
  WfFields
      conflicts; /* The contradicting fields; none if that build is for another architecture. */
} Match;

/* The kernels of one input that could not be joined, collected for a single warning. */
typedef struct
{
  WfLocation location;
  const char *first_name;
  GHashTable *names;
  char *cause;
} Mismatch;

typedef struct
{
  const WfCatalog *catalog;
  Build *builds;
  guint n_builds;
  GHashTable *newest;  /* The last Build of each name. */
  GHashTable *decided; /* The Build of each distinct record. */
  GArray *mismatches;
} Join;

static Kind
get_kind (const WfKernelRecord *record)
{
  if (wf_launch_was_measured (&record->launch))
    return PROFILE;
  if (record->launch.build.bounds_known)
    return BINARY;
  return wf_kernel_record_is_row (record) ? TABLE : LOG;
}

/* Ranks the build @known as a match for @incoming; lower is better, and WF_UNKNOWN means an
 * incompatible architecture. @device is the GPU that @incoming ran on, if known, which can also run
 * code for some earlier architectures. */
static int
rank (const Join *self, const WfLaunch *incoming, const WfArch *device, const WfLaunch *known)
{
  if (known->build.arch == NULL || (incoming->build.arch == NULL && device == NULL))
    return incoming->build.arch == known->build.arch ? 0 : G_MAXINT - 1;
  if (device == NULL)
    return incoming->build.arch == known->build.arch ? 0 : WF_UNKNOWN;
  if (wf_launch_get_fit (known, self->catalog, device) != WF_FIT_RUNS)
    return WF_UNKNOWN;
  return wf_launch_get_rank (known, self->catalog, device);
}

/* Whether these are rows of the same table with different builds. Such rows are listed as they were
 * written, and never merged. */
static gboolean
is_neighbour (const WfKernelRecord *record, const WfKernelRecord *other)
{
  return record->input == other->input && wf_kernel_record_is_row (other)
         && (record->launch.build.facts != other->launch.build.facts
             || wf_fields_compare (wf_fields_with_role (WF_ROLES_BUILD)
                                       | WF_FIELD_BIT (WF_FIELD_ARCH),
                                   &record->launch, &other->launch)
                    != 0);
}

/* Static kernels of different files may share their name and all their figures. Facts belong to the
 * code that they were read from, so such kernels stay apart unless their facts agree. */
static gboolean
is_other_code (const WfBuild *a, const WfBuild *b)
{
  return a->checksum != 0 && b->checksum != 0 && a->checksum != b->checksum
         && ((a->facts | b->facts) & WF_FACT_READ) && a->facts != b->facts;
}

static Match
find_match (const Join *self, const WfKernelRecord *record)
{
  const WfLaunch *incoming = &record->launch;
  const Kind kind = get_kind (record);
  /* Kernels without a name are never matched here. take() has already merged the exact repeats. */
  Build *build = incoming->build.name != NULL
                     ? g_hash_table_lookup (self->newest, incoming->build.name)
                     : NULL;
  const WfArch *device = build != NULL && (kind == PROFILE || incoming->build.arch == NULL)
                             ? wf_launch_get_target (incoming, self->catalog).arch
                             : NULL;
  int best_rank = G_MAXINT;
  Match match = { 0 };

  for (int n = 0; build != NULL && n < MAX_SAME_NAME; n++, build = build->previous)
    {
      const WfLaunch *known = &build->first->launch;
      const gboolean is_foreign = build->kind != kind && build->first->input != record->input;
      int build_rank = rank (self, incoming, device, known);
      WfFields conflicts;

      if (incoming->build.constants != known->build.constants)
        continue;
      if (build_rank == WF_UNKNOWN && is_foreign && kind == PROFILE && match.conflicting == NULL)
        match.conflicting = build;
      if (build_rank == WF_UNKNOWN || is_neighbour (record, build->first)
          || is_other_code (&incoming->build, &known->build))
        continue;

      /* The same machine code is the best match there can be. */
      if (incoming->build.checksum != 0 && incoming->build.checksum == known->build.checksum)
        build_rank = G_MININT;
      conflicts = wf_kernel_record_contradict (record, build->first);
      if (conflicts != 0 && is_foreign)
        match = (Match){ match.best, match.is_ambiguous, build, conflicts };
      if (conflicts != 0 || build_rank > best_rank)
        continue;
      match.is_ambiguous = build_rank == best_rank;
      match.best = build;
      best_rank = build_rank;
    }
  return match;
}

static char *
dup_cause (const WfLaunch *incoming, const Match *match)
{
  const WfLaunch *known = &(match->best != NULL ? match->best : match->conflicting)->first->launch;
  const WfField field = match->conflicts != 0 ? __builtin_ctzll (match->conflicts) : 0;
  WfWord scratch[2];
  const char *here = wf_field_format_typed (field, incoming, &scratch[0]);
  const char *there = wf_field_format_typed (field, known, &scratch[1]);

  if (match->best != NULL)
    return g_strdup_printf ("it fits several builds in %s", known->location.file);
  if (match->conflicts == 0)
    return g_strdup_printf ("%s has no code for the GPU that ran it", known->location.file);
  if (field == WF_FIELD_STATIC_SMEM && incoming->smem_is_total)
    return g_strdup_printf ("it ran with %s of shared memory in all, but static_smem is %s in %s",
                            WF_PLURAL (incoming->config.dynamic_smem, "byte"), there,
                            known->location.file);
  if (here == NULL && !incoming->build.bounds_known)
    return g_strdup_printf ("it ran with %s, but %s is %s in %s",
                            WF_PLURAL (incoming->config.threads, "thread"),
                            wf_field_get_key (field), there, known->location.file);
  return g_strdup_printf ("%s is %s here, but %s in %s", wf_field_get_key (field),
                          here != NULL ? here : "not set", there != NULL ? there : "not set",
                          known->location.file);
}

static void
note_mismatch (const Join *self, const WfKernelRecord *record, const Match *match)
{
  Mismatch *mismatch;

  if (self->mismatches->len <= record->input)
    g_array_set_size (self->mismatches, record->input + 1);
  mismatch = &g_array_index (self->mismatches, Mismatch, record->input);
  if (mismatch->names == NULL)
    *mismatch = (Mismatch){ record->launch.location, record->launch.build.name,
                            g_hash_table_new (NULL, NULL), dup_cause (&record->launch, match) };
  g_hash_table_add (mismatch->names, (gpointer)record->launch.build.name);
}

/* Also frees what the mismatch holds. */
static void
warn_of_mismatch (WfLaunchList *list, const Mismatch *mismatch)
{
  g_autoptr (GHashTable) names = mismatch->names;
  g_autofree char *cause = mismatch->cause;
  g_autofree char *name = wf_name_dup_short (
      wf_launch_list_get_demangled (list, mismatch->first_name), WF_SHOWN_NAME_CHARS);
  const guint n_more = g_hash_table_size (names) - 1;
  g_autofree char *more = g_strdup_printf (". So %s %s", n_more == 1 ? "is" : "are",
                                           WF_PLURAL (n_more, "more kernel"));

  wf_launch_list_warn (list, mismatch->location.file, mismatch->location.line,
                       "%s is listed apart, because %s%s", name, cause, n_more > 0 ? more : "");
}

static Build *
find_build (Join *self, WfKernelRecord *record)
{
  const char *name = record->launch.build.name;
  const Match match = find_match (self, record);
  Build *build;

  if (match.best != NULL && !match.is_ambiguous)
    return match.best;
  if (record->origin == WF_ORIGIN_TIMING)
    return NULL;
  if (match.best != NULL ? match.best->first->input != record->input : match.conflicting != NULL)
    note_mismatch (self, record, &match);

  build = &self->builds[self->n_builds++];
  *build = (Build){ record, get_kind (record), NULL, g_hash_table_lookup (self->newest, name) };
  g_hash_table_insert (self->newest, (gpointer)name, build);
  return build;
}

/* The first member is a key of `decided` and must not change, so the merged values go into a copy
 * of it. */
static void
add_member (Build *build, WfKernelRecord *record)
{
  if (build->members == NULL)
    {
      build->members = g_ptr_array_new ();
      g_ptr_array_add (build->members, build->first);
      build->first = g_memdup2 (build->first, sizeof *build->first);
    }
  g_ptr_array_add (build->members, record);
  wf_merge_build (&build->first->launch, &record->launch);
}

static void
take (Join *self, WfKernelRecord *record)
{
  Build *build = g_hash_table_lookup (self->decided, record);

  if (build == NULL)
    {
      build = find_build (self, record);
      if (build == NULL)
        return;
      g_hash_table_insert (self->decided, record, build);
    }
  if (build->first != record)
    add_member (build, record);
}

/* One table alone has nothing to be joined with. */
static gboolean
has_work (const GArray *records)
{
  const WfKernelRecord *all = (const WfKernelRecord *)records->data;

  for (guint i = 0; i < records->len; i++)
    if (all[i].input != all[0].input || !wf_kernel_record_is_row (&all[i]))
      return TRUE;
  return FALSE;
}

void
wf_join (GArray *records, WfLaunchList *list, const WfCatalog *catalog)
{
  g_autofree Build *builds = g_new (Build, records->len);
  g_autoptr (GHashTable) newest = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) decided = wf_kernel_record_new_set ();
  g_autoptr (GArray) mismatches = g_array_new (FALSE, TRUE, sizeof (Mismatch));
  Join self = { catalog, builds, 0, newest, decided, mismatches };

  if (!has_work (records))
    return;
  wf_aliases_resolve (records, list);
  for (Kind kind = 0; kind < N_KINDS; kind++)
    WF_FOREACH (WfKernelRecord, record, records)
      if (!record->is_dropped && get_kind (record) == kind)
        take (&self, record);

  for (guint i = 0; i < self.n_builds; i++)
    if (builds[i].members != NULL)
      {
        wf_merge_launches (builds[i].members, &builds[i].first->launch, list);
        g_ptr_array_unref (builds[i].members);
        g_free (builds[i].first);
      }
  WF_FOREACH (const Mismatch, mismatch, mismatches)
    if (mismatch->names != NULL)
      warn_of_mismatch (list, mismatch);
}
