#include "document/wf-exported-report.h"

#define ANY_SIZE WF_FIELD_BIT (WF_FIELD_ANY_SIZE)
#define THREADS WF_FIELD_BIT (WF_FIELD_THREADS)

/* A what-if, with the launch that it is for. */
typedef struct
{
  const WfWhatIf *what_if;
  const WfLaunch *real;
} Change;

static GArray *
dup_changes (const WfDocument *document)
{
  const GPtrArray *what_ifs = wf_document_get_what_ifs (document);
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (Change));

  for (guint i = 0; wf_document_get_source (document) != NULL && i < what_ifs->len; i++)
    {
      const Change change
          = { what_ifs->pdata[i],
              wf_what_if_find_launch (what_ifs->pdata[i],
                                      wf_document_get_report (document)->launches) };

      if (change.real != NULL)
        g_array_append_val (changes, change);
    }
  return changes;
}

static const WfWhatIf *
find_own (const GArray *changes, const WfLaunch *launch)
{
  WF_FOREACH (const Change, change, changes)
    if (change->real == launch)
      return change->what_if;
  return NULL;
}

/* The source sets a block size for every architecture, so one that was typed for another build of
 * the kernel counts too. The measured launches of a kernel share one macro, and so one typed size.
 */
static const WfWhatIf *
find_typed (const GArray *changes, const WfLaunch *launch)
{
  const WfWhatIf *found = NULL;

  WF_FOREACH (const Change, change, changes)
    {
      const gboolean is_twin = launch->build.name != NULL
                               && change->real->build.name == launch->build.name
                               && (wf_launch_was_measured (launch)
                                   || (change->real->build.arch != launch->build.arch
                                       && change->real->config.threads == launch->config.threads));

      if (wf_what_if_states_threads (change->what_if)
          && (change->real == launch || (is_twin && found == NULL)))
        found = change->what_if;
    }
  return found;
}

/* Applies to @launch, a copy of @real, what the user has stated. Returns whether that changed it.
 */
static gboolean
apply_statements (WfLaunch *launch, const WfLaunch *real, const GArray *changes, WfFormat format,
                  gboolean *omits_what_ifs)
{
  const WfWhatIf *own = find_own (changes, real), *typed = find_typed (changes, real);
  /* A format that holds timings keeps the launch that was timed. */
  const gboolean takes_typed = typed != NULL
                               && (!wf_launch_was_measured (real) || format == WF_FORMAT_HEADER
                                   || format == WF_FORMAT_LAUNCHES);

  if (own != NULL)
    {
      wf_fields_copy (own->fields & ANY_SIZE, &own->values, launch);
      *omits_what_ifs
          |= (own->fields & ~(ANY_SIZE | (takes_typed && typed == own ? THREADS : 0))) != 0;
    }
  if (takes_typed)
    {
      wf_fields_overlay (THREADS, &typed->values, launch);
      launch->tried_from = WF_UNKNOWN;
      launch->tuning = NULL;
    }
  /* Nothing else may be recommended in place of a size that was typed. */
  if (takes_typed || (wf_launch_is_calculation (launch) && launch->config.threads > 0))
    launch->config.any_size = FALSE;
  return takes_typed || launch->config.any_size != real->config.any_size;
}

WfReport *
wf_exported_report_new (const WfDocument *document, const GtkBitset *kernels, WfFormat format,
                        gboolean *out_omits_what_ifs)
{
  const WfReport *report = wf_document_get_report (document);
  const WfTarget target = wf_document_get_evaluation (document)->input.options.target;
  g_autoptr (GArray) changes = dup_changes (document);
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  g_autoptr (GPtrArray) owned = g_ptr_array_new_with_free_func (g_free);

  *out_omits_what_ifs = FALSE;
  WF_FOREACH (const WfRow, real, report->rows)
    {
      WfLaunch launch = *real->launch;
      WfRow row;

      if (kernels != NULL && !gtk_bitset_contains (kernels, real->kernel))
        continue;
      if (!apply_statements (&launch, real->launch, changes, format, out_omits_what_ifs))
        {
          g_ptr_array_add (rows, (gpointer)real);
          continue;
        }
      g_ptr_array_add (owned, g_memdup2 (&launch, sizeof launch));
      row = wf_row_evaluate_altered (real, owned->pdata[owned->len - 1], report->catalog, target);
      g_ptr_array_add (owned, g_memdup2 (&row, sizeof row));
      g_ptr_array_add (rows, owned->pdata[owned->len - 1]);
    }
  return (owned->len > 0 ? wf_report_new_of_edited_rows : wf_report_new_of_rows) (report, rows);
}
