#include "advice/wf-diff.h"

#include "model/wf-fields.h"

/* A name can have several records. The likest pair up first. */
typedef enum
{
  SAME_FIGURES,
  SAME_BLOCK,
  SAME_KERNEL,
  N_LIKENESSES,
} Likeness;

static char *
dup_key (const WfRow *row, Likeness likeness)
{
  static const WfRoles roles[] = { WF_ROLES_TYPED, WF_ROLE_IDENTITY | WF_ROLE_BLOCK, 0 };
  /* The symbol of a kernel in an anonymous namespace changes from build to build. */
  GString *key = g_string_new (wf_use_get_title (row->use));

  g_string_append_printf (key, "\n%d", row->target.arch != NULL ? row->target.arch->cc : 0);
  /* A baseline of 0.1.0 lacks the late fields, and must pair up as well as any other. */
  for (WfField field = 0; field < WF_FIRST_LATE_FIELD; field++)
    if (field != WF_FIELD_NAME && wf_field_has_role (field, roles[likeness]))
      {
        WfWord scratch;
        const char *value = wf_field_format (field, row->use, &scratch);

        g_string_append_c (key, '\n');
        g_string_append (key, value != NULL ? value : "");
      }
  return g_string_free (key, FALSE);
}

/* Gives each row of @after that has no partner yet the first free one of @before that is alike. */
static void
pair_up (const WfReport *before, const WfReport *after, Likeness likeness, GHashTable *taken,
         const WfRow **partners)
{
  g_autoptr (GHashTable) waiting
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);

  for (guint i = 0; i < before->rows->len; i++)
    {
      const WfRow *row = wf_report_get_row (before, i);
      g_autofree char *key = NULL;
      GQueue *queue;

      if (g_hash_table_contains (taken, row))
        continue;
      key = dup_key (row, likeness);
      queue = g_hash_table_lookup (waiting, key);
      if (queue == NULL)
        {
          queue = g_queue_new ();
          g_hash_table_insert (waiting, g_steal_pointer (&key), queue);
        }
      g_queue_push_tail (queue, (gpointer)row);
    }

  for (guint i = 0; i < after->rows->len; i++)
    if (partners[i] == NULL)
      {
        g_autofree char *key = dup_key (wf_report_get_row (after, i), likeness);
        GQueue *queue = g_hash_table_lookup (waiting, key);

        if (queue != NULL && !g_queue_is_empty (queue))
          {
            partners[i] = g_queue_pop_head (queue);
            g_hash_table_add (taken, (gpointer)partners[i]);
          }
      }
}

/* What only the @other side says of the launch holds for both, unless its code forced that on it.
 */
static WfRow
judge_beside (const WfRow *row, const WfUse *other, const WfCatalog *catalog)
{
  WfFields lent = wf_fields_with_role (WF_ROLES_LAUNCH);
  WfUse use = *row->use;
  WfRow judged;

  if (use.launch.threads == WF_UNKNOWN)
    use.launch.threads = use.build.required_threads;
  if (use.build.bounds_known && other->build.required_cluster != WF_UNKNOWN)
    lent &= ~WF_FIELD_BIT (WF_FIELD_CLUSTER);
  wf_fields_fill (lent, other, &use);
  judged = wf_row_judge (&use, catalog, row->target, row->opt_in);
  judged.use = row->use;
  judged.kernel = row->kernel;
  return judged;
}

/* A figure that one side lacks is unknown there, except for a bound where the code was read. */
static gboolean
is_changed (WfField field, const WfUse *before, const WfUse *after)
{
  if (!wf_field_has_role (field, WF_ROLES_FIGURES) || wf_field_equal (field, before, after))
    return FALSE;
  /* The launch follows a required cluster, so that change is told once. */
  if (field == WF_FIELD_CLUSTER && is_changed (WF_FIELD_REQUIRED_CLUSTER, before, after))
    return FALSE;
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

/* Whether @a is worse than @b in any way. At two block sizes, only warps compare. */
static gboolean
is_worse (const WfRow *a, const WfRow *b)
{
  const WfUse *x = a->use, *y = b->use;

  return (a->judged && runs (b) && (!runs (a) || a->occupancy.warps < b->occupancy.warps))
         || (y->build.spill_stores != WF_UNKNOWN && x->build.spill_stores > y->build.spill_stores)
         || (y->build.spill_loads != WF_UNKNOWN && x->build.spill_loads > y->build.spill_loads);
}

static WfChange
compare (const WfRow *before, const WfRow *after, const WfCatalog *catalog)
{
  WfChange change = { WF_CHANGE_NONE, judge_beside (before, after->use, catalog),
                      judge_beside (after, before->use, catalog) };

  if (before->use->launch.threads == WF_UNKNOWN && after->use->launch.threads == WF_UNKNOWN
      && after->use->build.required_threads == WF_UNKNOWN && wf_row_launches (&change.before))
    change.after = wf_row_at (&change.after, change.before.demand.threads);

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (is_changed (field, before->use, after->use))
      change.kind = WF_CHANGE_CHANGED;
  if (is_worse (&change.after, &change.before))
    change.kind = WF_CHANGE_REGRESSED;
  else if (is_worse (&change.before, &change.after))
    change.kind = WF_CHANGE_IMPROVED;
  return change;
}

static void
mark_launches (GArray *changes)
{
  g_autoptr (GHashTable) kept_before = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) kept_after = g_hash_table_new (NULL, NULL);
  WfChange *all = (WfChange *)changes->data;

  for (guint i = 0; i < changes->len; i++)
    if (all[i].before.use != NULL && all[i].after.use != NULL)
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

GArray *
wf_diff_new (const WfReport *before, const WfReport *after)
{
  g_autofree const WfRow **partners = g_new0 (const WfRow *, after->rows->len + 1);
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (WfChange));

  for (Likeness likeness = 0; likeness < N_LIKENESSES; likeness++)
    pair_up (before, after, likeness, taken, partners);

  for (guint i = 0; i < after->rows->len; i++)
    {
      const WfRow *row = wf_report_get_row (after, i);
      const WfChange change = partners[i] != NULL ? compare (partners[i], row, after->catalog)
                                                  : (WfChange){ WF_CHANGE_ADDED, .after = *row };

      g_array_append_val (changes, change);
    }
  for (guint i = 0; i < before->rows->len; i++)
    if (!g_hash_table_contains (taken, wf_report_get_row (before, i)))
      {
        const WfChange change = { WF_CHANGE_REMOVED, .before = *wf_report_get_row (before, i) };

        g_array_append_val (changes, change);
      }
  mark_launches (changes);
  return changes;
}

const char *
wf_change_get_key (WfChangeKind kind)
{
  static const char *const keys[]
      = { "regressed", "improved", "changed", "added", "removed", "unchanged" };

  return keys[kind];
}

static const char *
format_value (WfField field, const WfUse *use, WfWord *scratch)
{
  return wf_field_is_stated (field, use) ? wf_field_format (field, use, scratch) : "none";
}

char *
wf_change_dup_text (const WfChange *change)
{
  const WfRow *before = &change->before, *after = &change->after;
  GString *text = g_string_new (NULL);

  if (before->use == NULL || after->use == NULL)
    return g_string_free (
        g_string_append (text, change->is_launch_only ? "only some of its launches" : ""), FALSE);

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (is_changed (field, before->use, after->use))
      {
        g_autofree char *label = g_strdelimit (g_strdup (wf_field_get_key (field)), "_", ' ');
        WfWord old, new;

        g_string_append_printf (text, "%s %s → %s, ", label,
                                format_value (field, before->use, &old),
                                format_value (field, after->use, &new));
      }
  if (before->judged && after->judged && runs (before) != runs (after))
    g_string_append (text, runs (after) ? "launches now, " : "no longer launches, ");
  else if (before->judged && after->judged && before->occupancy.blocks != after->occupancy.blocks)
    g_string_append_printf (text, "blocks per SM %d → %d, ", before->occupancy.blocks,
                            after->occupancy.blocks);
  g_string_truncate (text, MAX (text->len, 2) - 2);
  return g_string_free (text, FALSE);
}
