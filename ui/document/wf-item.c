#include "document/wf-item.h"

#include "advice/wf-builds.h"

/* A launch with a what-if. */
typedef struct
{
  WfLaunch launch;
  WfRow row;
  WfFields fields;
} Trial;

WfItem *
wf_item_new (const WfEvaluation *evaluation, guint index)
{
  WfItem *self = g_new (WfItem, 1);

  *self = (WfItem){ evaluation, index, 0, g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  return self;
}

void
wf_item_free (WfItem *self)
{
  g_hash_table_unref (self->trials);
  g_free (self);
}

const WfKernel *
wf_item_get_kernel (const WfItem *self)
{
  return wf_report_get_kernel (self->evaluation->report, self->index);
}

const WfRow *
wf_item_get_tried_row (const WfItem *self, const WfRow *real)
{
  const Trial *trial = g_hash_table_lookup (self->trials, real);

  return trial != NULL ? &trial->row : real;
}

const WfRow *
wf_item_get_row (const WfItem *self)
{
  return wf_item_get_tried_row (self, wf_item_get_real_row (self));
}

const WfRow *
wf_item_get_real_row (const WfItem *self)
{
  return wf_item_get_kernel (self)->rows[self->launch];
}

WfFields
wf_item_get_changed_fields (const WfItem *self)
{
  const Trial *trial = g_hash_table_lookup (self->trials, wf_item_get_real_row (self));

  return trial != NULL ? trial->fields : 0;
}

gboolean
wf_item_has_what_if (const WfItem *self)
{
  return g_hash_table_size (self->trials) > 0;
}

/* Whether the what-if's block size is an experiment, rather than the kernel's real size. No typing
 * changes the size that a measured launch had. */
static gboolean
is_trying_threads (const WfRow *real, const WfWhatIf *what_if)
{
  return (what_if->fields & WF_FIELD_BIT (WF_FIELD_THREADS))
         && (!wf_what_if_states_threads (what_if) || wf_launch_was_measured (real->launch));
}

void
wf_item_set_what_if (WfItem *self, const WfRow *real, const WfWhatIf *what_if)
{
  Trial *trial = g_new (Trial, 1);

  trial->launch = *real->launch;
  if (is_trying_threads (real, what_if))
    wf_launch_start_trying (&trial->launch);
  wf_fields_overlay (what_if->fields, &what_if->values, &trial->launch);
  trial->fields = wf_fields_compare (what_if->fields, real->launch, &trial->launch);
  trial->row = wf_row_evaluate_altered (real, &trial->launch, self->evaluation->report->catalog,
                                        self->evaluation->input.options.target);
  /* The size that suits every architecture does not depend on the size being tried. */
  if (trial->fields == WF_FIELD_BIT (WF_FIELD_THREADS) && is_trying_threads (real, what_if)
      && trial->row.recommendation.basis == real->recommendation.basis)
    trial->row.safe_threads = real->safe_threads;

  g_hash_table_insert (self->trials, (gpointer)real, trial);
  if (trial->fields == 0)
    g_hash_table_remove (self->trials, real);
}

WfLaunch
wf_item_get_moved_launch (const WfItem *self, WfAxis axis, int value)
{
  const WfRow *row = wf_item_get_row (self);
  const WfLaunch *real = wf_item_get_real_row (self)->launch;
  WfLaunch launch = *row->launch;

  if (!row->evaluated || wf_demand_get (&row->demand, axis) == value)
    return launch;

  /* An unstated block size would follow the recommendation as the value moves, and the point would
   * leave its curve. So the size is fixed here. */
  launch.config.threads = wf_row_get_threads (row);

  /* Starts from the real split of shared memory, so that dragging below the static size and back up
   * restores that size. */
  if (axis == WF_AXIS_SHARED)
    {
      launch.build.static_smem = MAX (launch.build.static_smem, real->build.static_smem);
      launch.config.smem_per_thread
          = MAX (launch.config.smem_per_thread, real->config.smem_per_thread);
      launch.config.dynamic_smem = real->config.dynamic_smem;
    }
  wf_launch_move (&launch, row->demand.threads, axis, value);
  return launch;
}

GArray *
wf_item_dup_builds (const WfItem *self)
{
  const WfLaunch *tried = wf_item_get_row (self)->launch;
  const WfFields launch_fields
      = wf_item_get_changed_fields (self) & ~wf_fields_with_role (WF_ROLES_COMPILED);
  g_autoptr (GPtrArray) real
      = wf_builds_new (self->evaluation->report->launches, wf_item_get_real_row (self)->launch);
  GArray *builds = g_array_sized_new (FALSE, FALSE, sizeof (WfLaunch), real->len);

  for (guint i = 0; i < real->len; i++)
    {
      WfLaunch build = i == 0 ? *tried : *(const WfLaunch *)real->pdata[i];

      if (tried->tried_from != WF_UNKNOWN)
        wf_launch_start_trying (&build);
      wf_fields_overlay (launch_fields, tried, &build);
      g_array_append_val (builds, build);
    }
  return builds;
}

const char *
wf_item_get_short_name (const WfItem *self)
{
  return wf_row_get_label (wf_item_get_real_row (self));
}

const WfKernelChange *
wf_item_get_change (const WfItem *self)
{
  return self->evaluation->summaries[self->index].change;
}
