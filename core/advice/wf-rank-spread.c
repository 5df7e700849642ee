#include "advice/wf-rank-spread.h"

#include "base/wf-text.h"

/* The slowest rank must take this much longer than the fastest. That is well above the 3% by which
 * two runs on one GPU differ. */
#define UNEVEN_RATIO 1.1

/* The difference must also be this share of the slowest rank's GPU time, or it holds nobody up. */
#define LEAST_SHARE 0.01

/* Counts of launches or threads that differ by less do not explain an uneven time. */
#define TELLING_RATIO 1.05

/* A WfRankWork for each rank, by its number. */
typedef GHashTable Works;

static Works *
works_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

static void
add_launch (Works *works, const WfLaunch *launch)
{
  const WfTiming *timing = &launch->timing;
  WfRankWork *work = g_hash_table_lookup (works, GINT_TO_POINTER (timing->rank.index));

  if (timing->time_ns <= 0 || timing->launches <= 0)
    return;
  if (work == NULL)
    {
      work = g_new0 (WfRankWork, 1);
      work->rank = timing->rank.index;
      g_hash_table_insert (works, GINT_TO_POINTER (work->rank), work);
    }
  work->time_ns += (double)timing->time_ns;
  work->launches += (double)timing->launches;
  work->threads += (double)timing->launches * (double)MAX (launch->config.threads, 0)
                   * (double)MAX (wf_launch_config_get_grid_blocks (&launch->config), 0);
}

static double
get_compared_ns (const WfRankSpread *self, const WfRankWork *work)
{
  return self->is_per_launch ? work->time_ns / work->launches : work->time_ns;
}

static gint64
to_count (double number)
{
  return (gint64)MIN (number, 0x1p62);
}

static void
take_rank (WfRankSpread *self, const WfRankWork *work, gboolean is_first)
{
  const gint64 time_ns = to_count (work->time_ns);

  self->least_ns = is_first ? time_ns : MIN (self->least_ns, time_ns);
  self->most_ns = MAX (self->most_ns, time_ns);
  if (is_first || get_compared_ns (self, work) < get_compared_ns (self, &self->fastest))
    self->fastest = *work;
  if (is_first || get_compared_ns (self, work) > get_compared_ns (self, &self->slowest))
    self->slowest = *work;
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return ((const WfRankWork *)a)->rank - ((const WfRankWork *)b)->rank;
}

/* @totals has the work of each rank in all kernels. Ranks that were stopped have run different
 * parts of the program, so only their times for one launch compare. */
static WfRankSpread *
spread_new (Works *works, Works *totals, gboolean is_partial)
{
  g_autoptr (GList) ranks = g_list_sort (g_hash_table_get_values (works), compare_ranks);
  WfRankSpread *self = g_new0 (WfRankSpread, 1);
  const WfRankWork *total;
  double least_ns, most_ns;

  self->is_per_launch = is_partial;
  self->n_launching = g_hash_table_size (works);
  self->n_ranks = g_hash_table_size (totals);
  if (ranks == NULL)
    return self;
  for (const GList *each = ranks; each != NULL; each = each->next)
    take_rank (self, each->data, each == ranks);
  if (self->n_launching < self->n_ranks)
    self->least_ns = 0;

  total = g_hash_table_lookup (totals, GINT_TO_POINTER (self->slowest.rank));
  most_ns = self->slowest.time_ns;
  least_ns = is_partial ? get_compared_ns (self, &self->fastest) * self->slowest.launches
                        : (double)self->least_ns;
  self->is_uneven
      = most_ns >= UNEVEN_RATIO * least_ns && most_ns - least_ns >= LEAST_SHARE * total->time_ns;
  return self;
}

WfRankSpreads *
wf_rank_spreads_new (const WfLaunchList *launches)
{
  g_autoptr (GHashTable) by_name
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
  g_autoptr (GHashTable) totals = works_new ();
  WfRankSpreads *self = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  gboolean is_partial = FALSE, has_several = FALSE;
  int last_rank = WF_UNKNOWN;
  GHashTableIter each;
  gpointer name, works;

  WF_FOREACH_LAUNCH (launch, launches)
    {
      if (launch->timing.rank.index == WF_UNKNOWN)
        continue;
      name = (gpointer)launch->build.name;
      if (!g_hash_table_contains (by_name, name))
        g_hash_table_insert (by_name, name, works_new ());
      add_launch (g_hash_table_lookup (by_name, name), launch);
      add_launch (totals, launch);
      is_partial |= launch->timing.is_partial;
      has_several |= last_rank != WF_UNKNOWN && last_rank != launch->timing.rank.index;
      last_rank = launch->timing.rank.index;
    }
  g_hash_table_iter_init (&each, by_name);
  while (has_several && g_hash_table_iter_next (&each, &name, &works))
    g_hash_table_insert (self, name, spread_new (works, totals, is_partial));
  return self;
}

const WfRankSpread *
wf_rank_spreads_find (WfRankSpreads *self, const WfLaunch *launch)
{
  return launch->timing.rank.index != WF_UNKNOWN ? g_hash_table_lookup (self, launch->build.name)
                                                 : NULL;
}

static char *
dup_cause (const WfRankSpread *self)
{
  const WfRankWork *slow = &self->slowest, *fast = &self->fastest;
  const double slow_threads = slow->threads / slow->launches;
  const double fast_threads = fast->threads / fast->launches;

  if (!self->is_per_launch && slow->launches >= TELLING_RATIO * fast->launches)
    return g_strdup_printf ("It launches the kernel %s, against %s.",
                            WF_PLURAL (to_count (slow->launches), "time"),
                            WF_COUNT (to_count (fast->launches)));
  if (fast_threads > 0 && slow_threads >= TELLING_RATIO * fast_threads)
    return g_strdup_printf ("Its launches have %s× as many threads.",
                            WF_NUMBER (slow_threads / fast_threads, 2));
  return g_strdup ("Its launches are no larger, so compare the ranks' data and GPUs, and see "
                   "whether a GPU is shared.");
}

char *
wf_rank_spread_dup_text (const WfRankSpread *self)
{
  const double slow_ns = get_compared_ns (self, &self->slowest);
  const double fast_ns = get_compared_ns (self, &self->fastest);
  g_autofree char *cause = NULL;

  if (!self->is_per_launch && self->n_launching < self->n_ranks)
    return g_strdup_printf ("It runs on only %s of the %s that use a GPU. Rank %d spends %s in it.",
                            WF_COUNT (self->n_launching), WF_PLURAL (self->n_ranks, "rank"),
                            self->slowest.rank, wf_word_duration (self->most_ns).text);
  cause = dup_cause (self);
  return g_strdup_printf ("Rank %d takes %s× as long as rank %d: %s against %s%s. %s",
                          self->slowest.rank, WF_NUMBER (slow_ns / fast_ns, 2), self->fastest.rank,
                          wf_word_duration (to_count (slow_ns)).text,
                          wf_word_duration (to_count (fast_ns)).text,
                          self->is_per_launch ? " for a launch" : "", cause);
}
