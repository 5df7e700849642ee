#include "capture/wf-capturer.h"

#include "base/wf-file.h"
#include "capture/wf-capture-format.h"
#include "capture/wf-capture-policy.h"
#include "capture/wf-rerun.h"
#include "capture/wf-typical.h"
#include "kernel/tuning/wf-definition.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

/* A second run captures the first launch within this fraction of the typical time. Without PTX the
 * output cannot be poisoned, and a later launch may find its answer already in memory. So the range
 * is then wider, to favour an early launch. */
#define SLACK 0.03
#define SLACK_WITHOUT_PTX 0.5

#define MAX_CUBINS 4

/* CuPy gives the driver only cubins, so that the trace has no PTX, unless this variable is set. */
#define CUPY_VARIABLE "CUPY_COMPILE_WITH_PTX"

struct WfCapturer
{
  WfBoardWatcher watcher;
  WfRecording *recording;
  const WfTuneOptions *options;
  WfCaptureSet *set;
  WfProgress *progress;
  WfCapturePolicy *policy;
  GArray *missed;  /* Of WfMissedLaunch. */
  WfRewind *input; /* Set if a second run is allowed, and the recording had none. */
  GStrv environment;
};

static void
watch (WfRecordingObserver *observer, const WfLaunchStats *stats, WfLoadedCode *code)
{
  WfCapturer *self = (WfCapturer *)observer;

  wf_capture_policy_update (self->policy, g_steal_pointer (&self->watcher.offer), stats, code);
}

static gboolean
save_file (const WfCapturer *self, guint index, const char *name, const char *bytes, gsize length,
           GError **error)
{
  g_autofree char *path = wf_capture_set_dup_path (self->set, index, name);

  return g_file_set_contents_full (path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                   error);
}

/* Saves the code of the entry at @index, or returns why it could not. */
static WfReason
save_code (const WfCapturer *self, guint index, const WfLaunch *launch, const WfLoadedCode *code)
{
  g_autoptr (GPtrArray) kernels = wf_loaded_code_find (
      code, launch, self->recording->trace->launches, self->recording->catalog);
  g_autofree char *folder = wf_capture_set_dup_path (self->set, index, NULL);
  g_autoptr (GError) error = NULL;

  if (kernels->len == 0)
    return WF_REASON (WF_REASON_CODE_NOT_LOADED);
  g_mkdir (folder, 0700);
  for (guint i = 0; i < MIN (kernels->len, MAX_CUBINS); i++)
    {
      const WfLoadedKernel *kernel = kernels->pdata[i];
      g_autoptr (GBytes) cubin = wf_file_load (kernel->owner->path, NULL, &error);
      g_autofree char *ptx = wf_loaded_code_dup_ptx (code, kernel);
      g_autofree char *cubin_name = g_strdup_printf ("%u.cubin", i + 1);
      g_autofree char *ptx_name = g_strdup_printf ("%u.ptx", i + 1);

      if (cubin == NULL
          || !save_file (self, index, cubin_name, g_bytes_get_data (cubin, NULL),
                         g_bytes_get_size (cubin), &error)
          || (ptx != NULL && !save_file (self, index, ptx_name, ptx, strlen (ptx), &error)))
        return WF_REASON (
            WF_REASON_CODE_NOT_SAVED,
            .text = wf_launch_list_intern (self->recording->trace->launches, error->message));
    }
  return WF_REASON (WF_REASON_NONE);
}

/* Moves the files of capture @number to the entry at @index. */
static void
adopt (const WfCapturer *self, guint index, const WfBoardFolder *from, guint number)
{
  static const char *const names[] = { WF_CAPTURE_BEFORE, WF_CAPTURE_AFTER, WF_CAPTURE_LAUNCH };
  g_autofree char *folder = wf_board_folder_dup_path (from, number);
  WfCaptureEntry *entry = wf_capture_set_get (self->set, index);

  entry->obstacle = WF_REASON (WF_REASON_NONE);
  entry->remedy = WF_REMEDY_NONE;
  for (gsize i = 0; i < G_N_ELEMENTS (names) && wf_capture_entry_is_saved (entry); i++)
    {
      g_autofree char *old_path = g_build_filename (folder, names[i], NULL);
      g_autofree char *new_path = wf_capture_set_dup_path (self->set, index, names[i]);

      if (g_rename (old_path, new_path) != 0)
        entry->obstacle = WF_REASON (WF_REASON_CAPTURE_LOST, .text = g_strerror (errno));
    }
}

static void
explain_miss (const WfCapturer *self, guint index, const WfLaunch *launch,
              const WfConfiguration *configuration)
{
  WfCaptureEntry *entry = wf_capture_set_get (self->set, index);
  const WfLaunchSample typical = wf_configuration_find_typical (
      configuration, launch->build.facts & WF_FACT_READ ? SLACK : SLACK_WITHOUT_PTX);
  WfMissedLaunch missed = { index, launch->build.name, configuration->setup, typical };

  entry->obstacle
      = wf_capture_policy_explain (self->policy, missed.name, configuration, &entry->remedy);
  if (entry->remedy == WF_REMEDY_NAME_OR_RERUN && self->options->patterns != NULL)
    entry->remedy = WF_REMEDY_RERUN;
  if (self->options->may_rerun && entry->remedy != WF_REMEDY_NONE)
    g_array_append_val (self->missed, missed);
}

static void
add_entry (const WfCapturer *self, guint launch_index, const WfLaunchStats *stats,
           const WfLoadedCode *code)
{
  const WfConfiguration *configuration = stats->configurations->pdata[launch_index];
  const WfLaunch *launch = wf_launch_list_get (self->recording->trace->launches, launch_index);
  const gint64 typical_ns = wf_configuration_find_typical (configuration, 0).duration_ns;
  const guint index = self->set->entries->len;
  const WfDisturbedLaunch *captured = wf_capture_policy_choose (self->policy, configuration);
  const gint64 ns
      = captured != NULL ? wf_configuration_find_stand_in_ns (configuration, captured) : typical_ns;
  WfCaptureEntry entry
      = { launch_index, ns == 0 ? 1 : ns, .carveout_bytes = configuration->shared_per_sm };

  if (typical_ns == WF_UNKNOWN)
    entry.obstacle = WF_REASON (WF_REASON_PROGRAM_ENDED);
  else if (configuration->is_lumped)
    entry.obstacle = WF_REASON (WF_REASON_MANY_CONFIGURATIONS);
  else
    entry.obstacle = save_code (self, index, launch, code);
  g_array_append_val (self->set->entries, entry);
  if (wf_capture_entry_is_saved (&entry) && captured != NULL)
    adopt (self, index, self->watcher.folder, captured->capture);
  else if (wf_capture_entry_is_saved (&entry))
    explain_miss (self, index, launch, configuration);
}

/* Adds the launches of a @definition that have captures, and the hottest that have none.
 * The one of each of the @chosen kernels is always among them, to say why it has none. */
static void
add_definition (const WfCapturer *self, const WfDefinition *definition, GHashTable *chosen,
                const WfLaunchStats *stats, const WfLoadedCode *code)
{
  guint n_captured = 0;

  for (guint i = 0; i < definition->len; i++)
    {
      const guint launch = (const WfLaunch *)definition->pdata[i]
                           - wf_launch_list_get (self->recording->trace->launches, 0);
      const WfConfiguration *configuration = stats->configurations->pdata[launch];
      const gboolean is_captured = wf_capture_policy_choose (self->policy, configuration) != NULL;

      n_captured += is_captured;
      if (g_hash_table_contains (chosen, GUINT_TO_POINTER (launch))
          || (configuration->setup.has_time
              && (is_captured ? n_captured : i + 1) <= WF_MAX_REPLAYED_LAUNCHES))
        add_entry (self, launch, stats, code);
    }
}

static void
finish (WfRecordingObserver *observer, const WfLaunchStats *stats, const WfLoadedCode *code)
{
  const WfCapturer *self = (const WfCapturer *)observer;
  const WfLaunchList *launches = self->recording->trace->launches;
  g_autoptr (GArray) chosen = wf_tune_options_select (self->options, launches);
  g_autoptr (GPtrArray) definitions = wf_launch_list_dup_definitions (launches, chosen);
  g_autoptr (GHashTable) indices = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < chosen->len; i++)
    g_hash_table_add (indices, GUINT_TO_POINTER (g_array_index (chosen, guint, i)));
  for (guint i = 0; i < definitions->len; i++)
    add_definition (self, definitions->pdata[i], indices, stats, code);
}

WfCapturer *
wf_capturer_new (WfRecording *recording, const WfTuneOptions *options, WfCaptureSet *set,
                 WfProgress *progress, GError **error)
{
  g_autoptr (WfCapturer) self = g_new0 (WfCapturer, 1);
  g_autofree char *path = NULL;

  *self = (WfCapturer){ { { wf_board_watcher_poll, watch, finish },
                          wf_board_folder_new (set->folder, progress, error) },
                        recording,
                        options,
                        set,
                        progress,
                        .missed = g_array_new (FALSE, FALSE, sizeof (WfMissedLaunch)) };
  if (self->watcher.folder != NULL && options->may_rerun && recording->input == NULL)
    recording->input = self->input = wf_rewind_new (error);
  if (self->watcher.folder == NULL || (options->may_rerun && recording->input == NULL))
    return NULL;
  self->policy = wf_capture_policy_new (self->watcher.folder, options);
  path = wf_board_folder_dup_path (self->watcher.folder, 0);
  self->environment
      = g_environ_setenv (g_strdupv ((GStrv)recording->environment), WF_BOARD_VARIABLE, path, TRUE);
  if (g_getenv (CUPY_VARIABLE) == NULL)
    self->environment = g_environ_setenv (self->environment, CUPY_VARIABLE, "1", TRUE);
  recording->observer = &self->watcher.observer;
  recording->environment = (const char *const *)self->environment;
  return g_steal_pointer (&self);
}

void
wf_capturer_free (WfCapturer *self)
{
  for (guint i = 0; i < self->set->entries->len; i++)
    if (!wf_capture_entry_is_saved (wf_capture_set_get (self->set, i)))
      {
        g_autofree char *folder = wf_capture_set_dup_path (self->set, i, NULL);

        wf_folder_remove (folder);
      }
  g_clear_pointer (&self->policy, wf_capture_policy_free);
  g_clear_pointer (&self->watcher.folder, wf_board_folder_free);
  g_clear_pointer (&self->input, wf_rewind_free);
  g_array_unref (self->missed);
  g_strfreev (self->environment);
  g_free (self);
}

guint
wf_capturer_count_missed (const WfCapturer *self)
{
  return self->missed->len;
}

gboolean
wf_capturer_rerun (WfCapturer *self, GError **error)
{
  g_clear_pointer (&self->policy, wf_capture_policy_free);
  wf_board_folder_free (self->watcher.folder);
  self->watcher.folder = wf_board_folder_new (self->set->folder, self->progress, error);
  if (self->watcher.folder == NULL
      || !wf_rerun (self->recording, self->watcher.folder, self->missed, self->progress, error))
    return FALSE;
  WF_FOREACH (const WfMissedLaunch, launch, self->missed)
    {
      const WfCaptureRequest *request
          = &wf_board_folder_get_board (self->watcher.folder)->requests[launch->capture];
      WfCaptureEntry *entry = wf_capture_set_get (self->set, launch->entry);

      entry->obstacle = launch->capture > 0 ? wf_capture_request_explain (request, &entry->remedy)
                                            : WF_REASON (WF_REASON_NOT_IN_RERUN);
      entry->remedy = WF_REMEDY_NONE;
      if (launch->capture > 0 && request->state == WF_CAPTURE_SAVED)
        adopt (self, launch->entry, self->watcher.folder, launch->capture);
    }
  return TRUE;
}
