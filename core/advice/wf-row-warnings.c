#include "advice/wf-row-warnings.h"

#include "base/wf-arrays.h"
#include "base/wf-limits.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/wf-launch-list.h"

#define MAX_NAMED_KERNELS 3

/* Says why the row has no results, or only estimated ones. NULL if its results are exact. */
static char *
dup_caveat (const WfRow *row)
{
  const WfLaunch *launch = row->launch;

  if (row->evaluated)
    return wf_row_dup_estimate (row);
  if (row->target.arch != NULL)
    return g_strdup_printf ("No results, because no source says whether %s allows a cluster of "
                            "more than %d blocks.",
                            row->target.arch->name, row->target.arch->max_cluster_portable);
  if (launch->build.arch == NULL && launch->config.gpu == NULL)
    return g_strdup ("No results, because the input names no architecture.");
  return g_strdup_printf ("No results, because %s is not in the table.",
                          launch->build.arch != NULL ? launch->build.arch : launch->config.gpu);
}

static WfRemedy
get_remedy (const WfRow *row)
{
  if (row->target.arch != NULL)
    return WF_REMEDY_NONE;
  return row->launch->build.arch == NULL && row->launch->config.gpu == NULL
             ? WF_REMEDY_CHOOSE_TARGET
             : WF_REMEDY_ADD_ARCH;
}

static void
add_warning (GArray *warnings, const char *caveat, const GPtrArray *rows)
{
  const WfRow *first = rows->pdata[0];
  GString *text = g_string_new (NULL);
  WfWarning warning = { NULL, first->launch->location, get_remedy (first),
                        first->evaluated ? WF_WARNING_ESTIMATE : WF_WARNING_PLAIN };

  for (guint i = 0; i < MIN (rows->len, MAX_NAMED_KERNELS); i++)
    {
      const WfRow *row = rows->pdata[i];
      g_autofree char *name
          = wf_name_dup_short (wf_launch_get_title (row->launch), WF_SHOWN_NAME_CHARS);

      g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", name);
    }
  if (rows->len > MAX_NAMED_KERNELS)
    g_string_append_printf (text, " and %s more", WF_COUNT (rows->len - MAX_NAMED_KERNELS));
  g_string_append_printf (text, ": %s", caveat);
  warning.text = g_string_free (text, FALSE);
  g_array_append_val (warnings, warning);
}

static void
clear_warning (gpointer warning)
{
  g_free ((char *)((WfWarning *)warning)->text);
}

GArray *
wf_row_warnings_new (const WfRow *const *rows, guint n_rows)
{
  g_autoptr (GHashTable) rows_by_caveat = wf_multimap_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) caveats = g_ptr_array_new_with_free_func (g_free);
  GArray *warnings = wf_array_new (sizeof (WfWarning), clear_warning);

  for (guint i = 0; i < n_rows; i++)
    {
      g_autofree char *caveat = dup_caveat (rows[i]);
      GPtrArray *named;

      if (caveat == NULL)
        continue;
      named = g_hash_table_lookup (rows_by_caveat, caveat);
      if (named == NULL)
        {
          named = g_ptr_array_new ();
          g_hash_table_insert (rows_by_caveat, caveat, named);
          g_ptr_array_add (caveats, g_steal_pointer (&caveat));
        }
      if (named->len == 0
          || ((const WfRow *)named->pdata[named->len - 1])->kernel != rows[i]->kernel)
        g_ptr_array_add (named, (gpointer)rows[i]);
    }

  for (guint i = 0; i < caveats->len; i++)
    add_warning (warnings, caveats->pdata[i],
                 g_hash_table_lookup (rows_by_caveat, caveats->pdata[i]));
  return warnings;
}
