#include "tune/search/wf-search.h"

#include "base/wf-statistics.h"
#include "tune/search/wf-control.h"
#include "tune/search/wf-near-miss.h"

/* A variant whose first time is this much above the best so far is not timed again. */
#define HOPELESS_RATIO 1.15

/* A variant within this ratio of the original is taken to have the same bottleneck. */
#define ALIKE_RATIO 1.1

#define SCREENING_NS 20e6
#define MAX_SAMPLES 5

/* How many of the fastest block sizes are tried with every cap, and how many of the fastest
 * launches with the best cap. */
#define N_RECOMPILED_SIZES 2
#define N_ADAPTED_LAUNCHES 10

typedef struct
{
  WfTrials *trials;
  /* Keyed by code checksum and launch, as different caps often give the same code. */
  GHashTable *tried;
  WfVariant leader;
  gboolean has_named_obstacle;
} Search;

/* The checksum of the variant's machine code, once it is compiled. Returns 0 if time runs out
 * first, or if it does not compile, which is then recorded in @variant. */
static guint32
find_checksum (const WfTrials *trials, WfVariant *variant)
{
  const WfRebuild *rebuild;
  g_autofree char *line = NULL;

  if (!wf_variant_is_rebuilt (variant))
    return trials->tuning->checksum;
  rebuild = wf_trials_await (trials, variant);
  if (rebuild == NULL || rebuild->error == NULL)
    return rebuild != NULL ? rebuild->checksum : 0;
  line = wf_text_dup_line (rebuild->error->message, sizeof variant->detail / 2);
  g_strlcpy (variant->detail, line, sizeof variant->detail);
  variant->result = WF_VARIANT_NOT_BUILT;
  return 0;
}

static gboolean
is_new (const Search *self, const WfVariant *variant, guint32 checksum)
{
  const WfShape block = variant->dimensions.block, grid = variant->dimensions.grid;

  return g_hash_table_add (self->tried, g_strdup_printf ("%u %d %d %d %d %d %d %d", checksum,
                                                         block.x, block.y, block.z, grid.x, grid.y,
                                                         grid.z, variant->carveout_percent));
}

static void
time_roughly (const Search *self, WfVariant *variant)
{
  const guint most = wf_trials_count_rounds (self->trials, 1, SCREENING_NS, 1, MAX_SAMPLES);
  double ns[MAX_SAMPLES];
  guint n = 0;

  while (n < most && (n == 0 || ns[0] < HOPELESS_RATIO * (double)self->leader.median_ns))
    if (!wf_trials_interleave (self->trials, &variant, 1, 1, &ns[n++]))
      return;
  variant->median_ns = (gint64)wf_median (ns, n);
}

/* Checks and times @variant. If its block or grid rests on no proof, its footprint must also match
 * the original's before it can take the lead. */
static void
measure (Search *self, WfVariant *variant)
{
  WfTrials *trials = self->trials;

  if (!wf_trials_check (trials, variant))
    return;
  time_roughly (self, variant);
  if (trials->constraints.evidence == WF_EVIDENCE_TESTED && !wf_variant_is_rebuilt (variant)
      && variant->median_ns != WF_UNKNOWN)
    wf_trials_audit (trials, variant);
  if (variant->median_ns != WF_UNKNOWN && variant->median_ns < self->leader.median_ns)
    self->leader = *variant;
}

static void
try_all (Search *self, const GArray *variants)
{
  WfTrials *trials = self->trials;

  for (guint i = 0; i < variants->len && trials->builder != NULL; i++)
    if (wf_variant_is_rebuilt (&g_array_index (variants, WfVariant, i)))
      wf_builder_queue (trials->builder, &g_array_index (variants, WfVariant, i));
  trials->n_planned += variants->len;
  for (guint i = 0; i < variants->len && !wf_trials_are_over (trials); i++)
    {
      WfVariant variant = g_array_index (variants, WfVariant, i);
      const guint32 checksum = find_checksum (trials, &variant);

      wf_trials_report (trials);
      trials->n_tried++;
      if (checksum != 0 ? !is_new (self, &variant, checksum)
                        : variant.result != WF_VARIANT_NOT_BUILT)
        continue;
      if (checksum != 0)
        measure (self, &variant);
      if (!wf_replay_client_has_stopped (trials->client))
        g_array_append_val (trials->tuning->variants, variant);
    }
}

/* Removes the @variants whose edit may be wrong for another launch. It says so if the most
 * promising one is among them. */
static void
drop_out_of_scope (Search *self, GArray *variants)
{
  const WfTrials *trials = self->trials;

  for (guint i = variants->len; i-- > 0;)
    {
      const WfVariant *variant = &g_array_index (variants, WfVariant, i);
      const WfLaunch *obstacle
          = wf_scope_find_obstacle (trials->scope, variant, &trials->space, &trials->constraints);

      if (obstacle == NULL)
        continue;
      g_array_remove_index (variants, i);
      if (i > 0 || self->has_named_obstacle)
        continue;
      wf_trials_note_obstacle (trials, WF_REASON_OUT_OF_SCOPE, obstacle);
      self->has_named_obstacle = TRUE;
    }
}

static void
propose (GArray *variants, const Search *self, WfDimensions dimensions, WfRegisterCap cap,
         int carveout_percent)
{
  const WfTrials *trials = self->trials;
  WfVariant variant = wf_search_space_get_original (&trials->space);

  variant.dimensions = dimensions;
  variant.cap = cap;
  variant.carveout_percent
      = carveout_percent != WF_UNKNOWN ? carveout_percent : variant.carveout_percent;
  if (wf_variant_is_rebuilt (&variant))
    variant.registers = WF_UNKNOWN;
  if (!trials->constraints.scales_shared || wf_search_space_scale_shared (&trials->space, &variant))
    g_array_append_val (variants, variant);
}

static void
vary_dimensions (Search *self, GArray *variants)
{
  g_autoptr (GArray) all
      = wf_search_space_dup_dimensions (&self->trials->space, &self->trials->constraints);

  for (guint i = 0; i < all->len; i++)
    propose (variants, self, g_array_index (all, WfDimensions, i), (WfRegisterCap){ 0 },
             WF_UNKNOWN);
}

/* The launches of the program's own code that have passed, fastest first. */
static GArray *
dup_ranking (const Search *self)
{
  const WfTuning *tuning = self->trials->tuning;
  GArray *ranking = g_array_new (FALSE, FALSE, sizeof (WfVariant));

  g_array_append_val (ranking, tuning->original);
  for (guint i = 0; i < tuning->variants->len; i++)
    {
      const WfVariant *variant = wf_trials_get_variant (self->trials, i);

      if (variant->median_ns != WF_UNKNOWN && !wf_variant_is_rebuilt (variant))
        g_array_append_val (ranking, *variant);
    }
  g_array_sort (ranking, wf_variants_compare_times);
  return ranking;
}

/* Whether no faster launch in @ranking has as many threads. */
static gboolean
is_best_of_its_size (const GArray *ranking, guint index)
{
  const WfVariant *all = (const WfVariant *)ranking->data;

  for (guint i = 0; i < index; i++)
    if (wf_variant_get_threads (&all[i]) == wf_variant_get_threads (&all[index]))
      return FALSE;
  return TRUE;
}

/* A tighter cap buys nothing but more warps, so it is of no use to a launch that the measured curve
 * shows to have enough. That curve says nothing of a launch that is much faster than the original,
 * which something else holds back. */
static gboolean
has_enough_warps (const WfTuning *tuning, const WfVariant *variant)
{
  const WfMetrics *metrics = &tuning->metrics;

  return metrics->trend == WF_TREND_FLAT
         && variant->occupancy_percent >= metrics->curve[metrics->knee].occupancy_percent
         && ALIKE_RATIO * (double)variant->median_ns >= (double)tuning->original.median_ns;
}

static void
propose_caps (GArray *variants, const Search *self, const WfVariant *base)
{
  g_autoptr (GArray) caps = wf_search_space_dup_caps (
      &self->trials->space, wf_variant_get_threads (base), self->trials->traits.may_spill_to_shared,
      !has_enough_warps (self->trials->tuning, base));

  for (guint i = 0; i < caps->len; i++)
    propose (variants, self, base->dimensions, g_array_index (caps, WfRegisterCap, i), WF_UNKNOWN);
}

/* Proposes register limits at the fastest block sizes. It does so at the program's own launch too,
 * where a gain needs the smallest edit. */
static void
vary_registers (Search *self, GArray *variants)
{
  g_autoptr (GArray) ranking = dup_ranking (self);

  wf_control_check (self->trials);
  if (self->trials->builder == NULL)
    return;
  propose_caps (variants, self, &self->trials->tuning->original);
  for (guint i = 0, n = 0; i < ranking->len && n < N_RECOMPILED_SIZES; i++)
    if (is_best_of_its_size (ranking, i))
      {
        propose_caps (variants, self, &g_array_index (ranking, WfVariant, i));
        n++;
      }
}

/* Proposes the leader's register limit at other launches, because a new register count may favour
 * another block size. */
static void
spread_best_cap (Search *self, GArray *variants)
{
  g_autoptr (GArray) ranking = dup_ranking (self);

  for (guint i = 0; i < ranking->len && wf_variant_is_rebuilt (&self->leader); i++)
    {
      const WfVariant *base = &g_array_index (ranking, WfVariant, i);

      if (i < N_ADAPTED_LAUNCHES || is_best_of_its_size (ranking, i))
        propose (variants, self, base->dimensions,
                 wf_search_space_adapt_cap (&self->trials->space, self->leader.cap,
                                            wf_variant_get_threads (base)),
                 WF_UNKNOWN);
    }
}

static void
vary_carveout (Search *self, GArray *variants)
{
  const WfVariant *const bases[] = { &self->trials->tuning->original, &self->leader };

  for (gsize i = 0; i < G_N_ELEMENTS (bases); i++)
    {
      g_autoptr (GArray) percents = wf_search_space_dup_carveouts (&self->trials->space, bases[i]);

      for (guint j = 0; j < percents->len; j++)
        propose (variants, self, bases[i]->dimensions, bases[i]->cap,
                 g_array_index (percents, int, j));
    }
}

void
wf_search_run (WfTrials *trials)
{
  static void (*const stages[]) (Search *, GArray *)
      = { vary_dimensions, vary_registers, spread_best_cap, vary_carveout };
  g_autoptr (GHashTable) tried = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Search self = { trials, tried, trials->tuning->original };

  is_new (&self, &self.leader, trials->tuning->checksum);
  for (gsize i = 0; i < G_N_ELEMENTS (stages) && !wf_trials_are_over (trials); i++)
    {
      g_autoptr (GArray) variants = g_array_new (FALSE, FALSE, sizeof (WfVariant));

      stages[i](&self, variants);
      drop_out_of_scope (&self, variants);
      try_all (&self, variants);
    }
  wf_near_miss_find (trials, &self.leader);
  if (g_get_monotonic_time () >= trials->search_end_us)
    wf_tuning_note (trials->tuning, WF_REASON (WF_REASON_CUT_SHORT));
}

WfVariant *
wf_search_measure (WfTrials *trials, WfVariant variant)
{
  GArray *variants = trials->tuning->variants;
  Search self = { trials, .leader = trials->tuning->original };

  if (wf_variant_same_launch (&variant, &trials->tuning->original))
    return &trials->tuning->original;
  for (guint i = 0; i < variants->len; i++)
    if (wf_variant_same_launch (&variant, wf_trials_get_variant (trials, i)))
      return wf_trials_get_variant (trials, i);
  if (wf_variant_is_rebuilt (&variant))
    wf_control_check (trials);
  if ((wf_variant_is_rebuilt (&variant) && trials->builder == NULL)
      || find_checksum (trials, &variant) == 0)
    return NULL;
  measure (&self, &variant);
  if (wf_replay_client_has_stopped (trials->client))
    return NULL;
  g_array_append_val (variants, variant);
  return wf_trials_get_variant (trials, variants->len - 1);
}
