#include "input/project/wf-unit-reading.h"

#include "base/wf-error.h"
#include "input/table/wf-report-json.h"
#include "input/wf-source-file.h"
#include "kernel/wf-report-column.h"
#include "project/source/wf-launch-syntax.h"
#include "project/wf-copy.h"
#include "project/wf-host-probe.h"
#include "project/wf-own-files.h"

#include <string.h>

static void
find_own_files (WfUnitReading *self)
{
  if (self->included == NULL)
    return;
  g_strfreev (self->own_files);
  self->own_files = wf_own_files_new (self->unit, (const char *const *)self->included);
}

static json_t *
to_json (const WfUnitReading *self)
{
  json_t *kernels = json_array (), *warnings = json_array ();

  WF_FOREACH_LAUNCH (launch, self->kernels)
    {
      g_autoptr (GString) line = g_string_new (NULL);
      g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON_LINES, line);

      wf_records_add_launch (records, launch);
      wf_records_end (records);
      json_array_append_new (kernels, wf_json_parse_object (line->str, line->len, NULL));
    }
  for (guint i = 0; i < wf_launch_list_get_n_warnings (self->kernels); i++)
    {
      const WfWarning *warning = wf_launch_list_get_warning (self->kernels, i);

      json_array_append_new (warnings,
                             json_pack ("[iis]", warning->kind, warning->remedy, warning->text));
    }
  return json_pack ("{sososo}", "kernels", kernels, "warnings", warnings, "host",
                    wf_host_code_to_json (self->host));
}

static gboolean
load (WfUnitReading *self, const char *key)
{
  g_auto (GStrv) included = NULL;
  g_autoptr (json_t) entry = wf_build_cache_load (self->cache, key, &included);
  g_autoptr (WfLaunchList) kernels = wf_launch_list_new ();
  const json_t *rows = json_object_get (entry, "kernels"),
               *warnings = json_object_get (entry, "warnings");

  for (gsize i = 0; i < json_array_size (rows); i++)
    if (!wf_json_add_launch (WF_MEMBERS (json_array_get (rows, i)), kernels, NULL))
      return FALSE;
  for (gsize i = 0; i < json_array_size (warnings); i++)
    {
      int kind, remedy;
      const char *text;

      if (json_unpack (json_array_get (warnings, i), "[iis]", &kind, &remedy, &text) != 0
          || remedy < 0 || remedy >= WF_N_REMEDIES)
        return FALSE;
      wf_launch_list_add_warning (kernels, kind, (WfLocation){ 0 }, remedy, "%s", text);
    }
  if (rows == NULL
      || (self->host = wf_host_code_new_from_json (json_object_get (entry, "host"))) == NULL)
    return FALSE;
  self->kernels = g_steal_pointer (&kernels);
  self->included = g_steal_pointer (&included);
  find_own_files (self);
  return TRUE;
}

static void
name_constants (const WfUnitReading *self, WfProgress *progress)
{
  const char *const *own_files = (const char *const *)self->own_files;
  g_autoptr (WfUserCode) code = NULL;
  gboolean is_needed = FALSE;

  WF_FOREACH (const WfLaunchSite, site, self->host->sites)
    is_needed |= site->block.x > 0 && g_strv_contains (own_files, site->file);
  code = is_needed ? wf_user_code_new (self->unit, own_files, progress, NULL) : NULL;
  if (code != NULL)
    wf_launch_sites_name_constants (self->host, code);
}

/* In a project, the file may launch the kernels of others, which are then not fully known. */
static void
warn_of_host (const WfUnitReading *self, const GError *cause)
{
  g_autofree char *message = wf_compiler_dup_first_error (cause->message);

  wf_launch_list_add_warning (
      self->kernels, self->unit->is_in_project ? WF_WARNING_GAP : WF_WARNING_PLAIN,
      (WfLocation){ 0 }, WF_REMEDY_NONE,
      "its launch sites are not known, because its host code does not compile: %s", message);
}

/* @unit is the reading's own, or its copy. */
static gboolean
compile (WfUnitReading *self, const WfTranslationUnit *unit, WfProgress *progress, GError **error)
{
  const WfCompileCommand command = wf_compile_command_for (unit);
  g_autoptr (WfScratch) scratch = wf_scratch_new (progress, error);
  g_auto (WfCompiled) compiled = { 0 };
  g_autoptr (GError) cause = NULL;

  if (scratch == NULL || !wf_compile_with_host (&command, scratch, progress, &compiled, error))
    return FALSE;
  self->host = wf_host_probe_run (unit, scratch, progress, &cause);
  self->included = g_steal_pointer (&compiled.included);
  self->kernels = wf_source_file_read_compiled (unit->label, &compiled, self->options, error);
  if (self->kernels != NULL && cause != NULL)
    warn_of_host (self, cause);
  else if (self->kernels != NULL && wf_launch_list_get_length (self->kernels) == 0
           && g_hash_table_size (self->host->kernels) > 0)
    wf_launch_list_miss (self->kernels, NULL, 0,
                         "it has kernels, but its flags give them no machine code");
  return self->kernels != NULL;
}

static gboolean
compile_copy (WfUnitReading *self, WfProgress *progress, GError **error)
{
  g_autoptr (WfScratch) scratch = wf_scratch_new (progress, error);
  g_autoptr (WfTranslationUnit) copy
      = scratch != NULL
            ? wf_copy_new_unit (self->unit, (const char *const *)self->original->included,
                                (const char *const *)self->original->own_files, self->patch,
                                scratch, error)
            : NULL;

  return copy != NULL && compile (self, copy, progress, error)
         && wf_copy_restore_paths (self->unit, self->included, self->patch, scratch, error);
}

static gboolean
run (WfCompileJob *job, WfProgress *progress, GError **error)
{
  WfUnitReading *self = (WfUnitReading *)job;
  g_autofree char *key = wf_build_cache_dup_key (self->cache, self->unit, self->patch);
  g_autoptr (json_t) entry = NULL;
  gboolean is_compiled;

  if (load (self, key))
    return TRUE;
  is_compiled = self->patch != NULL ? compile_copy (self, progress, error)
                                    : compile (self, self->unit, progress, error);
  find_own_files (self);
  if (!is_compiled)
    {
      g_clear_pointer (&self->kernels, wf_launch_list_unref);
      return FALSE;
    }
  if (self->host == NULL || self->included == NULL)
    return TRUE;
  if (self->patch == NULL)
    name_constants (self, progress);
  if (wf_progress_check (progress, NULL))
    wf_build_cache_save (self->cache, key, self->unit, (const char *const *)self->included,
                         (const char *const *)self->own_files, entry = to_json (self));
  return TRUE;
}

WfUnitReading *
wf_unit_reading_new (WfTranslationUnit *unit, const WfReadOptions *options, WfBuildCache *cache)
{
  WfUnitReading *self = g_rc_box_new (WfUnitReading);

  *self = (WfUnitReading){ { run }, wf_translation_unit_ref (unit), options, cache };
  self->own_files = g_strdupv ((char *[]){ unit->path, NULL });
  return self;
}

WfUnitReading *
wf_unit_reading_new_edited (WfUnitReading *original, GPtrArray *patch)
{
  WfUnitReading *self = wf_unit_reading_new (original->unit, original->options, original->cache);

  self->original = wf_unit_reading_ref (original);
  self->patch = g_ptr_array_ref (patch);
  return self;
}

WfUnitReading *
wf_unit_reading_ref (WfUnitReading *self)
{
  return g_rc_box_acquire (self);
}

static void
clear_reading (WfUnitReading *self)
{
  wf_translation_unit_unref (self->unit);
  g_clear_pointer (&self->original, wf_unit_reading_unref);
  g_clear_pointer (&self->patch, g_ptr_array_unref);
  g_clear_pointer (&self->kernels, wf_launch_list_unref);
  g_clear_pointer (&self->host, wf_host_code_free);
  g_strfreev (self->included);
  g_strfreev (self->own_files);
  g_clear_error (&self->error);
}

void
wf_unit_reading_unref (WfUnitReading *self)
{
  g_rc_box_release_full (self, (GDestroyNotify)clear_reading);
}

gboolean
wf_unit_reading_mentions (const WfUnitReading *reading, const char *const *names)
{
  g_autofree char *flags = g_strjoinv (" ", reading->unit->flags);

  for (char *const *file = reading->own_files; *file != NULL; file++)
    {
      g_autofree char *text = NULL;

      g_file_get_contents (*file, &text, NULL, NULL);
      for (const char *const *name = names; *name != NULL && text != NULL; name++)
        if (strstr (text, *name) != NULL || strstr (flags, *name) != NULL)
          return TRUE;
    }
  return FALSE;
}
