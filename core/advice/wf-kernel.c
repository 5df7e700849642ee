#include "advice/wf-kernel.h"

#include "advice/wf-builds.h"
#include "advice/wf-problems.h"
#include "base/wf-numbers.h"
#include "kernel/wf-fields.h"

#include <math.h>

#define MAX_NAMED_SOURCES 4

static WfFields
get_shared_fields (const WfLaunch *launch)
{
  return wf_fields_with_role (WF_ROLE_IDENTITY | WF_ROLES_BUILD
                              | (wf_launch_was_measured (launch) || launch->site.file != NULL
                                     ? 0
                                     : WF_ROLE_BLOCK | WF_ROLE_SETUP));
}

static guint
hash_launch (gconstpointer launch)
{
  return wf_fields_hash (get_shared_fields (launch), launch);
}

static gboolean
are_one_kernel (gconstpointer first, gconstpointer second)
{
  const WfLaunch *a = first, *b = second;

  return wf_launch_was_measured (a) == wf_launch_was_measured (b)
         && wf_launch_is_from_source (a) == wf_launch_is_from_source (b)
         && a->build.facts == b->build.facts && a->build.constants == b->build.constants
         && wf_fields_compare (get_shared_fields (a), a, b) == 0;
}

guint
wf_rows_number_kernels (GArray *rows, guint first_row, guint first_number)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (hash_launch, are_one_kernel);
  const WfFields telling = wf_fields_with_role (WF_ROLE_GRID | WF_ROLE_TIMING);
  guint next = first_number;

  for (guint i = first_row; i < rows->len; i++)
    {
      WfRow *row = &g_array_index (rows, WfRow, i);
      const gboolean may_repeat = row->launch->build.name != NULL
                                  && (wf_fields_find_stated (telling, row->launch) != 0
                                      || row->launch->site.file != NULL);
      const WfRow *first = may_repeat ? g_hash_table_lookup (firsts, row->launch) : NULL;

      row->kernel = first != NULL ? first->kernel : next++;
      if (may_repeat && first == NULL)
        g_hash_table_insert (firsts, (gpointer)row->launch, row);
    }
  return next;
}

/* Rates how badly a measured grid fits the GPU. Idle SMs are worst, and a thin last wave is
 * mildest. */
static int
rate_grid (const WfRow *row)
{
  const guint problems = wf_launch_was_measured (row->launch) ? wf_row_get_problems (row) : 0;

  return problems & 1U << WF_RULE_IDLE_SMS     ? 3
         : problems & 1U << WF_RULE_SMALL_GRID ? 2
         : problems & 1U << WF_RULE_THIN_WAVE  ? 1
                                               : 0;
}

static int
compare_trouble (const WfRow *a, gint64 a_ns, const WfRow *b, gint64 b_ns)
{
  if (wf_row_has_error (a) != wf_row_has_error (b))
    return wf_row_has_error (b) - wf_row_has_error (a);
  if (a_ns != b_ns)
    return WF_COMPARE (b_ns, a_ns);
  if (rate_grid (a) != rate_grid (b))
    return rate_grid (b) - rate_grid (a);
  if (wf_launch_spills (a->launch) != wf_launch_spills (b->launch))
    return wf_launch_spills (b->launch) - wf_launch_spills (a->launch);
  if (a->evaluated != b->evaluated)
    return b->evaluated - a->evaluated;
  return WF_COMPARE (wf_row_get_percent (a), wf_row_get_percent (b));
}

int
wf_kernel_compare_trouble (const WfKernel *a, const WfKernel *b)
{
  return compare_trouble (a->rows[0], a->timing.time_ns, b->rows[0], b->timing.time_ns);
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer unused)
{
  const WfRow *a = *(const WfRow *const *)first, *b = *(const WfRow *const *)second;

  if (a->kernel != b->kernel)
    return WF_COMPARE (a->kernel, b->kernel);
  if (wf_launch_was_refused (a->launch) != wf_launch_was_refused (b->launch))
    return wf_launch_was_refused (b->launch) - wf_launch_was_refused (a->launch);
  /* One site that is decided at run time leaves the whole kernel not fully known. */
  if (wf_row_has_error (a) == wf_row_has_error (b) && wf_launch_is_from_source (a->launch)
      && wf_row_knows_threads (a) != wf_row_knows_threads (b))
    return wf_row_knows_threads (a) - wf_row_knows_threads (b);
  return compare_trouble (a, a->launch->timing.time_ns, b, b->launch->timing.time_ns);
}

static void
add_to_total (gint64 *total, gint64 part)
{
  if (part != WF_UNKNOWN && __builtin_add_overflow (MAX (*total, 0), part, total))
    *total = G_MAXINT64;
}

static guint
hash_name (gconstpointer key)
{
  const WfRow *row = ((const WfKernel *)key)->rows[0];

  return g_direct_hash (row->launch->build.name) * 31 + g_direct_hash (row->target.arch);
}

static gboolean
have_one_name (gconstpointer first, gconstpointer second)
{
  const WfRow *a = ((const WfKernel *)first)->rows[0], *b = ((const WfKernel *)second)->rows[0];

  return a->launch->build.name == b->launch->build.name && a->target.arch == b->target.arch;
}

static void
compare_namesakes (GArray *kernels)
{
  g_autoptr (GHashTable) latest = g_hash_table_new (hash_name, have_one_name);
  gboolean has_dispute = FALSE;

  WF_FOREACH (WfKernel, kernel, kernels)
    {
      const WfKernel *before = g_hash_table_lookup (latest, kernel);

      if (before != NULL)
        {
          kernel->occurrence = before->occurrence + 1;
          kernel->is_disputed
              = before->is_disputed
                || before->rows[0]->launch->location.file != kernel->rows[0]->launch->location.file;
          has_dispute |= kernel->is_disputed;
        }
      g_hash_table_add (latest, kernel);
    }

  /* Only the last kernel of each name has been compared with all the others, so its result is
   * copied back to them. */
  for (guint i = 0; has_dispute && i < kernels->len; i++)
    {
      WfKernel *kernel = &g_array_index (kernels, WfKernel, i);

      kernel->is_disputed = ((const WfKernel *)g_hash_table_lookup (latest, kernel))->is_disputed;
    }
}

GArray *
wf_kernels_new (GArray *rows, const WfRow **order)
{
  GArray *kernels = g_array_new (FALSE, FALSE, sizeof (WfKernel));
  guint number = 0;

  for (guint i = 0; i < rows->len; i++)
    order[i] = &g_array_index (rows, WfRow, i);
  g_qsort_with_data (order, (int)rows->len, sizeof *order, compare_rows, NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      WfRow *row = (WfRow *)order[i];
      WfKernel *kernel;

      if (i == 0 || row->kernel != number)
        g_array_append_vals (kernels, &(WfKernel){ &order[i], 0, wf_no_timing }, 1);
      number = row->kernel;
      row->kernel = kernels->len - 1;
      kernel = &g_array_index (kernels, WfKernel, row->kernel);
      kernel->n_rows++;
      kernel->n_refused += wf_launch_was_refused (row->launch);
      add_to_total (&kernel->timing.launches, row->launch->timing.launches);
      add_to_total (&kernel->timing.time_ns, row->launch->timing.time_ns);
      add_to_total (&kernel->timing.refused_launches, row->launch->timing.refused_launches);
      if (!isnan (row->launch->timing.time_percent))
        kernel->timing.time_percent
            = fmax (kernel->timing.time_percent, 0) + row->launch->timing.time_percent;
    }
  compare_namesakes (kernels);
  return kernels;
}

guint
wf_kernel_get_problems (const WfKernel *self)
{
  guint problems = 0;

  for (guint i = 0; i < self->n_rows; i++)
    problems |= wf_row_get_problems (self->rows[i]);
  return problems;
}

const WfRow *
wf_kernel_get_advised_row (const WfKernel *self)
{
  for (guint i = 0; i < self->n_rows; i++)
    if (self->rows[i]->recommendation.basis == WF_SIZE_MEASURED)
      return self->rows[i];
  return self->rows[0];
}

WfShape
wf_kernel_get_recommended_block (const WfKernel *self)
{
  const WfRecommendation *advised = &wf_kernel_get_advised_row (self)->recommendation;

  if (self->n_rows == 1
      || (wf_size_basis_is_kept (advised->basis)
          && !wf_launch_is_from_source (self->rows[0]->launch))
      || wf_rows_accept_block (self->rows, self->n_rows, advised->block))
    return advised->block;
  return wf_rows_find_safe_block (self->rows, self->n_rows);
}

static guint
hash_configuration (gconstpointer launch)
{
  return wf_fields_hash (wf_fields_with_role (WF_ROLES_LAUNCH), launch);
}

static gboolean
are_one_configuration (gconstpointer a, gconstpointer b)
{
  return wf_fields_compare (wf_fields_with_role (WF_ROLES_LAUNCH), a, b) == 0;
}

guint
wf_kernel_count_configurations (const WfKernel *self, guint first_row)
{
  g_autoptr (GHashTable) distinct = NULL;

  if (self->rows[0]->rank_spread == NULL)
    return self->n_rows - first_row;
  distinct = g_hash_table_new (hash_configuration, are_one_configuration);
  for (guint i = first_row; i < self->n_rows; i++)
    g_hash_table_add (distinct, (gpointer)self->rows[i]->launch);
  return g_hash_table_size (distinct);
}

static guint
count_ranks (const WfKernel *self)
{
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->n_rows; i++)
    if (self->rows[i]->rank_spread != NULL)
      g_hash_table_add (ranks, GINT_TO_POINTER (self->rows[i]->launch->timing.rank.index));
  return g_hash_table_size (ranks);
}

char *
wf_kernel_dup_launches (const WfKernel *self)
{
  const WfTiming timing = self->timing;
  const guint n_configurations = wf_kernel_count_configurations (self, 0);
  const guint n_ranks = count_ranks (self);
  GString *text;

  if (self->n_rows == 1 && !wf_launch_was_measured (self->rows[0]->launch))
    return NULL;
  if (timing.launches == 0 && timing.refused_launches > 0)
    return g_strdup ("Never ran.");
  text = g_string_new (wf_launch_was_measured (self->rows[0]->launch) ? "Ran" : "Launched");
  if (timing.launches != WF_UNKNOWN)
    g_string_append_printf (text, " %s",
                            timing.launches == 1 ? "once" : WF_PLURAL (timing.launches, "time"));
  if (n_ranks > 0)
    g_string_append_printf (text, " on %s", WF_PLURAL (n_ranks, "rank"));
  if (n_configurations > 1)
    g_string_append_printf (text, " in %s", WF_PLURAL (n_configurations, "configuration"));
  if (timing.time_ns != WF_UNKNOWN)
    g_string_append_printf (text, " for %s", wf_word_duration (timing.time_ns).text);
  return g_string_free (g_string_append_c (text, '.'), FALSE);
}

char *
wf_kernel_dup_launch (const WfKernel *self, const WfRow *row)
{
  const WfLaunch *launch = row->launch;
  const WfShape grid = launch->config.grid_shape;
  const gint64 blocks = grid.x > 0 ? wf_launch_config_get_grid_blocks (&launch->config)
                                   : wf_row_get_grid (row).blocks;
  GString *text = g_string_new (NULL);
  WfWord scratch;

  if (launch->timing.rank.index != WF_UNKNOWN)
    g_string_printf (text, "Rank %d · ", launch->timing.rank.index);
  if (grid.y > 1 || grid.z > 1)
    g_string_append_printf (text, "%s blocks of ", wf_shape_format (grid).text);
  else if (blocks != WF_UNKNOWN)
    g_string_append_printf (text, "%s of ", WF_PLURAL (blocks, "block"));
  if (launch->config.threads != WF_UNKNOWN)
    g_string_append_printf (text, "%s threads",
                            wf_field_format_typed (WF_FIELD_THREADS, launch, &scratch));
  else
    g_string_append (text, "unknown size");
  if (launch->config.dynamic_smem > 0)
    g_string_append_printf (text, ", %s %s", WF_PLURAL (launch->config.dynamic_smem, "byte"),
                            launch->smem_is_total ? "shared" : "dynamic");
  if (launch->site.line > 0)
    g_string_append_printf (text, " · line %d", launch->site.line);
  if (wf_launch_was_refused (launch))
    g_string_append (text, " · refused");
  if (launch->timing.time_ns != WF_UNKNOWN && self->timing.time_ns > 0)
    g_string_append_printf (text, " · %s (%s)", wf_word_duration (launch->timing.time_ns).text,
                            WF_PERCENT (100.0 * launch->timing.time_ns / self->timing.time_ns));
  return g_string_free (text, FALSE);
}

char *
wf_launch_dup_sources_text (const WfLaunch *launch, gboolean are_short)
{
  g_auto (GStrv) files = wf_launch_dup_sources (launch);
  const guint n_files = g_strv_length (files);
  const guint n_named = n_files > MAX_NAMED_SOURCES ? MAX_NAMED_SOURCES - 1 : n_files;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_named; i++)
    {
      g_autofree char *name = are_short ? g_path_get_basename (files[i]) : g_strdup (files[i]);

      g_string_append_printf (text, "%s%s", i == 0 ? "" : i + 1 < n_files ? ", " : " and ", name);
    }
  if (n_named < n_files)
    g_string_append_printf (text, " and %s more", WF_COUNT (n_files - n_named));
  return g_string_free (text, FALSE);
}

const WfRow *
wf_kernel_find_tuned (const WfKernel *self)
{
  for (guint i = 0; i < self->n_rows; i++)
    if (self->rows[i]->launch->tuning != NULL)
      return self->rows[i];
  return NULL;
}

const WfTuning *
wf_kernel_get_tuning (const WfKernel *self)
{
  const WfRow *row = wf_kernel_find_tuned (self);

  return row != NULL ? row->launch->tuning : NULL;
}
