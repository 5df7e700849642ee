#include "tune/source/wf-constant-search.h"

#include "base/wf-numbers.h"
#include "kernel/wf-launch-target.h"

#include <math.h>
#include <string.h>

#define MAX_JOINT_MOVES 12

/* With this few constants, each is tried two steps away from the start. */
#define FEW_TUNABLES 3

/* It puts a constant that may be the size of the problem after the others. */
#define DOUBTFUL_RATING 0.4

/* A point that is to be tried, or was. */
typedef struct
{
  WfSearchPoint from, to;
  double promise;
  WfSourceVariant *variant;
} Move;

typedef struct
{
  WfConstantSearch *search;
  GArray *tried, *next; /* Of Move. */
  guint n_built;
} Climb;

static const WfTunable *
get_tunable (const Climb *self, guint index)
{
  return &g_array_index (self->search->tunables, WfTunable, index);
}

static gboolean
has_point (const GArray *moves, const WfSearchPoint *point)
{
  WF_FOREACH (const Move, move, moves)
    if (memcmp (&move->to, point, sizeof *point) == 0)
      return TRUE;
  return FALSE;
}

/* The threads in the block of kernel number @kernel at @point, or WF_UNKNOWN. */
static gint64
expect_threads (const Climb *self, guint kernel, const WfSearchPoint *point)
{
  const WfLaunch *launch = self->search->kernels->pdata[kernel];
  double threads = (double)launch->config.threads;

  for (guint i = 0; i < self->search->tunables->len; i++)
    {
      const WfTunable *tunable = get_tunable (self, i);
      const gint64 own = wf_tunable_get_number (tunable, tunable->own),
                   value = wf_tunable_get_number (tunable, point->values[i]);
      int n_sides = 0;

      if (point->values[i] == tunable->own || !(tunable->in_block >> kernel & 1))
        continue;
      for (int axis = 0; axis < 3; axis++)
        n_sides += (int)(tunable->sides[axis] >> kernel & 1);
      if (n_sides == 0 || own <= 0 || value <= 0)
        return WF_UNKNOWN;
      threads *= pow ((double)value / (double)own, n_sides);
    }
  return (gint64)fmin (round (threads), G_MAXINT);
}

/* A block that no longer fills a warp is tried only if the user lists it. */
static gboolean
is_worth_trying (const Climb *self, const WfSearchPoint *point)
{
  for (guint i = 0; i < self->search->tunables->len; i++)
    if (get_tunable (self, i)->is_listed)
      return TRUE;
  for (guint i = 0; i < self->search->kernels->len; i++)
    {
      const gint64 threads = expect_threads (self, i, point);

      if (threads > 0
          && threads < MIN (WF_WARP_SIZE,
                            ((const WfLaunch *)self->search->kernels->pdata[i])->config.threads))
        return FALSE;
    }
  return TRUE;
}

static void
propose (const Climb *self, const WfSearchPoint *point, double promise)
{
  if (!has_point (self->tried, point) && !has_point (self->next, point)
      && is_worth_trying (self, point))
    g_array_append_vals (self->next, (&(Move){ self->search->point, *point, promise }), 1);
}

/* Returns FALSE if the tunable has no such value. */
static gboolean
shift (const Climb *self, WfSearchPoint *point, guint index, int steps)
{
  point->values[index] += steps;
  return point->values[index] < get_tunable (self, index)->values->len;
}

/* The one tunable that @move changes, or -1. */
static int
find_only_change (const Move *move)
{
  int found = -1;

  for (int i = 0; i < WF_MAX_TUNABLES; i++)
    if (move->from.values[i] != move->to.values[i])
      {
        if (found >= 0)
          return -1;
        found = i;
      }
  return found;
}

/* What the value at @value gained by itself. One that failed may only need another constant to
 * change with it, so it counts as neutral. The size of the problem counts as 0. */
static double
rate_value (const Climb *self, guint index, guint value)
{
  double rating = get_tunable (self, index)->is_likely ? 1 : DOUBTFUL_RATING;

  WF_FOREACH (const Move, move, self->tried)
    if (find_only_change (move) == (int)index && move->variant->sets_problem)
      return 0;
    else if (find_only_change (move) == (int)index && move->to.values[index] == value
             && wf_source_variant_passes (move->variant))
      rating = move->variant->speedup;
    else if (find_only_change (move) == (int)index && move->from.values[index] == value
             && move->to.values[index] == self->search->point.values[index]
             && wf_source_variant_passes (move->variant))
      rating = 1 / move->variant->speedup;
  return rating;
}

static void
propose_singles (const Climb *self)
{
  const guint n_tunables = self->search->tunables->len;

  for (guint i = 0; i < n_tunables; i++)
    {
      const WfTunable *tunable = get_tunable (self, i);
      const int reach = tunable->is_listed           ? (int)tunable->values->len
                        : n_tunables <= FEW_TUNABLES ? 2
                                                     : 1;

      for (int steps = -reach; steps <= reach && tunable->ranges->len > 0; steps++)
        {
          WfSearchPoint point = self->search->point;

          if (shift (self, &point, i, steps) && rate_value (self, i, point.values[i]) > 0)
            propose (self, &point, rate_value (self, i, point.values[i]) / ABS (steps));
        }
    }
}

static gboolean
belong_together (const WfTunable *a, const WfTunable *b)
{
  return a->ranges->len > 0 && b->ranges->len > 0
         && ((a->kernels & b->kernels) != 0 || a->kernels == 0 || b->kernels == 0);
}

static gboolean
is_in_reach (const Climb *self, guint index, guint value)
{
  const guint own = self->search->point.values[index];

  return value != own
         && (get_tunable (self, index)->is_listed || value + 1 == own || value == own + 1);
}

static void
propose_pair (const Climb *self, guint first, guint second)
{
  for (guint a = 0; a < get_tunable (self, first)->values->len; a++)
    for (guint b = 0; is_in_reach (self, first, a) && b < get_tunable (self, second)->values->len;
         b++)
      {
        const double promise = rate_value (self, first, a) * rate_value (self, second, b);
        WfSearchPoint point = self->search->point;

        point.values[first] = a;
        point.values[second] = b;
        if (is_in_reach (self, second, b) && promise > 0)
          propose (self, &point, promise);
      }
}

/* Moves all that belong with the tunable @first or, with @needs_its_value, those that equal it. */
static void
propose_group (const Climb *self, guint first, int steps, gboolean needs_its_value)
{
  const WfTunable *leader = get_tunable (self, first);
  WfSearchPoint point = self->search->point;

  for (guint i = 0; i < self->search->tunables->len; i++)
    {
      const WfTunable *tunable = get_tunable (self, i);

      if (belong_together (leader, tunable) && !tunable->is_listed
          && rate_value (self, i, point.values[i]) > 0
          && (!needs_its_value
              || wf_tunable_get_number (tunable, tunable->own)
                     == wf_tunable_get_number (leader, leader->own))
          && !shift (self, &point, i, steps))
        return;
    }
  if (find_only_change (&(Move){ self->search->point, point }) < 0)
    propose (self, &point, 1);
}

static void
propose_joint (const Climb *self)
{
  for (guint i = 0; i < self->search->tunables->len; i++)
    {
      for (guint j = i + 1; j < self->search->tunables->len; j++)
        if (belong_together (get_tunable (self, i), get_tunable (self, j)))
          propose_pair (self, i, j);
      for (int kind = 0; kind < 4; kind++)
        propose_group (self, i, kind % 2 == 0 ? 1 : -1, kind < 2);
    }
}

/* Every combination of the user's values, if there are few enough. */
static void
propose_listed (const Climb *self)
{
  guint64 count = 1;

  WF_FOREACH (const WfTunable, tunable, self->search->tunables)
    count = tunable->is_listed && tunable->ranges->len > 0
                ? MIN (count * tunable->values->len, G_MAXUINT)
                : 0;
  for (guint64 combination = 0; combination < count && count <= WF_MAX_CONSTANT_VARIANTS + 1;
       combination++)
    {
      WfSearchPoint point = { 0 };

      for (guint i = 0, rest = combination; i < self->search->tunables->len; i++)
        {
          point.values[i] = rest % get_tunable (self, i)->values->len;
          rest /= get_tunable (self, i)->values->len;
        }
      propose (self, &point, 1);
    }
}

/* Makes the changes of @move in @point, and with @goes_on a step more. Returns FALSE if it cannot.
 */
static gboolean
apply_move (const Climb *self, const Move *move, gboolean goes_on, WfSearchPoint *point)
{
  for (guint i = 0; i < self->search->tunables->len; i++)
    if (move->from.values[i] != move->to.values[i])
      {
        point->values[i] = move->to.values[i];
        if (goes_on && !shift (self, point, i, move->to.values[i] > move->from.values[i] ? 1 : -1))
          return FALSE;
      }
  return TRUE;
}

static gboolean
share_a_kernel (const gboolean *a, const gboolean *b, guint n_kernels)
{
  for (guint i = 0; i < n_kernels; i++)
    if (a[i] && b[i])
      return TRUE;
  return FALSE;
}

static int
compare_promises (gconstpointer first, gconstpointer second)
{
  return WF_COMPARE (((const Move *)second)->promise, ((const Move *)first)->promise);
}

/* Adds each other gain of the last round to the best, and takes each a step further. Gains in
 * different kernels are also tried all at once. */
static void
propose_follow_ups (const Climb *self, guint first)
{
  const guint n_kernels = self->search->best->run->kernels->len;
  g_autoptr (GArray) gains = g_array_new (FALSE, FALSE, sizeof (Move));
  g_autofree gboolean *taken = g_memdup2 (self->search->best->reaches, n_kernels * sizeof *taken);
  WfSearchPoint all = self->search->point;

  for (guint i = first; i < self->tried->len; i++)
    {
      Move move = g_array_index (self->tried, Move, i);

      move.promise = move.variant->saved_ns;
      if (wf_source_variant_passes (move.variant) && move.variant->speedup >= WF_LEAST_STEP)
        g_array_append_val (gains, move);
    }
  g_array_sort (gains, compare_promises);
  WF_FOREACH (const Move, gain, gains)
    {
      for (int goes_on = FALSE; goes_on <= TRUE; goes_on++)
        {
          WfSearchPoint point = self->search->point;

          if (apply_move (self, gain, goes_on, &point))
            propose (self, &point, gain->promise / (1 + goes_on));
        }
      if (share_a_kernel (taken, gain->variant->reaches, n_kernels))
        continue;
      apply_move (self, gain, FALSE, &all);
      for (guint i = 0; i < n_kernels; i++)
        taken[i] |= gain->variant->reaches[i];
    }
  propose (self, &all, INFINITY);
}

/* One whose block is beyond the GPU's limit has failed already. */
static WfSourceVariant *
new_variant (const Climb *self, const WfSearchPoint *point)
{
  const WfConstantSearch *search = self->search;
  g_autoptr (GPtrArray) changes = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  WfSourceVariant *variant = wf_source_variant_new (NULL);

  for (guint i = 0; i < search->tunables->len; i++)
    if (point->values[i] != get_tunable (self, i)->own)
      {
        g_ptr_array_add (changes, wf_tunable_dup_change (get_tunable (self, i), point->values[i]));
        wf_tunable_edit (get_tunable (self, i), point->values[i], variant->edits);
      }
  variant->change = g_strjoinv (", ", (GStrv)changes->pdata);
  for (guint i = 0; i < search->kernels->len; i++)
    {
      const WfExpectedBlock expected
          = { search->kernels->pdata[i], expect_threads (self, i, point) };
      const WfArch *arch
          = wf_launch_get_target (expected.launch, search->trials->runner->recording->catalog).arch;

      if (arch != NULL && expected.threads > arch->max_threads_per_block)
        wf_source_variant_fail (variant, WF_VARIANT_REFUSED, "a block of %s threads cannot launch",
                                WF_COUNT (expected.threads));
      if (expected.threads > 0)
        g_array_append_val (variant->expected, expected);
    }
  return variant;
}

static void
accept (WfConstantSearch *search, const Move *move)
{
  const guint n_kernels = move->variant->run->kernels->len;

  for (guint i = 0; i < search->tunables->len; i++)
    for (guint j = 0; j < n_kernels && move->from.values[i] != move->to.values[i]; j++)
      {
        if (search->reaches[i] == NULL)
          search->reaches[i] = g_new0 (gboolean, n_kernels);
        search->reaches[i][j] |= move->variant->reaches[j];
      }
  search->best = move->variant;
  search->point = move->to;
}

/* Builds up to @most of the most promising proposals. Returns whether one of them became the best.
 */
static gboolean
try_proposals (Climb *self, guint most)
{
  g_autoptr (GPtrArray) variants = g_ptr_array_new ();
  const WfSourceVariant *best;

  g_array_sort (self->next, compare_promises);
  WF_FOREACH (Move, move, self->next)
    if (variants->len < MIN (most, WF_MAX_CONSTANT_VARIANTS - self->n_built))
      {
        move->variant = new_variant (self, &move->to);
        g_ptr_array_add (self->search->variants, move->variant);
        g_array_append_vals (self->tried, move, 1);
        if (!move->variant->is_tried)
          g_ptr_array_add (variants, move->variant);
      }
  g_array_set_size (self->next, 0);
  self->n_built += variants->len;
  best = wf_variant_trials_run (self->search->trials, variants, self->search->best, TRUE);
  WF_FOREACH (const Move, move, self->tried)
    if (move->variant == best)
      accept (self->search, move);
  return best != NULL;
}

/* Returns whether the proposals gained anything. */
static gboolean
climb (Climb *self, guint most)
{
  guint first = self->tried->len;
  gboolean has_gained = FALSE;

  while (!wf_variant_trials_are_over (self->search->trials) && try_proposals (self, most))
    {
      propose_follow_ups (self, first);
      first = self->tried->len;
      has_gained = TRUE;
    }
  g_array_set_size (self->next, 0);
  return has_gained;
}

void
wf_constant_search_run (WfConstantSearch *search)
{
  g_autoptr (GArray) tried = g_array_new (FALSE, FALSE, sizeof (Move)),
                     next = g_array_new (FALSE, FALSE, sizeof (Move));
  Climb self = { search, tried, next };
  gboolean has_gained = TRUE;

  for (guint i = 0; i < search->tunables->len; i++)
    search->point.values[i] = get_tunable (&self, i)->own;
  g_array_append_vals (tried, (&(Move){ search->point, search->point, 0, search->best }), 1);
  propose_listed (&self);
  while (has_gained)
    {
      propose_singles (&self);
      has_gained = climb (&self, WF_MAX_CONSTANT_VARIANTS);
      propose_joint (&self);
      has_gained |= climb (&self, MAX_JOINT_MOVES);
    }
}

void
wf_constant_search_clear (WfConstantSearch *self)
{
  for (guint i = 0; i < WF_MAX_TUNABLES; i++)
    g_clear_pointer (&self->reaches[i], g_free);
}
