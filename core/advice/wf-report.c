#include "advice/wf-report.h"

#include "advice/wf-advice.h"
#include "advice/wf-builds.h"
#include "model/wf-demangle.h"

#define MAX_NAMED_KERNELS 3

static void
add_warning (WfReport *self, WfWarning warning)
{
  g_autofree char *text = wf_remedies_dup_text (self->remedies, warning.remedy, warning.text);

  warning.text = g_string_chunk_insert (self->strings, text);
  warning.remedy = WF_REMEDY_NONE;
  g_array_append_val (self->warnings, warning);
}

static WfReport *
report_new_empty (WfKernelList *kernels, const WfCatalog *catalog, const WfRemedies *remedies)
{
  WfReport *self = g_new (WfReport, 1);

  self->kernels = wf_kernel_list_ref (kernels);
  self->catalog = catalog;
  self->remedies = remedies;
  self->rows = g_array_new (FALSE, FALSE, sizeof (WfRow));
  self->warnings = g_array_new (FALSE, FALSE, sizeof (WfWarning));
  self->strings = g_string_chunk_new (1024);
  return self;
}

WfReport *
wf_report_new_like (const WfReport *like)
{
  WfReport *self = report_new_empty (like->kernels, like->catalog, like->remedies);

  for (guint i = 0; i < like->warnings->len; i++)
    add_warning (self, g_array_index (like->warnings, WfWarning, i));
  return self;
}

void
wf_report_free (WfReport *self)
{
  wf_kernel_list_unref (self->kernels);
  g_array_unref (self->rows);
  g_array_unref (self->warnings);
  g_string_chunk_free (self->strings);
  g_free (self);
}

static gboolean
is_wanted (const WfKernel *kernel, const char *const *patterns)
{
  for (gsize i = 0; patterns != NULL && patterns[i] != NULL; i++)
    if (wf_kernel_matches (kernel, patterns[i]))
      return TRUE;
  return patterns == NULL;
}

/* For each name, 1 + the rank of the build that the driver would pick on @device. */
static GHashTable *
rank_builds (const WfReport *self, const WfArch *device)
{
  GHashTable *best = g_hash_table_new (NULL, NULL);

  for (guint i = 0; device != NULL && i < wf_kernel_list_get_length (self->kernels); i++)
    {
      const WfKernel *kernel = wf_kernel_list_get (self->kernels, i);
      const int rank = wf_build_get_rank (kernel, self->catalog, device) + 1;
      const int known = GPOINTER_TO_INT (g_hash_table_lookup (best, kernel->name));

      if (kernel->name != NULL && rank > 0 && (known == 0 || rank < known))
        g_hash_table_insert (best, (gpointer)kernel->name, GINT_TO_POINTER (rank));
    }
  return best;
}

static void
add_rows (WfReport *self, const WfReportOptions *options, WfTarget target)
{
  g_autoptr (GHashTable) best = rank_builds (self, target.arch);

  for (guint i = 0; i < wf_kernel_list_get_length (self->kernels); i++)
    {
      const WfKernel *kernel = wf_kernel_list_get (self->kernels, i);
      const int picked = GPOINTER_TO_INT (g_hash_table_lookup (best, kernel->name));
      WfRow row;

      if ((picked > 0 && wf_build_get_rank (kernel, self->catalog, target.arch) >= picked)
          || !is_wanted (kernel, options->patterns))
        continue;
      row = wf_row_judge (kernel, self->catalog, target, options->opt_in);
      g_array_append_val (self->rows, row);
    }
}

static void
find_safe_sizes (WfReport *self)
{
  g_autoptr (GPtrArray) groups = wf_report_dup_groups (self);

  for (guint i = 0; i < groups->len; i++)
    {
      const GPtrArray *rows = groups->pdata[i];
      const int threads = wf_rows_find_safe_threads (rows);

      for (guint j = 0; j < rows->len; j++)
        ((WfRow *)rows->pdata[j])->safe_threads = threads;
    }
}

/* What keeps the row from having plain results; NULL if nothing does. */
static char *
dup_doubt (const WfRow *row)
{
  const WfKernel *kernel = row->kernel;

  if (row->judged)
    return wf_row_dup_estimate (row);
  if (row->target.arch != NULL)
    return g_strdup_printf ("No results, because no source says whether %s allows a cluster of "
                            "more than %d blocks.",
                            row->target.arch->name, row->target.arch->max_cluster_portable);
  if (kernel->arch == NULL && kernel->gpu == NULL)
    return g_strdup ("No results, because the input names no architecture.");
  return g_strdup_printf ("No results, because %s is not in the table.",
                          kernel->arch != NULL ? kernel->arch : kernel->gpu);
}

static WfRemedy
get_remedy (const WfRow *row)
{
  if (row->target.arch != NULL)
    return WF_REMEDY_NONE;
  return row->kernel->arch == NULL && row->kernel->gpu == NULL ? WF_REMEDY_CHOOSE_TARGET
                                                               : WF_REMEDY_ADD_ARCH;
}

static void
warn_about (WfReport *self, const char *doubt, const GPtrArray *rows)
{
  const WfKernel *first = ((const WfRow *)rows->pdata[0])->kernel;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MIN (rows->len, MAX_NAMED_KERNELS); i++)
    {
      const WfRow *row = rows->pdata[i];
      g_autofree char *name = wf_name_dup_short (wf_kernel_get_title (row->kernel), 40);

      g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", name);
    }
  if (rows->len > MAX_NAMED_KERNELS)
    g_string_append_printf (text, " and %s more", WF_COUNT (rows->len - MAX_NAMED_KERNELS));
  g_string_append_printf (text, ": %s", doubt);
  add_warning (self,
               (WfWarning){ text->str, first->file, first->line, get_remedy (rows->pdata[0]) });
}

/* One warning for each kind of doubt, however many kernels share it. */
static void
add_warnings (WfReport *self)
{
  g_autoptr (GHashTable) rows_by_doubt
      = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GPtrArray) doubts = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < wf_kernel_list_get_n_warnings (self->kernels); i++)
    add_warning (self, *wf_kernel_list_get_warning (self->kernels, i));

  for (guint i = 0; i < self->rows->len; i++)
    {
      const WfRow *row = wf_report_get_row (self, i);
      g_autofree char *doubt = dup_doubt (row);
      GPtrArray *rows;

      if (doubt == NULL)
        continue;
      rows = g_hash_table_lookup (rows_by_doubt, doubt);
      if (rows == NULL)
        {
          rows = g_ptr_array_new ();
          g_hash_table_insert (rows_by_doubt, doubt, rows);
          g_ptr_array_add (doubts, g_steal_pointer (&doubt));
        }
      g_ptr_array_add (rows, (gpointer)row);
    }
  for (guint i = 0; i < doubts->len; i++)
    warn_about (self, doubts->pdata[i], g_hash_table_lookup (rows_by_doubt, doubts->pdata[i]));
}

WfReport *
wf_report_new (WfKernelList *kernels, const WfCatalog *catalog, const WfReportOptions *options)
{
  WfReport *self = report_new_empty (kernels, catalog, options->remedies);

  add_rows (self, options, options->target);
  find_safe_sizes (self);
  add_warnings (self);
  return self;
}

WfReport *
wf_report_new_matrix (WfKernelList *kernels, const WfCatalog *catalog,
                      const WfReportOptions *options, const GPtrArray *archs)
{
  WfReport *self = report_new_empty (kernels, catalog, options->remedies);

  for (guint i = 0; i < archs->len; i++)
    add_rows (self, options, (WfTarget){ archs->pdata[i], NULL, WF_UNKNOWN });
  find_safe_sizes (self);
  add_warnings (self);
  return self;
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return wf_row_compare_trouble (*(const WfRow *const *)a, *(const WfRow *const *)b);
}

GPtrArray *
wf_report_dup_ranking (const WfReport *self)
{
  GPtrArray *rows = g_ptr_array_sized_new (self->rows->len);

  for (guint i = 0; i < self->rows->len; i++)
    g_ptr_array_add (rows, (gpointer)wf_report_get_row (self, i));
  g_ptr_array_sort (rows, compare_rows);
  return rows;
}

GPtrArray *
wf_report_dup_archs (const WfReport *self)
{
  GPtrArray *archs = g_ptr_array_new ();

  for (guint i = 0; i < wf_catalog_get_n_archs (self->catalog); i++)
    for (guint j = 0; j < self->rows->len; j++)
      if (wf_report_get_row (self, j)->target.arch == wf_catalog_get_arch (self->catalog, i))
        {
          g_ptr_array_add (archs, (gpointer)wf_catalog_get_arch (self->catalog, i));
          break;
        }
  return archs;
}

GPtrArray *
wf_report_dup_groups (const WfReport *self)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  /* A name's nth record on each architecture joins the name's nth group. */
  g_autoptr (GHashTable) seen
      = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  g_autoptr (GHashTable) by_turn
      = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);

  for (guint i = 0; i < self->rows->len; i++)
    {
      const WfRow *row = wf_report_get_row (self, i);
      gconstpointer key[2] = { row->kernel->name, row->target.arch };
      GBytes *on_arch = g_bytes_new (key, sizeof key);
      const guint turn = GPOINTER_TO_UINT (g_hash_table_lookup (seen, on_arch));
      g_autoptr (GBytes) in_turn = NULL;
      GPtrArray *group;

      g_hash_table_insert (seen, on_arch, GUINT_TO_POINTER (turn + 1));
      key[1] = GUINT_TO_POINTER (turn);
      in_turn = g_bytes_new (key, sizeof key);
      group = g_hash_table_lookup (by_turn, in_turn);
      if (group == NULL)
        {
          group = g_ptr_array_new ();
          g_ptr_array_add (groups, group);
          g_hash_table_insert (by_turn, g_steal_pointer (&in_turn), group);
        }
      g_ptr_array_add (group, (gpointer)row);
    }
  return groups;
}
