/* From a command's arguments to a report. */

#include "wf-cli.h"

#include "base/wf-limits.h"
#include "kernel/names/wf-patterns.h"

#define MAX_PRINTED_WARNINGS 20

const char *const wf_cli_just_stdin[] = { "-", NULL };

static void
fill_in_flags (const WfCli *self, WfLaunchList *launches)
{
  /* These two set the target, so they are never without effect. */
  WfFields used = WF_FIELD_BIT (WF_FIELD_ARCH) | WF_FIELD_BIT (WF_FIELD_GPU);
  const WfFields offered
      = wf_fields_find_stated (wf_fields_with_role (WF_ROLES_TYPED), &self->fields);
  WfLaunch flags = self->fields;

  flags.build.name = flags.build.demangled = wf_launch_list_intern (launches, flags.build.name);
  for (guint i = 0; i < wf_launch_list_get_length (launches); i++)
    {
      WfLaunch *launch = wf_launch_list_get (launches, i);

      /* A launch that names its own GPU was not compiled for --arch, so it does not get that
       * architecture. */
      flags.build.arch = launch->config.gpu == NULL ? self->fields.build.arch : NULL;
      used |= wf_fields_fill (offered, &flags, launch);
    }

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (self->field_texts[field] != NULL && wf_launch_list_get_length (launches) > 0
        && !(used & WF_FIELD_BIT (wf_field_get_count (field))))
      wf_launch_list_warn (launches, NULL, 0,
                           "--%s has no effect, because every kernel states its own%s",
                           wf_cli_get_flag (field),
                           field == WF_FIELD_THREADS ? "; --try-threads tries another" : "");
}

static void
vouch (const WfCli *self, WfLaunchList *launches)
{
  g_autoptr (WfPatterns) patterns = wf_patterns_new ((const char *const *)self->vouched);

  for (guint i = 0; self->vouched != NULL && i < wf_launch_list_get_length (launches); i++)
    {
      WfLaunch *launch = wf_launch_list_get (launches, i);

      if (wf_patterns_match (patterns, launch)->len > 0 && launch->config.any_size == WF_UNKNOWN)
        launch->config.any_size = TRUE;
    }
  for (guint i = 0; self->vouched != NULL && self->vouched[i] != NULL; i++)
    if (!wf_patterns_has_matched (patterns, i))
      {
        g_autofree char *shown = wf_text_dup_line (self->vouched[i], WF_SHOWN_NAME_CHARS);

        wf_launch_list_warn (launches, NULL, 0, "--any-size: no kernel matches “%s”", shown);
      }
}

static void
try_threads (const WfCli *self, WfLaunchList *launches)
{
  for (guint i = 0; self->tried_threads != NULL && i < wf_launch_list_get_length (launches); i++)
    {
      wf_launch_start_trying (wf_launch_list_get (launches, i));
      wf_fields_overlay (WF_FIELD_BIT (WF_FIELD_THREADS), &self->trial,
                         wf_launch_list_get (launches, i));
    }
}

gboolean
wf_cli_complete (const WfCli *self, WfLaunchList *launches, GError **error)
{
  fill_in_flags (self, launches);
  vouch (self, launches);
  try_threads (self, launches);
  return wf_cli_protect (self, wf_launch_list_get_paths (launches), error);
}

WfLaunchList *
wf_cli_read (WfCli *self, const char *const *paths, GError **error)
{
  WfLaunchList *launches;

  if (paths == NULL || paths[0] == NULL)
    {
      launches = wf_launch_list_new ();
      wf_launch_list_add (launches, &self->fields);
      vouch (self, launches);
      try_threads (self, launches);
      return launches;
    }

  if (!wf_cli_protect (self, paths, error))
    return NULL;
  launches = wf_input_read_paths (paths, &self->read, error);
  if (launches != NULL && !wf_cli_complete (self, launches, error))
    g_clear_pointer (&launches, wf_launch_list_unref);
  return launches;
}

void
wf_cli_say_warnings (const WfCli *self, const GArray *warnings)
{
  guint n_found = 0;

  WF_FOREACH (const WfWarning, warning, warnings)
    {
      g_autofree char *text = NULL;

      if ((self->is_gate && warning->kind == WF_WARNING_GAP)
          || (self->explains_estimates && warning->kind == WF_WARNING_ESTIMATE)
          || n_found++ >= MAX_PRINTED_WARNINGS)
        continue;
      text = wf_warning_dup_text (warning);
      wf_cli_say ("warning: %s", text);
    }
  if (n_found > MAX_PRINTED_WARNINGS)
    wf_cli_say ("%s; --format json lists them all",
                WF_PLURAL (n_found - MAX_PRINTED_WARNINGS, "more warning"));
}

gboolean
wf_cli_accept (const WfCli *self, const WfReport *report, GError **error)
{
  if (report->rows->len > 0 || (self->patterns == NULL && self->excluded == NULL))
    {
      wf_cli_say_warnings (self, report->warnings);
      return TRUE;
    }

  /* Print the readers' warnings, as the wanted kernel may be one that could not be read. The
   * report's own warnings would only repeat the error below. */
  for (guint i = 0;
       i < MIN (wf_launch_list_get_n_warnings (report->launches), MAX_PRINTED_WARNINGS); i++)
    {
      g_autofree char *text = wf_warning_dup_text (&g_array_index (report->warnings, WfWarning, i));

      wf_cli_say ("warning: %s", text);
    }
  if (self->excluded != NULL)
    return wf_refuse (error, "no kernel is left after %s--exclude",
                      self->patterns != NULL ? "--kernel and " : "");
  return wf_refuse (error, "no kernel matches “%s”. For part of a name, write '*%s*'",
                    self->patterns[0], self->patterns[0]);
}

WfReport *
wf_cli_load (WfCli *self, const char *const *paths, GError **error)
{
  g_autoptr (WfLaunchList) launches = wf_cli_read (self, paths, error);
  g_autoptr (WfReport) report
      = launches != NULL ? wf_report_new (launches, self->catalog, &self->report) : NULL;

  return report != NULL && wf_cli_accept (self, report, error) ? g_steal_pointer (&report) : NULL;
}

void
wf_cli_say_patch (const WfCli *self, const WfSourcePatch *patch)
{
  const guint n_changes = wf_source_patch_count_changes (patch);

  if (self->output_path != NULL)
    wf_cli_say (
        "the patch makes %s%s", n_changes > 0 ? WF_PLURAL (n_changes, "change") : "no change",
        n_changes < patch->items->len ? ". Its comments say what it leaves out, and why" : "");
}
