#include "advice/wf-builds.h"

#include "kernel/wf-launch-target.h"

/* No more blocks than this are weighed against each other, so that the work stays linear. */
#define MAX_VOTED_BLOCKS 64

GPtrArray *
wf_builds_new (const WfLaunchList *launches, const WfLaunch *launch)
{
  GPtrArray *builds = g_ptr_array_new ();

  g_ptr_array_add (builds, (gpointer)launch);
  for (guint i = 0; launch->build.name != NULL && i < wf_launch_list_get_length (launches); i++)
    {
      WfLaunch *other = wf_launch_list_get (launches, i);

      /* A launch list interns its names, so comparing their addresses is enough. */
      if (other != launch && other->build.name == launch->build.name)
        g_ptr_array_add (builds, other);
    }
  return builds;
}

const WfLaunch *
wf_builds_pick (const GPtrArray *builds, const WfCatalog *catalog, const WfArch *device)
{
  const WfLaunch *best = builds->pdata[0];
  int best_rank = wf_launch_get_rank (best, catalog, device);

  for (guint i = 1; i < builds->len; i++)
    {
      const int rank = wf_launch_get_rank (builds->pdata[i], catalog, device);

      if (rank != WF_UNKNOWN && rank < best_rank)
        {
          best = builds->pdata[i];
          best_rank = rank;
        }
    }
  return best;
}

/* Whether @row launches at @threads, and needs the opt-in there only if it does at @own too. */
static gboolean
launches_as_well (const WfRow *row, int threads, int own)
{
  const WfArch *arch = row->target.arch;
  const WfDemand trial = wf_demand_with (&row->demand, WF_AXIS_THREADS, threads);
  const WfDemand usual = wf_demand_with (&row->demand, WF_AXIS_THREADS, own);

  return wf_occupancy_blocks (arch, &trial) > 0
         && (row->opt_in || !wf_demand_needs_opt_in (arch, &trial)
             || wf_demand_needs_opt_in (arch, &usual));
}

static gboolean
accepts_block (const WfRow *row, WfShape block)
{
  const WfRecommendation *recommendation = &row->recommendation;
  const WfSizeRule rule = wf_size_rule_for (row->launch);

  return (wf_shape_equal (block, recommendation->block) || wf_size_rule_allows (&rule, block))
         && launches_as_well (row, (int)wf_shape_get_volume (block),
                              recommendation->default_threads);
}

static gboolean
accepts_if_any_size (const WfRow *row, WfShape block)
{
  const int own = wf_recommendation_get_threads_if_any_size (&row->recommendation);

  return own > 0 && launches_as_well (row, block.x, own);
}

typedef gboolean (*Accepts) (const WfRow *row, WfShape block);

static gboolean
all_accept (const WfRow *const *rows, guint n_rows, Accepts accepts, WfShape block)
{
  for (guint i = 0; i < n_rows; i++)
    if (rows[i]->evaluated && !accepts (rows[i], block))
      return FALSE;
  return block.x > 0;
}

gboolean
wf_rows_accept_block (const WfRow *const *rows, guint n_rows, WfShape block)
{
  return all_accept (rows, n_rows, accepts_block, block);
}

typedef struct
{
  WfShape block;
  guint count;
} Vote;

static void
add_vote (GArray *votes, WfShape block, guint count)
{
  WF_FOREACH (Vote, vote, votes)
    if (wf_shape_equal (vote->block, block))
      {
        vote->count += count;
        return;
      }
  if (block.x > 0 && votes->len < MAX_VOTED_BLOCKS)
    g_array_append_vals (votes, &(Vote){ block, count }, 1);
}

/* The block with most @votes that every row accepts. Of equals, the smaller wins. */
static WfShape
elect (const GArray *votes, const WfRow *const *rows, guint n_rows, Accepts accepts)
{
  Vote best = { 0 };

  for (guint i = 0; i < votes->len; i++)
    {
      const Vote vote = g_array_index (votes, Vote, i);

      if ((best.block.x == 0 || vote.count > best.count
           || (vote.count == best.count
               && wf_shape_get_volume (vote.block) < wf_shape_get_volume (best.block)))
          && all_accept (rows, n_rows, accepts, vote.block))
        best = vote;
    }
  return best.block;
}

/* The totals of a free kernel's launches may have no recommended size in common. The other sizes of
 * their shortlists are then tried, and last the block that they were launched with. */
WfShape
wf_rows_find_safe_block (const WfRow *const *rows, guint n_rows)
{
  g_autoptr (GArray) votes = g_array_new (FALSE, FALSE, sizeof (Vote));
  WfShape block;

  for (guint i = 0; i < n_rows; i++)
    add_vote (votes, rows[i]->recommendation.block, 1);
  block = elect (votes, rows, n_rows, accepts_block);
  if (block.x > 0)
    return block;

  g_array_set_size (votes, 0);
  add_vote (votes, wf_size_rule_for (rows[0]->launch).own, 0);
  for (guint i = 0; i < n_rows; i++)
    for (int j = 1; j < WF_SHORTLIST_LENGTH && rows[i]->recommendation.shortlist[j] > 0; j++)
      add_vote (votes, wf_row_find_block (rows[i], rows[i]->recommendation.shortlist[j]), 1);
  return elect (votes, rows, n_rows, accepts_block);
}

int
wf_rows_find_threads_if_any_size (const WfRow *const *rows, guint n_rows)
{
  g_autoptr (GArray) votes = g_array_new (FALSE, FALSE, sizeof (Vote));

  for (guint i = 0; i < n_rows; i++)
    add_vote (
        votes,
        (WfShape){ wf_recommendation_get_threads_if_any_size (&rows[i]->recommendation), 1, 1 }, 1);
  return elect (votes, rows, n_rows, accepts_if_any_size).x;
}
