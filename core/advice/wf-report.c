#include "advice/wf-report.h"

#include "advice/wf-groups.h"
#include "advice/wf-row-warnings.h"
#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "kernel/names/wf-patterns.h"
#include "kernel/wf-launch-target.h"

static void
add_warning (WfReport *self, WfWarning warning)
{
  g_autofree char *text = wf_remedies_dup_text (self->remedies, warning.remedy, warning.text);

  warning.text = g_string_chunk_insert (self->strings, text);
  warning.remedy = WF_REMEDY_NONE;
  g_array_append_val (self->warnings, warning);
}

static WfReport *
report_new_empty (WfLaunchList *launches, const WfCatalog *catalog, const WfRemedies *remedies)
{
  WfReport *self = g_atomic_rc_box_new0 (WfReport);

  self->launches = wf_launch_list_ref (launches);
  self->catalog = catalog;
  self->remedies = remedies;
  self->rows = g_array_new (FALSE, FALSE, sizeof (WfRow));
  self->warnings = g_array_new (FALSE, FALSE, sizeof (WfWarning));
  self->strings = g_string_chunk_new (1024);
  return self;
}

static void
gather_kernels (WfReport *self)
{
  self->order = g_new (const WfRow *, self->rows->len);
  self->kernels = wf_kernels_new (self->rows, self->order);
}

WfReport *
wf_report_new_of_rows (const WfReport *like, const GPtrArray *rows)
{
  WfReport *self = report_new_empty (like->launches, like->catalog, like->remedies);

  self->families = wf_families_ref (like->families);
  self->rank_spreads = g_hash_table_ref (like->rank_spreads);
  self->copies = g_new (WfLaunch, rows->len);
  for (guint i = 0; i < rows->len; i++)
    {
      WfRow row = *(const WfRow *)rows->pdata[i];

      self->copies[i] = *row.launch;
      row.launch = &self->copies[i];
      g_array_append_val (self->rows, row);
    }
  gather_kernels (self);
  for (guint i = 0; i < like->warnings->len; i++)
    add_warning (self, g_array_index (like->warnings, WfWarning, i));
  return self;
}

WfReport *
wf_report_ref (WfReport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_report (gpointer data)
{
  const WfReport *self = data;

  wf_launch_list_unref (self->launches);
  wf_families_unref (self->families);
  g_hash_table_unref (self->rank_spreads);
  g_array_unref (self->rows);
  if (self->kernels != NULL)
    g_array_unref (self->kernels);
  g_array_unref (self->warnings);
  g_string_chunk_free (self->strings);
  g_free (self->order);
  g_free (self->copies);
  g_free (self->capped);
}

void
wf_report_unref (WfReport *self)
{
  g_atomic_rc_box_release_full (self, clear_report);
}

/* Sets @wanted to @value for each of the report's launches that matches one of the patterns in
 * @texts. Warns of each pattern that matches nothing, either in the report or in @others. */
static void
mark_matches (WfReport *self, const char *const *texts, const WfLaunchList *others,
              gboolean *wanted, gboolean value)
{
  g_autoptr (WfPatterns) patterns = wf_patterns_new (texts);

  for (guint i = 0; i < wf_launch_list_get_length (self->launches); i++)
    if (wf_patterns_match (patterns, wf_launch_list_get (self->launches, i))->len > 0)
      wanted[i] = value;
  for (guint i = 0; others != NULL && i < wf_launch_list_get_length (others); i++)
    wf_patterns_match (patterns, wf_launch_list_get (others, i));

  for (guint i = 0; texts[i] != NULL; i++)
    if (!wf_patterns_has_matched (patterns, i))
      {
        g_autofree char *shown = wf_text_dup_line (texts[i], WF_SHOWN_NAME_CHARS);
        g_autofree char *text = g_strdup_printf ("no kernel matches “%s”%s", shown,
                                                 value ? "" : ", so it excludes none");

        add_warning (self, (WfWarning){ text, .kind = value ? WF_WARNING_GAP : WF_WARNING_PLAIN });
      }
}

/* Whether each of the report's launches is wanted. */
static gboolean *
dup_wanted (WfReport *self, const WfReportOptions *options)
{
  gboolean *wanted = g_new0 (gboolean, wf_launch_list_get_length (self->launches) + 1);

  for (guint i = 0; i < wf_launch_list_get_length (self->launches); i++)
    wanted[i] = options->patterns == NULL;
  if (options->patterns != NULL)
    mark_matches (self, options->patterns, options->compared_launches, wanted, TRUE);
  if (options->excluded != NULL)
    mark_matches (self, options->excluded, options->compared_launches, wanted, FALSE);
  return wanted;
}

static void
copy_warnings (WfReport *self)
{
  for (guint i = 0; i < wf_launch_list_get_n_warnings (self->launches); i++)
    add_warning (self, *wf_launch_list_get_warning (self->launches, i));
}

/* For each name, 1 + the rank of the build that the driver would pick on @device. */
static GHashTable *
rank_builds (const WfReport *self, const WfArch *device)
{
  GHashTable *best = g_hash_table_new (NULL, NULL);

  for (guint i = 0; device != NULL && i < wf_launch_list_get_length (self->launches); i++)
    {
      const WfLaunch *launch = wf_launch_list_get (self->launches, i);
      const int rank = wf_launch_get_rank (launch, self->catalog, device) + 1;
      const int known = GPOINTER_TO_INT (g_hash_table_lookup (best, launch->build.name));

      if (launch->build.name != NULL && rank > 0 && (known == 0 || rank < known))
        g_hash_table_insert (best, (gpointer)launch->build.name, GINT_TO_POINTER (rank));
    }
  return best;
}

/* Returns the number of kernels so far, of which there were @n_kernels before. */
static guint
add_rows (WfReport *self, const gboolean *wanted, WfTarget target, gboolean opt_in, guint n_kernels)
{
  const guint first_row = self->rows->len;
  g_autoptr (GHashTable) best = rank_builds (self, target.arch);

  for (guint i = 0; i < wf_launch_list_get_length (self->launches); i++)
    {
      const WfLaunch *launch = wf_launch_list_get (self->launches, i);
      const int picked = GPOINTER_TO_INT (g_hash_table_lookup (best, launch->build.name));
      WfRow row;

      if (!wanted[i]
          || (picked > 0 && wf_launch_get_rank (launch, self->catalog, target.arch) >= picked))
        continue;
      row = wf_row_evaluate (launch, self->catalog, target, opt_in);
      row.family = wf_families_find (self->families, launch);
      row.rank_spread = wf_rank_spreads_find (self->rank_spreads, launch);
      g_array_append_val (self->rows, row);
    }
  return wf_rows_number_kernels (self->rows, first_row, n_kernels);
}

static void
find_safe_sizes (WfReport *self)
{
  g_autoptr (GPtrArray) groups = wf_groups_new (self->kernels);

  WF_FOREACH_PTR (const GPtrArray, group, groups)
    {
      const int threads = (int)wf_shape_get_volume (wf_group_find_safe_block (group));

      WF_FOREACH_PTR (const WfKernel, kernel, group)
        for (guint k = 0; k < kernel->n_rows; k++)
          ((WfRow *)kernel->rows[k])->safe_threads = threads;
    }
}

WfReport *
wf_report_new_of_edited_rows (const WfReport *like, const GPtrArray *rows)
{
  WfReport *self = wf_report_new_of_rows (like, rows);

  find_safe_sizes (self);
  return self;
}

static void
add_caveats (WfReport *self)
{
  g_autoptr (GArray) caveats = wf_row_warnings_new (self->order, self->rows->len);

  for (guint i = 0; i < caveats->len; i++)
    add_warning (self, g_array_index (caveats, WfWarning, i));
}

static WfReport *
report_new_on (WfLaunchList *launches, const WfCatalog *catalog, const WfReportOptions *options,
               const WfTarget *targets, guint n_targets)
{
  g_autoptr (WfReport) self = report_new_empty (launches, catalog, options->remedies);
  g_autofree gboolean *wanted = NULL;

  self->families = wf_families_new (launches);
  self->rank_spreads = wf_rank_spreads_new (launches);
  copy_warnings (self);
  wanted = dup_wanted (self, options);
  for (guint i = 0, n_kernels = 0; i < n_targets; i++)
    {
      n_kernels = add_rows (self, wanted, targets[i], options->opt_in, n_kernels);
      if (i > 0 && self->rows->len > WF_MAX_KERNELS)
        return NULL;
    }
  gather_kernels (self);
  find_safe_sizes (self);
  add_caveats (self);
  return g_steal_pointer (&self);
}

WfReport *
wf_report_new (WfLaunchList *launches, const WfCatalog *catalog, const WfReportOptions *options)
{
  const WfTarget target
      = options->target.arch != NULL ? options->target : wf_launch_list_get_device (launches);

  return report_new_on (launches, catalog, options, &target, 1);
}

WfReport *
wf_report_new_matrix (WfLaunchList *launches, const WfCatalog *catalog,
                      const WfReportOptions *options, const GPtrArray *archs, GError **error)
{
  g_autofree WfTarget *targets = g_new (WfTarget, archs->len + 1);
  WfReport *self;

  for (guint i = 0; i < archs->len; i++)
    targets[i] = (WfTarget){ archs->pdata[i], NULL, WF_UNKNOWN };
  self = report_new_on (launches, catalog, options, targets, archs->len);
  if (self == NULL)
    wf_refuse (error,
               "the matrix is beyond the limit of %s cells; choose fewer kernels or architectures",
               WF_COUNT (WF_MAX_KERNELS));
  return self;
}

static int
compare_kernels (gconstpointer a, gconstpointer b)
{
  return wf_kernel_compare_trouble (*(const WfKernel *const *)a, *(const WfKernel *const *)b);
}

GPtrArray *
wf_report_dup_ranking (const WfReport *self)
{
  GPtrArray *kernels = g_ptr_array_sized_new (self->kernels->len);

  WF_FOREACH (const WfKernel, kernel, self->kernels)
    g_ptr_array_add (kernels, (gpointer)kernel);
  g_ptr_array_sort (kernels, compare_kernels);
  return kernels;
}

WfReport *
wf_report_new_of_worst (const WfReport *like, guint max_kernels, gboolean only_problems)
{
  g_autoptr (GPtrArray) ranking = wf_report_dup_ranking (like);
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  g_autofree gboolean *is_kept = g_new0 (gboolean, ranking->len + 1);
  guint n_kept = 0;
  WfReport *self;

  for (guint i = 0; i < ranking->len && n_kept < max_kernels; i++)
    if (!only_problems || wf_kernel_get_problems (ranking->pdata[i]) != 0)
      {
        is_kept[((const WfKernel *)ranking->pdata[i])->rows[0]->kernel] = TRUE;
        n_kept++;
      }
  WF_FOREACH (const WfRow, row, like->rows)
    if (is_kept[row->kernel])
      g_ptr_array_add (rows, (gpointer)row);
  self = wf_report_new_of_rows (like, rows);
  self->n_hidden = ranking->len - n_kept;
  return self;
}

GPtrArray *
wf_report_dup_archs (const WfReport *self)
{
  GPtrArray *archs = g_ptr_array_new ();

  for (guint i = 0; i < wf_catalog_get_n_archs (self->catalog); i++)
    WF_FOREACH (const WfRow, row, self->rows)
      if (row->target.arch == wf_catalog_get_arch (self->catalog, i))
        {
          g_ptr_array_add (archs, (gpointer)wf_catalog_get_arch (self->catalog, i));
          break;
        }
  return archs;
}

const char *
wf_report_get_first_input (const WfReport *self)
{
  return wf_launch_list_get_length (self->launches) > 0
             ? wf_launch_list_get (self->launches, 0)->location.file
             : NULL;
}
