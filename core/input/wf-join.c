/* Finds which sightings are of one build. wf-merge.c then makes one kernel of them. */

#include "input/wf-join.h"

#include "base/wf-limits.h"
#include "input/wf-aliases.h"
#include "input/wf-merge.h"
#include "model/wf-demangle.h"
#include "model/wf-use-target.h"

/* How many builds of one name a sighting is compared with. */
#define MAX_NAMESAKES 256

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
  WfSighting *first; /* Its build gains the figures of the other members. */
  Kind kind;
  GPtrArray *members; /* NULL while it has only the first. */
  Build *namesake;    /* The previous build with the same name. */
};

/* The builds that a sighting was compared with. */
typedef struct
{
  Build *best;
  gboolean is_ambiguous;
  const Build *rival; /* A build from another kind of input that contradicts the sighting. */
  WfFields conflicts; /* The contradicting fields; none if the rival is for another architecture. */
} Match;

/* The kernels of one input that could not be joined, collected for a single warning. */
typedef struct
{
  WfLocation location;
  const char *first_name;
  GHashTable *names;
  char *cause;
} Dispute;

typedef struct
{
  const WfCatalog *catalog;
  Build *builds;
  guint n_builds;
  GHashTable *newest;  /* The last Build of each name. */
  GHashTable *decided; /* The Build of each distinct sighting. */
  GArray *disputes;
} Join;

static Kind
get_kind (const WfSighting *sighting)
{
  if (wf_use_was_measured (&sighting->use))
    return PROFILE;
  if (sighting->use.build.bounds_known)
    return BINARY;
  return wf_sighting_is_row (sighting) ? TABLE : LOG;
}

/* Ranks the build @known as a match for @told; lower is better, and WF_UNKNOWN means an
 * incompatible architecture. @device is the GPU that @told ran on, if known, which can also run
 * code for some earlier architectures. */
static int
rank (const Join *self, const WfUse *told, const WfArch *device, const WfUse *known)
{
  if (known->build.arch == NULL || (told->build.arch == NULL && device == NULL))
    return told->build.arch == known->build.arch ? 0 : G_MAXINT - 1;
  if (device == NULL)
    return told->build.arch == known->build.arch ? 0 : WF_UNKNOWN;
  if (wf_use_get_fit (known, self->catalog, device) != WF_FIT_RUNS)
    return WF_UNKNOWN;
  return wf_use_get_rank (known, self->catalog, device);
}

/* Whether these are rows of the same table with different builds. Such rows are listed as they were
 * written, and never merged. */
static gboolean
is_neighbour (const WfSighting *sighting, const WfSighting *other)
{
  return sighting->input == other->input && wf_sighting_is_row (other)
         && (sighting->use.build.facts != other->use.build.facts
             || wf_fields_compare (wf_fields_with_role (WF_ROLES_BUILD)
                                       | WF_FIELD_BIT (WF_FIELD_ARCH),
                                   &sighting->use, &other->use)
                    != 0);
}

/* Static kernels of different files may share their name and all their figures. Facts belong to the
 * code that they were read from, so such kernels stay apart unless their facts agree. */
static gboolean
is_namesake (const WfBuild *a, const WfBuild *b)
{
  return a->checksum != 0 && b->checksum != 0 && a->checksum != b->checksum
         && ((a->facts | b->facts) & WF_FACT_READ) && a->facts != b->facts;
}

static Match
find_match (const Join *self, const WfSighting *sighting)
{
  const WfUse *told = &sighting->use;
  const Kind kind = get_kind (sighting);
  /* Kernels without a name are never matched here. take() has already merged the exact repeats. */
  Build *build
      = told->build.name != NULL ? g_hash_table_lookup (self->newest, told->build.name) : NULL;
  const WfArch *device = build != NULL && (kind == PROFILE || told->build.arch == NULL)
                             ? wf_use_get_target (told, self->catalog).arch
                             : NULL;
  int best_rank = G_MAXINT;
  Match match = { 0 };

  for (int n = 0; build != NULL && n < MAX_NAMESAKES; n++, build = build->namesake)
    {
      const WfUse *known = &build->first->use;
      const gboolean is_rival = build->kind != kind && build->first->input != sighting->input;
      int build_rank = rank (self, told, device, known);
      WfFields conflicts;

      if (build_rank == WF_UNKNOWN && is_rival && kind == PROFILE && match.rival == NULL)
        match.rival = build;
      if (build_rank == WF_UNKNOWN || is_neighbour (sighting, build->first)
          || is_namesake (&told->build, &known->build))
        continue;

      /* The same machine code is the best match there can be. */
      if (told->build.checksum != 0 && told->build.checksum == known->build.checksum)
        build_rank = G_MININT;
      conflicts = wf_sighting_contradict_build (told, known);
      if (conflicts != 0 && is_rival)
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
dup_cause (const WfUse *told, const Match *match)
{
  const WfUse *known = &(match->best != NULL ? match->best : match->rival)->first->use;
  const WfField field = match->conflicts != 0 ? __builtin_ctzll (match->conflicts) : 0;
  WfWord scratch[2];
  const char *here = wf_field_format_typed (field, told, &scratch[0]);
  const char *there = wf_field_format_typed (field, known, &scratch[1]);

  if (match->best != NULL)
    return g_strdup_printf ("it fits several builds in %s", known->location.file);
  if (match->conflicts == 0)
    return g_strdup_printf ("%s has no code for the GPU that ran it", known->location.file);
  if (field == WF_FIELD_STATIC_SMEM && told->smem_is_total)
    return g_strdup_printf ("it ran with %s of shared memory in all, but static_smem is %s in %s",
                            WF_PLURAL (told->launch.dynamic_smem, "byte"), there,
                            known->location.file);
  if (here == NULL && !told->build.bounds_known)
    return g_strdup_printf ("it ran with %s, but %s is %s in %s",
                            WF_PLURAL (told->launch.threads, "thread"), wf_field_get_key (field),
                            there, known->location.file);
  return g_strdup_printf ("%s is %s here, but %s in %s", wf_field_get_key (field),
                          here != NULL ? here : "not set", there != NULL ? there : "not set",
                          known->location.file);
}

static void
note_dispute (const Join *self, const WfSighting *sighting, const Match *match)
{
  Dispute *dispute;

  if (self->disputes->len <= sighting->input)
    g_array_set_size (self->disputes, sighting->input + 1);
  dispute = &g_array_index (self->disputes, Dispute, sighting->input);
  if (dispute->names == NULL)
    *dispute = (Dispute){ sighting->use.location, sighting->use.build.name,
                          g_hash_table_new (NULL, NULL), dup_cause (&sighting->use, match) };
  g_hash_table_add (dispute->names, (gpointer)sighting->use.build.name);
}

/* Also frees what the dispute holds. */
static void
warn_of_dispute (WfUseList *list, const Dispute *dispute)
{
  g_autoptr (GHashTable) names = dispute->names;
  g_autofree char *cause = dispute->cause;
  g_autofree char *name = wf_name_dup_short (wf_use_list_get_demangled (list, dispute->first_name),
                                             WF_SHOWN_NAME_CHARS);
  const guint n_more = g_hash_table_size (names) - 1;
  g_autofree char *more = g_strdup_printf (". So %s %s", n_more == 1 ? "is" : "are",
                                           WF_PLURAL (n_more, "more kernel"));

  wf_use_list_warn (list, dispute->location.file, dispute->location.line,
                    "%s is listed apart, because %s%s", name, cause, n_more > 0 ? more : "");
}

static Build *
find_build (Join *self, WfSighting *sighting)
{
  const char *name = sighting->use.build.name;
  const Match match = find_match (self, sighting);
  Build *build;

  if (match.best != NULL && !match.is_ambiguous)
    return match.best;
  if (sighting->origin == WF_ORIGIN_TIMING)
    return NULL;
  if (match.best != NULL ? match.best->first->input != sighting->input : match.rival != NULL)
    note_dispute (self, sighting, &match);

  build = &self->builds[self->n_builds++];
  *build = (Build){ sighting, get_kind (sighting), NULL, g_hash_table_lookup (self->newest, name) };
  g_hash_table_insert (self->newest, (gpointer)name, build);
  return build;
}

/* The first member is a key of `decided` and must not change, so the merged values go into a copy
 * of it. */
static void
add_member (Build *build, WfSighting *sighting)
{
  if (build->members == NULL)
    {
      build->members = g_ptr_array_new ();
      g_ptr_array_add (build->members, build->first);
      build->first = g_memdup2 (build->first, sizeof *build->first);
    }
  g_ptr_array_add (build->members, sighting);
  wf_merge_build (&build->first->use, &sighting->use);
}

static void
take (Join *self, WfSighting *sighting)
{
  Build *build = g_hash_table_lookup (self->decided, sighting);

  if (build == NULL)
    {
      build = find_build (self, sighting);
      if (build == NULL)
        return;
      g_hash_table_insert (self->decided, sighting, build);
    }
  if (build->first != sighting)
    add_member (build, sighting);
}

/* One table alone has nothing to be joined with. */
static gboolean
has_work (const GArray *sightings)
{
  const WfSighting *all = (const WfSighting *)sightings->data;

  for (guint i = 0; i < sightings->len; i++)
    if (all[i].input != all[0].input || !wf_sighting_is_row (&all[i]))
      return TRUE;
  return FALSE;
}

void
wf_join (GArray *sightings, WfUseList *list, const WfCatalog *catalog)
{
  g_autofree Build *builds = g_new (Build, sightings->len);
  g_autoptr (GHashTable) newest = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) decided = wf_sighting_new_set ();
  g_autoptr (GArray) disputes = g_array_new (FALSE, TRUE, sizeof (Dispute));
  Join self = { catalog, builds, 0, newest, decided, disputes };

  if (!has_work (sightings))
    return;
  wf_aliases_resolve (sightings, list);
  for (Kind kind = 0; kind < N_KINDS; kind++)
    for (guint i = 0; i < sightings->len; i++)
      {
        WfSighting *sighting = &g_array_index (sightings, WfSighting, i);

        if (!sighting->is_dropped && get_kind (sighting) == kind)
          take (&self, sighting);
      }

  for (guint i = 0; i < self.n_builds; i++)
    if (builds[i].members != NULL)
      {
        wf_merge_uses (builds[i].members, &builds[i].first->use, list);
        g_ptr_array_unref (builds[i].members);
        g_free (builds[i].first);
      }
  for (guint i = 0; i < disputes->len; i++)
    if (g_array_index (disputes, Dispute, i).names != NULL)
      warn_of_dispute (list, &g_array_index (disputes, Dispute, i));
}
