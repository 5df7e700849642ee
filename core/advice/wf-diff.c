#include "advice/wf-diff.h"

#include "model/wf-field.h"

/* What a launch decides rather than the compiler. If only one side states it, it holds for both. */
static const WfField launch_fields[] = {
  WF_FIELD_THREADS,          WF_FIELD_DYNAMIC_SMEM,   WF_FIELD_SMEM_PER_THREAD,
  WF_FIELD_CARVEOUT_PERCENT, WF_FIELD_CARVEOUT_BYTES, WF_FIELD_CACHE,
  WF_FIELD_CLUSTER,          WF_FIELD_TOTAL_THREADS,
};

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
  static const WfField last_field[] = { WF_N_FIELDS - 1, WF_FIELD_THREADS, WF_FIELD_NAME };
  /* The symbol of a kernel in an anonymous namespace changes from build to build. */
  GString *key = g_string_new (wf_kernel_get_title (row->kernel));

  g_string_append_printf (key, "\n%d", row->target.arch != NULL ? row->target.arch->cc : 0);
  for (WfField field = WF_FIELD_ARCH; field <= last_field[likeness]; field++)
    {
      WfWord scratch;
      const char *value = wf_field_format (field, row->kernel, &scratch);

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

static WfRow
judge_beside (const WfRow *row, const WfKernel *other, const WfCatalog *catalog)
{
  WfKernel kernel = *row->kernel;
  WfRow judged;

  if (kernel.threads == WF_UNKNOWN)
    kernel.threads = kernel.required_threads;
  for (gsize i = 0; i < G_N_ELEMENTS (launch_fields); i++)
    if (!wf_field_is_stated (launch_fields[i], &kernel))
      wf_field_copy (launch_fields[i], other, &kernel);
  judged = wf_row_judge (&kernel, catalog, row->target, row->opt_in);
  judged.kernel = row->kernel;
  return judged;
}

static gboolean
is_changed (WfField field, const WfKernel *before, const WfKernel *after)
{
  return field > WF_FIELD_GPU && wf_field_is_stated (field, before)
         && wf_field_is_stated (field, after) && !wf_field_equal (field, before, after);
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
  const WfKernel *x = a->kernel, *y = b->kernel;

  return (a->judged && runs (b) && (!runs (a) || a->occupancy.warps < b->occupancy.warps))
         || (y->spill_stores != WF_UNKNOWN && x->spill_stores > y->spill_stores)
         || (y->spill_loads != WF_UNKNOWN && x->spill_loads > y->spill_loads);
}

static WfChange
compare (const WfRow *before, const WfRow *after, const WfCatalog *catalog)
{
  WfChange change = { WF_CHANGE_NONE, judge_beside (before, after->kernel, catalog),
                      judge_beside (after, before->kernel, catalog) };

  if (before->kernel->threads == WF_UNKNOWN && after->kernel->threads == WF_UNKNOWN
      && after->kernel->required_threads == WF_UNKNOWN && wf_row_launches (&change.before))
    change.after = wf_row_at (&change.after, change.before.demand.threads);

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (is_changed (field, before->kernel, after->kernel))
      change.kind = WF_CHANGE_CHANGED;
  if (is_worse (&change.after, &change.before))
    change.kind = WF_CHANGE_REGRESSED;
  else if (is_worse (&change.before, &change.after))
    change.kind = WF_CHANGE_IMPROVED;
  return change;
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
  return changes;
}

const char *
wf_change_get_key (WfChangeKind kind)
{
  static const char *const keys[]
      = { "regressed", "improved", "changed", "added", "removed", "unchanged" };

  return keys[kind];
}

char *
wf_change_dup_text (const WfChange *change)
{
  const WfRow *before = &change->before, *after = &change->after;
  GString *text = g_string_new (NULL);

  if (before->kernel == NULL || after->kernel == NULL)
    return g_string_free (text, FALSE);

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (is_changed (field, before->kernel, after->kernel))
      {
        g_autofree char *label = g_strdelimit (g_strdup (wf_field_get_key (field)), "_", ' ');
        WfWord old, new;

        g_string_append_printf (text, "%s %s → %s, ", label,
                                wf_field_format (field, before->kernel, &old),
                                wf_field_format (field, after->kernel, &new));
      }
  if (before->judged && after->judged && runs (before) != runs (after))
    g_string_append (text, runs (after) ? "launches now, " : "no longer launches, ");
  else if (before->judged && after->judged && before->occupancy.blocks != after->occupancy.blocks)
    g_string_append_printf (text, "blocks per SM %d → %d, ", before->occupancy.blocks,
                            after->occupancy.blocks);
  g_string_truncate (text, MAX (text->len, 2) - 2);
  return g_string_free (text, FALSE);
}
