#include "advice/wf-diff.h"

#include "advice/wf-pairing.h"
#include "advice/wf-problems.h"
#include "base/wf-limits.h"
#include "hardware/wf-launch-error.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/names/wf-name-key.h"
#include "kernel/wf-fields.h"

/* Evaluates @row again, taking the launch settings that it lacks from @other, the other side of the
 * diff. A cluster size is not taken over if only @other's code requires it. */
static WfRow
evaluate_beside (const WfRow *row, const WfLaunch *other, const WfCatalog *catalog,
                 gboolean *out_knows_threads)
{
  WfFields lent = wf_fields_with_role (WF_ROLES_LAUNCH);
  WfLaunch launch = *row->launch;
  WfRow evaluated;

  if (launch.config.threads == WF_UNKNOWN)
    launch.config.threads = launch.build.required_threads;
  if (launch.build.bounds_known && other->build.required_cluster != WF_UNKNOWN)
    lent &= ~WF_FIELD_BIT (WF_FIELD_CLUSTER);
  wf_fields_fill (lent, other, &launch);
  evaluated = wf_row_evaluate_altered (row, &launch, catalog, row->target);
  *out_knows_threads = wf_row_knows_threads (&evaluated);
  evaluated.launch = row->launch;
  return evaluated;
}

/* A figure that only one side states is not a change, because the other side's is unknown. The
 * exception is a launch bound: if both sides' code was read, a missing bound means that there is
 * none. */
static gboolean
is_changed (WfField field, const WfLaunch *before, const WfLaunch *after)
{
  if (!wf_field_has_role (field, WF_ROLES_FIGURES) || wf_field_equal (field, before, after))
    return FALSE;
  /* A required cluster size also sets the launch's cluster size, so only the first is reported. */
  if (wf_field_get_count (field) == WF_FIELD_CLUSTER
      && (is_changed (WF_FIELD_REQUIRED_CLUSTER, before, after)
          || is_changed (WF_FIELD_REQUIRED_CLUSTER_SHAPE, before, after)))
    return FALSE;
  /* Its shape is news only at the same size, and earlier releases did not save it. */
  if (field == WF_FIELD_REQUIRED_CLUSTER_SHAPE)
    return wf_field_equal (WF_FIELD_REQUIRED_CLUSTER, before, after)
           && wf_field_is_stated (field, before) && wf_field_is_stated (field, after);
  if (wf_field_has_role (field, WF_ROLE_BOUND) && before->build.bounds_known
      && after->build.bounds_known)
    return TRUE;
  return wf_field_is_stated (field, before) && wf_field_is_stated (field, after);
}

static gboolean
runs (const WfRow *row)
{
  return wf_row_launches (row) && row->fit <= WF_FIT_NEEDS_PTX;
}

static gboolean
exceeds (gint64 a, gint64 b)
{
  return b != WF_UNKNOWN && a > b;
}

static gboolean
are_known (gint64 a, gint64 b)
{
  return a != WF_UNKNOWN && b != WF_UNKNOWN;
}

/* Whether @a spills more than @b, by the finest measure that both have. */
static gboolean
spills_more (const WfLaunch *a, const WfLaunch *b)
{
  const WfBuild *x = &a->build, *y = &b->build;
  const gboolean have_bytes
      = are_known (x->spill_stores, y->spill_stores) || are_known (x->spill_loads, y->spill_loads);

  if (exceeds (x->spill_stores, y->spill_stores) || exceeds (x->spill_loads, y->spill_loads))
    return TRUE;
  if (exceeds (y->spill_stores, x->spill_stores) || exceeds (y->spill_loads, x->spill_loads))
    return FALSE;
  /* The byte counts omit spills in called functions, but the instruction counts include them. */
  if (are_known (x->spill_instructions, y->spill_instructions))
    return x->spill_instructions > y->spill_instructions;
  if (have_bytes || (wf_launch_knows_spills (a) && !wf_launch_spills (a)))
    return FALSE;

  /* The two sides have no spill measure in common: one is a log and the other a binary, or the
   * toolkit records no spills. Any growth of the stack frame then counts as spills. */
  return exceeds (x->stack, y->stack)
         || (wf_launch_spills (a) && wf_launch_knows_spills (b) && !wf_launch_spills (b)
             && (x->stack != y->stack || x->stack == WF_UNKNOWN));
}

/* Compares resident warps rather than blocks, because the two rows may have different block
 * sizes. */
static gboolean
holds_fewer (const WfRow *a, const WfRow *b)
{
  return a->evaluated && runs (b) && (!runs (a) || a->occupancy.warps < b->occupancy.warps);
}

static void
classify (WfChange *self)
{
  const WfRow *before = &self->before, *after = &self->after;
  const gboolean spills_less = spills_more (before->launch, after->launch);
  const gboolean is_worse = self->is_swept ? self->sizes.worse != 0 : holds_fewer (after, before);
  const gboolean is_better = self->is_swept ? self->sizes.better != 0 : holds_fewer (before, after);
  /* The bound that lets a kernel launch at all often makes it spill. */
  const gboolean launches_now
      = !self->is_swept && before->evaluated && !wf_row_launches (before) && runs (after);

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (is_changed (field, before->launch, after->launch))
      self->kind = WF_CHANGE_CHANGED;

  if (!launches_now && spills_more (after->launch, before->launch))
    self->kind = WF_CHANGE_REGRESSED;
  else if (is_worse)
    {
      self->kind = WF_CHANGE_REGRESSED;
      self->is_trade = spills_less && runs (after) && self->sizes.lost == 0;
    }
  else if (launches_now
           || ((spills_less || is_better)
               && !exceeds (after->launch->build.stack, before->launch->build.stack)))
    self->kind = WF_CHANGE_IMPROVED;
}

static char *
dup_stable_name (const WfLaunch *launch, gboolean with_parameters)
{
  g_autofree char *stable = wf_name_dup_stable (wf_launch_get_title (launch));

  return with_parameters ? g_steal_pointer (&stable)
                         : wf_name_dup_parts (stable, WF_NAME_SCOPES | WF_NAME_TEMPLATES);
}

static gboolean
is_renamed (const WfLaunch *before, const WfLaunch *after, gboolean with_parameters)
{
  g_autofree char *old_name = NULL, *new_name = NULL;

  if (g_str_equal (wf_launch_get_title (before), wf_launch_get_title (after)))
    return FALSE;
  old_name = dup_stable_name (before, with_parameters);
  new_name = dup_stable_name (after, with_parameters);
  return !g_str_equal (old_name, new_name);
}

/* Compares the two sides at every block size, and moves both to one that shows the outcome. */
static void
sweep (WfChange *self)
{
  const int bound = self->after.demand.max_threads;
  const int usual = MIN (self->before.demand.threads, bound > 0 ? bound : G_MAXINT);
  WfSizes changed;
  int threads;

  self->is_swept = TRUE;
  self->sizes = wf_size_sweep_compare (&self->before, &self->after);
  changed = self->sizes.worse != 0 ? self->sizes.worse : self->sizes.better;
  /* A size at which both launch says more. */
  if (changed & ~(self->sizes.lost | self->sizes.gained))
    changed &= ~(self->sizes.lost | self->sizes.gained);
  threads = changed != 0 ? wf_sizes_find_nearest (changed, usual) : usual;
  if (bound > 0)
    threads = MIN (threads, bound);
  if (self->before.demand.max_threads > 0)
    threads = MIN (threads, self->before.demand.max_threads);
  self->before = wf_row_at (&self->before, threads);
  self->after = wf_row_at (&self->after, threads);
}

/* Instances whose launch bounds differ are written for different blocks: their bounds. */
static gboolean
have_own_bounds (const WfChange *self)
{
  const int old_bound = self->before.demand.max_threads, new_bound = self->after.demand.max_threads;

  return self->has_new_arguments && old_bound > 0 && new_bound > 0 && old_bound != new_bound;
}

static WfChange
compare (const WfRow *before, const WfRow *after, const WfCatalog *catalog)
{
  const gboolean has_new_name = is_renamed (before->launch, after->launch, TRUE);
  const gboolean is_other = has_new_name && is_renamed (before->launch, after->launch, FALSE);
  WfChange change
      = { has_new_name ? WF_CHANGE_CHANGED : WF_CHANGE_NONE,
          .has_new_parameters = has_new_name && !is_other, .has_new_arguments = is_other };
  gboolean knows_old, knows_new;

  /* The launch of one instance of a template says nothing about that of another. */
  change.before
      = evaluate_beside (before, (is_other ? before : after)->launch, catalog, &knows_old);
  change.after = evaluate_beside (after, (is_other ? after : before)->launch, catalog, &knows_new);

  if (knows_old && knows_new)
    {
      /* A kernel that the user vouches for is launched at the size recommended for the old build.
       */
      if (!is_other && before->launch->config.threads == WF_UNKNOWN
          && after->launch->config.threads == WF_UNKNOWN
          && after->launch->build.required_threads == WF_UNKNOWN
          && wf_row_launches (&change.before))
        change.after = wf_row_at (&change.after, change.before.demand.threads);
    }
  else if (have_own_bounds (&change))
    {
      change.before = wf_row_at (&change.before, change.before.demand.max_threads);
      change.after = wf_row_at (&change.after, change.after.demand.max_threads);
    }
  else if (change.before.evaluated && change.after.evaluated
           && change.before.fit <= WF_FIT_NEEDS_PTX && change.after.fit <= WF_FIT_NEEDS_PTX
           && change.before.demand.required_threads == 0
           && change.after.demand.required_threads == 0)
    sweep (&change);
  else if (change.before.demand.required_threads > 0 || change.after.demand.required_threads > 0)
    {
      const int required
          = MAX (change.before.demand.required_threads, change.after.demand.required_threads);

      change.before = wf_row_at (&change.before, required);
      change.after = wf_row_at (&change.after, required);
    }
  classify (&change);
  return change;
}

gboolean
wf_change_is_regression (const WfChange *self)
{
  if (self->kind != WF_CHANGE_ADDED)
    return self->kind == WF_CHANGE_REGRESSED;
  return wf_row_has_error (&self->after)
         || (!self->is_launch_only && wf_launch_spills (self->after.launch));
}

static void
mark_launches (GArray *changes)
{
  g_autoptr (GHashTable) kept_before = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) kept_after = g_hash_table_new (NULL, NULL);
  WfChange *all = (WfChange *)changes->data;

  for (guint i = 0; i < changes->len; i++)
    if (all[i].before.launch != NULL && all[i].after.launch != NULL)
      {
        g_hash_table_add (kept_before, GUINT_TO_POINTER (all[i].before.kernel));
        g_hash_table_add (kept_after, GUINT_TO_POINTER (all[i].after.kernel));
      }
  for (guint i = 0; i < changes->len; i++)
    if (all[i].kind == WF_CHANGE_ADDED)
      all[i].is_launch_only
          = g_hash_table_contains (kept_after, GUINT_TO_POINTER (all[i].after.kernel));
    else if (all[i].kind == WF_CHANGE_REMOVED)
      all[i].is_launch_only
          = g_hash_table_contains (kept_before, GUINT_TO_POINTER (all[i].before.kernel));
}

/* For each new kernel, finds the paired launch that takes most time. That launch decides which old
 * kernel the time is compared with. */
static const WfChange **
dup_longest (const GArray *changes, guint n_kernels)
{
  const WfChange **longest = g_new0 (const WfChange *, n_kernels + 1);

  WF_FOREACH (const WfChange, change, changes)
    {
      const WfChange **best = &longest[change->after.kernel];

      if (change->before.launch != NULL && change->after.launch != NULL
          && (*best == NULL
              || change->after.launch->timing.time_ns > (*best)->after.launch->timing.time_ns))
        *best = change;
    }
  return longest;
}

/* Sets each change's time, and lets measured time overrule occupancy: a kernel that got faster has
 * not regressed, and one that got slower has not improved. */
static void
compare_times (GArray *changes, const WfReport *before, const WfReport *after)
{
  g_autofree const WfChange **longest = dup_longest (changes, after->kernels->len);
  g_autofree WfTimeChange *times = g_new0 (WfTimeChange, after->kernels->len + 1);

  for (guint i = 0; i < after->kernels->len; i++)
    if (longest[i] != NULL)
      times[i] = wf_time_change_measure (wf_report_get_kernel (before, longest[i]->before.kernel),
                                         wf_report_get_kernel (after, i));
  WF_FOREACH (WfChange, change, changes)
    {
      if (change->before.launch == NULL || change->after.launch == NULL)
        continue;
      change->time = times[change->after.kernel];
      change->leads = change == longest[change->after.kernel];
      if (change->kind == WF_CHANGE_REGRESSED && runs (&change->after)
          && wf_time_change_is_faster (&change->time))
        {
          change->kind = WF_CHANGE_IMPROVED;
          change->is_trade = FALSE;
        }
      else if (change->kind == WF_CHANGE_IMPROVED && wf_time_change_is_slower (&change->time))
        change->kind = WF_CHANGE_CHANGED;
    }
}

GArray *
wf_diff_new (const WfReport *before, const WfReport *after)
{
  g_autofree const WfRow **partners = wf_pairing_new (before, after);
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (WfChange));

  for (guint i = 0; i < after->rows->len; i++)
    {
      const WfRow *row = wf_report_get_row (after, i);
      const WfChange change = partners[i] != NULL ? compare (partners[i], row, after->catalog)
                                                  : (WfChange){ WF_CHANGE_ADDED, .after = *row };

      g_array_append_val (changes, change);
      g_hash_table_add (taken, (gpointer)partners[i]);
    }
  WF_FOREACH (const WfRow, other, before->rows)
    if (!g_hash_table_contains (taken, other))
      {
        const WfChange change = { WF_CHANGE_REMOVED, .before = *other };

        g_array_append_val (changes, change);
      }
  mark_launches (changes);
  compare_times (changes, before, after);
  return changes;
}

gboolean
wf_diff_has_pairs (const GArray *changes)
{
  WF_FOREACH (const WfChange, change, changes)
    if (change->before.launch != NULL && change->after.launch != NULL)
      return TRUE;
  return FALSE;
}

gboolean
wf_diff_has_times (const GArray *changes)
{
  WF_FOREACH (const WfChange, change, changes)
    if (change->time.is_known)
      return TRUE;
  return FALSE;
}

const char *
wf_change_get_key (WfChangeKind kind)
{
  static const char *const keys[]
      = { "regressed", "improved", "changed", "added", "removed", "unchanged" };

  return keys[kind];
}

static const char *
format_value (WfField field, const WfLaunch *launch, WfWord *scratch)
{
  return wf_field_is_stated (field, launch) ? wf_field_format (field, launch, scratch) : "none";
}

/* What there is to say about a kernel that is on one side only. */
static char *
dup_unpaired_text (const WfChange *change)
{
  const WfRow *row = &change->after;
  g_autofree char *spills = NULL;
  int largest;

  if (row->launch != NULL && wf_row_has_error (row))
    return g_strdup (row->fit > WF_FIT_NEEDS_PTX ? "cannot load" : "cannot launch");
  if (row->launch == NULL || change->is_launch_only)
    return g_strdup (change->is_launch_only ? "only some of its launches" : "");
  if (wf_launch_spills (row->launch))
    {
      spills = wf_launch_dup_spills (row->launch);
      return g_strconcat ("spills ", spills, NULL);
    }
  if (!row->evaluated || wf_row_knows_threads (row) || row->demand.max_threads > 0)
    return g_strdup ("");
  largest = wf_demand_find_largest_block (row->target.arch, &row->demand);
  return largest < row->target.arch->max_threads_per_block
             ? g_strdup_printf ("cannot launch above %d threads", largest)
             : g_strdup ("");
}

static void
append_sizes (GString *text, const char *what, WfSizes sizes)
{
  g_autofree char *list = wf_sizes_dup_text (sizes);

  if (sizes != 0)
    g_string_append_printf (text, "%s at %s threads, ", what, list);
}

static void
append_blocks (GString *text, const WfChange *change)
{
  const WfRow *before = &change->before, *after = &change->after;

  if (change->is_swept)
    {
      if (before->occupancy.blocks != after->occupancy.blocks && runs (after))
        g_string_append_printf (text, "blocks per SM %d → %d at %d threads, ",
                                before->occupancy.blocks, after->occupancy.blocks,
                                after->demand.threads);
      append_sizes (text, "worse", change->sizes.worse & ~change->sizes.lost);
      append_sizes (text, "no longer launches", change->sizes.lost);
      if (change->sizes.worse != 0)
        append_sizes (text, "better", change->sizes.better);
    }
  else if (runs (before) != runs (after))
    g_string_append (text, runs (after) ? "launches now, " : "no longer launches, ");
  else if (before->occupancy.blocks != after->occupancy.blocks)
    g_string_append_printf (text, "blocks per SM %d → %d, ", before->occupancy.blocks,
                            after->occupancy.blocks);
}

char *
wf_change_dup_text (const WfChange *change)
{
  const WfRow *before = &change->before, *after = &change->after;
  GString *text;

  if (before->launch == NULL || after->launch == NULL)
    return dup_unpaired_text (change);

  text = g_string_new (change->is_trade ? "a trade for fewer spills: " : NULL);
  if (change->has_new_arguments)
    {
      g_autofree char *name
          = wf_name_dup_short (wf_launch_get_title (before->launch), WF_SHOWN_NAME_CHARS);

      g_string_append_printf (text, "was %s, ", name);
    }
  if (change->has_new_parameters)
    g_string_append (text, "new parameters, ");
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (is_changed (field, before->launch, after->launch))
      {
        g_autofree char *label = g_strdelimit (g_strdup (wf_field_get_key (field)), "_", ' ');
        WfWord old, new;

        g_string_append_printf (text, "%s %s → %s, ", label,
                                format_value (field, before->launch, &old),
                                format_value (field, after->launch, &new));
      }
  if (exceeds (after->launch->build.stack, before->launch->build.stack)
      && !wf_launch_knows_spills (after->launch))
    g_string_append (text, "spills not recorded, ");
  if (before->evaluated && after->evaluated)
    append_blocks (text, change);
  g_string_truncate (text, MAX (text->len, 2) - 2);
  return g_string_free (text, FALSE);
}
