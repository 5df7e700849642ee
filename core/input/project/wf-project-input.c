#include "input/project/wf-project-input.h"

#include "base/wf-error.h"
#include "input/project/wf-project.h"
#include "input/project/wf-site-launches.h"
#include "input/wf-source-file.h"
#include "input/wf-unlinked.h"
#include "project/wf-database.h"
#include "project/wf-variation.h"

#include <string.h>

#define MAX_MESSAGE_LINES 12

/* @constants may be NULL. The kernels of all the files count as one input, which makes those that
 * several files compile from a header one kernel. */
static void
add_launches (WfReader *reader, const WfProject *project, const char *constants)
{
  g_autoptr (WfSiteIndex) index = wf_site_index_new (project->readings);

  WF_FOREACH_PTR (const WfUnitReading, reading, project->readings)
    {
      g_autoptr (WfLaunchList) launches
          = wf_site_index_dup_launches (index, reading, constants != NULL);

      for (guint i = 0; i < wf_launch_list_get_length (launches); i++)
        {
          wf_launch_list_get (launches, i)->build.constants = constants;
          wf_reader_add (reader, wf_launch_list_get (launches, i),
                         reading->unit->is_relocatable ? WF_ORIGIN_UNLINKED : WF_ORIGIN_CODE);
        }
    }
}

static void
add_failure (const WfReader *reader, const WfUnitReading *reading)
{
  g_auto (GStrv) lines = g_strsplit (reading->error->message, "\n", MAX_MESSAGE_LINES + 1);
  g_autofree char *first = wf_compiler_dup_first_error (reading->error->message);

  if (g_strv_length (lines) > MAX_MESSAGE_LINES)
    wf_launch_list_miss (reader->list, reading->unit->label, 0, "nvcc failed: %s", first);
  else
    wf_launch_list_miss (reader->list, reading->unit->label, 0, "%s", reading->error->message);
}

/* Records what was read, and what went wrong. A plain warning is given once, for the first file. */
static void
add_files (const WfReader *reader, const WfProject *project)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  /* The reader itself says this, unless another input has the linked code. */
  g_hash_table_add (seen, g_strdup (WF_UNLINKED_WARNING));
  WF_FOREACH_PTR (const WfUnitReading, reading, project->readings)
    {
      wf_launch_list_add_unit (reader->list, reading->unit);
      for (char *const *file = reading->own_files; *file != NULL; file++)
        if (g_hash_table_add (seen, g_strdup (*file)))
          wf_launch_list_add_path (reader->list, *file);
      if (reading->error != NULL)
        add_failure (reader, reading);
      for (guint i = 0;
           reading->kernels != NULL && i < wf_launch_list_get_n_warnings (reading->kernels); i++)
        {
          const WfWarning *warning = wf_launch_list_get_warning (reading->kernels, i);

          if (warning->kind == WF_WARNING_GAP || g_hash_table_add (seen, g_strdup (warning->text)))
            wf_launch_list_add_warning (reader->list, warning->kind,
                                        (WfLocation){ reading->unit->label }, warning->remedy, "%s",
                                        warning->text);
        }
    }
}

/* Edits the unit number @index in each of the @copies, and adds the names that it defines to
 * @found. */
static gboolean
vary_unit (const WfProject *project, guint index, const GPtrArray *copies, GHashTable *found,
           GError **error)
{
  const WfUnitReading *reading = project->readings->pdata[index];
  const WfVariation *variation = project->options->variation;
  const char *const *names = wf_variation_get_names (variation);
  g_autoptr (WfUserCode) code = NULL;

  if (reading->included == NULL || !wf_unit_reading_mentions (reading, names))
    return TRUE;
  code = wf_user_code_new (reading->unit, (const char *const *)reading->own_files,
                           project->options->progress, error);
  for (guint i = 0; code != NULL && i < copies->len; i++)
    {
      g_autoptr (GPtrArray) patch = wf_patch_new ();

      for (guint j = 0; names[j] != NULL; j++)
        if (wf_variation_edit (variation, i, j, code, patch))
          g_hash_table_add (found, (gpointer)names[j]);
      if (patch->len > 0)
        wf_project_edit (copies->pdata[i], index, patch);
    }
  return code != NULL;
}

static void
add_refusals (const WfReader *reader, const WfProject *copy, const char *constants)
{
  g_autoptr (GString) values = g_string_new (constants);

  g_string_replace (values, ";", ", ", 0);
  WF_FOREACH_PTR (const WfUnitReading, reading, copy->readings)
    if (reading->patch != NULL && reading->error != NULL)
      {
        g_autofree char *message = wf_compiler_dup_first_error (reading->error->message);

        wf_launch_list_miss (reader->list, reading->unit->label, 0, "the compiler refuses %s: %s",
                             values->str, message);
      }
}

static gboolean
add_varied (WfReader *reader, const WfProject *project, GError **error)
{
  const WfVariation *variation = project->options->variation;
  g_autoptr (GPtrArray) copies = wf_projects_new ();
  g_autoptr (GHashTable) found = g_hash_table_new (NULL, NULL);

  while (copies->len < wf_variation_count (variation))
    g_ptr_array_add (copies, wf_project_new_copy (project));
  for (guint i = 0; i < project->readings->len; i++)
    if (!vary_unit (project, i, copies, found, error))
      return FALSE;
  for (const char *const *name = wf_variation_get_names (variation); *name != NULL; name++)
    if (!g_hash_table_contains (found, *name))
      return wf_refuse_constant (*name, error);
  if (!wf_projects_compile (copies, "Compiling each value", error))
    return FALSE;

  for (guint i = 0; i < copies->len; i++)
    {
      g_autofree char *constants = wf_variation_dup_values (variation, i);

      add_launches (reader, copies->pdata[i], constants);
      add_refusals (reader, copies->pdata[i], constants);
    }
  return TRUE;
}

static gboolean
add_project (WfReader *reader, const WfProject *project, GError **error)
{
  const guint n_kernels = wf_reader_count (reader);

  reader->is_compiling = TRUE;
  add_files (reader, project);
  if (reader->options->variation != NULL)
    return add_varied (reader, project, error);
  add_launches (reader, project, NULL);
  if (wf_reader_count (reader) == n_kernels && wf_reader_is_whole (reader))
    wf_reader_explain (reader, WF_WARNING_PLAIN, WF_REMEDY_NONE, WF_NO_KERNEL_IN_SOURCE);
  return TRUE;
}

/* The gap stays with the kernels if the reading is cancelled, or they are exported meanwhile. */
static void
show_part (const WfProject *part, guint n_left)
{
  g_autoptr (WfReader) reader = wf_reader_new (part->options);
  g_autoptr (WfLaunchList) launches = NULL;

  wf_reader_begin (reader, WF_DATABASE_NAME);
  wf_launch_list_miss (reader->list, NULL, 0,
                       "kernels and launch sites may be missing, with %s yet to compile",
                       WF_PLURAL (n_left, "file"));
  if (add_project (reader, part, NULL) && (launches = wf_reader_finish (reader, NULL)) != NULL)
    part->options->show_partial (part->options->progress, launches);
}

static GPtrArray *
dup_units (const char *path, const WfReadOptions *options, WfLaunchList *list, GError **error)
{
  const WfDatabaseOptions database_options
      = { wf_read_options_get_code (options), options->build_target, options->compiler_flags,
          options->trusts_projects, options->shows_absolute_paths };

  return wf_database_read (path, &database_options, list, error);
}

gboolean
wf_project_input_can_compile (const char *path, const WfReadOptions *options, GError **error)
{
  g_autoptr (WfLaunchList) list = wf_launch_list_new ();
  g_autoptr (GPtrArray) units = dup_units (path, options, list, error);
  const WfTranslationUnit *unit = units != NULL && units->len > 0 ? units->pdata[0] : NULL;
  g_autofree char *nvcc
      = unit != NULL ? g_find_program_in_path (wf_translation_unit_get_program (unit)) : NULL;
  const WfWarning *gap = units != NULL ? wf_launch_list_find_gap (list) : NULL;
  g_autofree char *text = NULL;

  if (unit != NULL)
    return nvcc != NULL || wf_unavailable (error, "nvcc is not on PATH");
  if (gap == NULL)
    return FALSE;
  text = wf_warning_dup_text (gap);
  wf_refuse (error, "%s", text);
  return wf_error_suggest (error, gap->remedy);
}

gboolean
wf_project_input_read_database (WfReader *reader, const char *path, GError **error)
{
  const guint n_warnings = wf_launch_list_get_n_warnings (reader->list);
  g_autoptr (GPtrArray) units = dup_units (path, reader->options, reader->list, error);
  g_autoptr (WfProject) project
      = units != NULL ? wf_project_read (
            units, reader->options, reader->options->show_partial != NULL ? show_part : NULL, error)
                      : NULL;

  if (project == NULL)
    return FALSE;
  wf_launch_list_add_path (reader->list, path);
  if (units->len == 0 && wf_launch_list_get_n_warnings (reader->list) == n_warnings)
    wf_reader_explain (reader, WF_WARNING_PLAIN, WF_REMEDY_NONE,
                       reader->options->build_target != NULL
                           ? "no kernel found: it has no such target with a CUDA file"
                           : "no kernel found: none of its commands compiles a CUDA file");
  return units->len == 0 || add_project (reader, project, error);
}

gboolean
wf_project_input_read_file (WfReader *reader, const char *path, GError **error)
{
  WfTranslationUnit *unit = wf_source_file_new_unit (path, reader->options, error);
  g_autoptr (GPtrArray) units = wf_translation_units_new ();
  g_autoptr (WfProject) project = NULL;

  if (unit == NULL)
    return FALSE;
  g_ptr_array_add (units, unit);
  project = wf_project_read (units, reader->options, NULL, error);
  return project != NULL
         && wf_propagate (error, &((WfUnitReading *)project->readings->pdata[0])->error)
         && add_project (reader, project, error);
}
