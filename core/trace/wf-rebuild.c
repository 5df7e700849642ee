#include "trace/wf-rebuild.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "base/wf-process.h"

#define GRACE_S 3

typedef struct
{
  WfProcess process;
  WfRecording *recording;
} Build;

static gboolean
on_tick (WfProcess *process, GPid pid, GString *output)
{
  wf_recording_pass_output (((Build *)process)->recording, output);
  return TRUE;
}

gboolean
wf_recording_rebuild (WfRecording *recording, const char *command, GError **error)
{
  g_autofree char *folder = wf_path_dup_expanded (recording->trace->request->directory);
  Build build = { { (const char *const[]){ "/bin/sh", "-c", command, NULL }, .directory = folder,
                    .errors = WF_ERRORS_MERGED, .on_tick = on_tick, .grace_s = GRACE_S,
                    .has_own_group = TRUE },
                  recording };
  g_auto (WfProcessOutcome) outcome = { 0 };

  if (folder != NULL && !g_file_test (folder, G_FILE_TEST_IS_DIR))
    return wf_refuse (error, "there is no folder %s", folder);
  if (!wf_process_run (&build.process, recording->progress, &outcome, error))
    return FALSE;
  wf_recording_pass_output (recording, outcome.results);
  return outcome.exit_status == 0
         || wf_refuse (error, "the build failed, so the program was not run");
}
