#include "document/wf-workspace.h"

#include "advice/wf-row-record.h"
#include "output/wf-views.h"

static void
add_launches (WfRecords *records, const WfLaunchList *launches)
{
  wf_records_begin_list (records, "kernels");
  WF_FOREACH_LAUNCH (launch, launches)
    {
      wf_records_add_launch (records, launch);
      wf_records_end (records);
    }
  wf_records_end_list (records);
}

static void
add_what_ifs (WfRecords *records, const GPtrArray *what_ifs)
{
  wf_records_begin_list (records, "what_ifs");
  WF_FOREACH_PTR (const WfWhatIf, what_if, what_ifs)
    {
      const char *keys[WF_N_FIELDS + 1] = { NULL };
      WfLaunch launch = what_if->values;
      gsize n_keys = 0;

      for (WfField field = 0; field < WF_N_FIELDS; field++)
        if (what_if->fields & WF_FIELD_BIT (field))
          keys[n_keys++] = wf_field_get_key (field);
      launch.build.name = what_if->name;
      launch.build.arch = what_if->arch;
      wf_records_add_texts (records, "changed", keys);
      wf_records_add_count (records, "occurrence", what_if->occurrence);
      wf_records_add_flag (records, "threads_typed", wf_what_if_states_threads (what_if));
      wf_records_add_launch (records, &launch);
      wf_records_end (records);
    }
  wf_records_end_list (records);
}

/* Each run is a list of its lines. */
static void
add_measurements (WfRecords *records, const WfDocument *document)
{
  wf_records_begin_list (records, "measurements");
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    if (wf_document_get_results (document, mode) != NULL)
      {
        wf_records_begin_list (records, NULL);
        wf_export_validation_lines (records, wf_document_get_results (document, mode));
        wf_records_end_list (records);
      }
  wf_records_end_list (records);
}

/* Writes the options for reading the inputs again, and the stamp that shows whether they have
 * changed. */
static void
add_reading (WfRecords *records, const WfSource *source, const WfLaunchList *launches)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (const char *const *path = wf_launch_list_get_paths (launches); *path != NULL; path++)
    g_ptr_array_add (files, g_canonicalize_filename (*path, NULL));
  wf_records_add_texts (
      records, "compiler_flags",
      source->flags_state != WF_FLAGS_LOST ? (const char *const *)source->compiler_flags : NULL);
  wf_records_add_text (records, "encoding", source->encoding);
  wf_records_add_text (records, "stamp", wf_launch_list_get_stamp (launches));
  wf_records_add_texts (records, "read_files", (const char *const *)files->pdata);
}

static void
add_gaps (WfRecords *records, const WfLaunchList *launches)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; i < wf_launch_list_get_n_warnings (launches); i++)
    if (wf_launch_list_get_warning (launches, i)->kind == WF_WARNING_GAP)
      g_ptr_array_add (texts, wf_warning_dup_text (wf_launch_list_get_warning (launches, i)));
  wf_records_add_texts (records, "gaps", (const char *const *)texts->pdata);
}

static void
add_program (WfRecords *records, const WfProgram *program)
{
  g_autoptr (json_t) object = json_object ();

  for (WfProgramPart part = 0; part < WF_N_PROGRAM_PARTS; part++)
    json_object_set_new (object, wf_program_part_get_key (part),
                         json_string (program->parts[part]));
  wf_records_add_value (records, "run", object);
}

GBytes *
wf_workspace_serialize (const WfDocument *document)
{
  static const char *const no_paths[] = { NULL };
  const WfLaunchList *launches = wf_document_get_report (document)->launches;
  const WfLaunch *current = wf_document_get_real_row (document)->launch;
  const WfSource *source = wf_document_get_source (document);
  const WfTarget target = wf_document_get_target (document);
  GString *out = g_string_new (NULL);
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON, out);
  const WfProgram *typed = wf_document_get_program (document);
  g_autoptr (WfProgram) program = typed != NULL ? wf_program_new_withheld (typed) : NULL;
  g_autofree char *title = program != NULL
                               ? wf_program_dup_title (program)
                               : g_strdup (source != NULL ? source->title : "Calculator");

  wf_records_add_count (records, "schema", WF_SCHEMA_VERSION);
  wf_records_add_text (records, "kind", "warpfit-workspace");
  wf_records_add_text (records, "version", WF_VERSION);
  wf_records_add_text (records, "target_arch", target.arch != NULL ? target.arch->name : NULL);
  wf_records_add_text (records, "target_gpu", target.gpu);
  wf_records_add_flag (records, "opt_in", wf_document_get_opt_in (document));
  wf_records_add_count (records, "current", current - wf_launch_list_get (launches, 0));
  wf_records_add_text (records, "title", title);
  wf_records_add_texts (records, "paths",
                        source != NULL ? (const char *const *)source->paths : no_paths);
  wf_records_add_derived_archs (records, wf_document_get_report (document));
  add_launches (records, launches);
  add_what_ifs (records, wf_document_get_what_ifs (document));
  add_measurements (records, document);
  add_gaps (records, launches);
  if (wf_document_get_patch (document) != NULL)
    wf_records_add_source_tuning (records, wf_document_get_patch (document)->saved);
  if (source != NULL && wf_source_has_files (source))
    add_reading (records, source, launches);
  if (program != NULL)
    add_program (records, program);
  wf_records_end (records);
  return g_string_free_to_bytes (out);
}
