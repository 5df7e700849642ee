#include "advice/wf-groups.h"

#include "advice/wf-builds.h"

/* A name's nth kernel on each architecture joins the name's nth group. */
GPtrArray *
wf_groups_new (const GArray *kernels)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GHashTable) by_name = wf_multimap_new (NULL, NULL);

  WF_FOREACH (const WfKernel, kernel, kernels)
    {
      const char *name = kernel->rows[0]->launch->build.name;
      GPtrArray *named = g_hash_table_lookup (by_name, name);

      if (named == NULL)
        {
          named = g_ptr_array_new ();
          g_hash_table_insert (by_name, (gpointer)name, named);
        }
      if (kernel->occurrence == named->len)
        {
          g_ptr_array_add (groups, g_ptr_array_new ());
          g_ptr_array_add (named, groups->pdata[groups->len - 1]);
        }
      g_ptr_array_add (named->pdata[kernel->occurrence], (gpointer)kernel);
    }
  return groups;
}

/* The launches (const WfRow *) that one size has to suit. With @only_advised, or if a kernel keeps
 * the size that it ran at, its advised row stands for all of its launches. */
static GPtrArray *
dup_rows (const GPtrArray *group, gboolean only_advised)
{
  GPtrArray *rows = g_ptr_array_sized_new (group->len);

  WF_FOREACH_PTR (const WfKernel, kernel, group)
    {
      const WfRow *advised = wf_kernel_get_advised_row (kernel);

      for (guint j = 0; j < kernel->n_rows; j++)
        if (kernel->rows[j] == advised
            || (!only_advised
                && (!wf_size_basis_is_kept (advised->recommendation.basis)
                    || wf_launch_is_from_source (advised->launch))))
          g_ptr_array_add (rows, (gpointer)kernel->rows[j]);
    }
  return rows;
}

/* Each kernel votes for the block that is recommended for its advised row. The winner must also
 * suit all the other launches. */
WfShape
wf_group_find_safe_block (const GPtrArray *group)
{
  g_autoptr (GPtrArray) foremost = NULL;
  g_autoptr (GPtrArray) all = NULL;
  WfShape block;

  if (group->len == 1)
    return wf_kernel_get_recommended_block (group->pdata[0]);

  foremost = dup_rows (group, TRUE);
  all = dup_rows (group, FALSE);
  block = wf_rows_find_safe_block ((const WfRow *const *)foremost->pdata, foremost->len);
  if (all->len == foremost->len
      || wf_rows_accept_block ((const WfRow *const *)all->pdata, all->len, block))
    return block;
  return wf_rows_find_safe_block ((const WfRow *const *)all->pdata, all->len);
}

int
wf_group_find_threads_if_any_size (const GPtrArray *group)
{
  g_autoptr (GPtrArray) all = dup_rows (group, FALSE);

  return wf_rows_find_threads_if_any_size ((const WfRow *const *)all->pdata, all->len);
}

gboolean
wf_group_lacks_evidence (const GPtrArray *group)
{
  for (guint i = 0; i < group->len; i++)
    {
      const WfRecommendation *advised
          = &wf_kernel_get_advised_row (group->pdata[i])->recommendation;

      if (advised->basis <= WF_SIZE_ASSUMED && advised->default_threads > 0)
        return TRUE;
    }
  return FALSE;
}
