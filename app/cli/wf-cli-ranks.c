#include "wf-cli-ranks.h"

#include "base/wf-file.h"
#include "base/wf-output.h"
#include "base/wf-parse.h"
#include "trace/wf-launcher.h"
#include "trace/wf-recording.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define PEERS_US (3 * (gint64)G_USEC_PER_SEC)
#define POLL_US 50000

#define PLACEHOLDER "%r"
#define NO_LAUNCHER                                                                                \
  "no launcher has given this process a rank. Put warpfit after mpirun or srun, as in: mpirun -n " \
  "8 warpfit %s -- ./app. Under another launcher, set " WF_RANK_VARIABLE

static gboolean
has_placeholder (const char *path)
{
  return path != NULL && strstr (path, PLACEHOLDER) != NULL;
}

static void
fill_in_rank (char **path, int rank)
{
  g_autofree char *number = g_strdup_printf ("%d", rank);
  GString *text;

  if (!has_placeholder (*path))
    return;
  text = g_string_new (*path);
  g_string_replace (text, PLACEHOLDER, number, 0);
  g_free (*path);
  *path = g_string_free (text, FALSE);
}

/* trace.json becomes trace.rank%r.json, which is less likely than trace-1.json to be a file that
 * the user has already. */
static void
add_placeholder (char **path)
{
  g_autofree char *given = *path;
  const char *slash = strrchr (given, '/'), *name = slash != NULL ? slash + 1 : given;
  const char *dot = strrchr (name, '.');
  const char *end = dot != NULL && dot != name ? dot : name + strlen (name);

  *path = g_strdup_printf ("%.*s.rank%s%s", (int)(end - given), given, PLACEHOLDER, end);
}

static gboolean
parse_chosen (const char *text, WfRank own, gint64 *out_chosen, GError **error)
{
  const gint64 last = own.count > 0 ? own.count - 1 : G_MAXINT;

  if (text == NULL || wf_parse_whole (text, WF_UNIT_NONE, 0, last, out_chosen, error))
    return TRUE;
  g_prefix_error (error, "--rank: ");
  return FALSE;
}

/* Every rank refuses alike, so that none is left to wait for the others. */
static gboolean
check_for_job (const WfCli *cli, const WfTuneOptions *tuning, GError **error)
{
  if (cli->host.name != NULL)
    return wf_refuse (error, "--host would take this rank out of its job. Start the job there");
  if (tuning != NULL && (tuning->build_command != NULL || tuning->may_rerun))
    return wf_refuse (error,
                      "%s runs the program again, which one rank of a job cannot do. On one node, "
                      "put the launcher after “--”, as in: warpfit tune %s -- mpirun -n 4 ./app",
                      tuning->build_command != NULL ? "--build" : "--rerun",
                      tuning->build_command != NULL ? "--build make" : "--rerun");
  return TRUE;
}

gboolean
wf_cli_find_place (WfCli *cli, const char *chosen_text, WfTuneOptions *tuning, GError **error)
{
  WfPlace *self = &cli->place;
  const WfRank rank = wf_launcher_find_rank ();
  gint64 chosen = tuning != NULL ? 0 : WF_UNKNOWN;

  *self = (WfPlace){ WF_PART_ALONE, WF_NO_RANK };
  if (rank.index == WF_UNKNOWN && chosen_text != NULL)
    return wf_refuse (error, "--rank is given, but " NO_LAUNCHER,
                      tuning != NULL ? "tune --rank 3" : "trace --rank 3");
  if (rank.index == WF_UNKNOWN
      && (has_placeholder (cli->output_path)
          || (tuning != NULL && has_placeholder (tuning->keep_folder))))
    return wf_refuse (error, "%s stands for the rank, but " NO_LAUNCHER, PLACEHOLDER,
                      tuning != NULL ? "tune -o 'tuned-%r.json'" : "trace -o 'trace-%r.json'");
  if (!parse_chosen (chosen_text, rank, &chosen, error))
    return FALSE;

  if (wf_rank_has_peers (rank))
    {
      *self = (WfPlace){ chosen == WF_UNKNOWN   ? WF_PART_EVERY_RANK
                         : chosen == rank.index ? WF_PART_CHOSEN
                                                : WF_PART_BYSTANDER,
                         rank };
      wf_cli_speak_as_rank (rank.index);
      if (!check_for_job (cli, tuning, error))
        return FALSE;
    }
  if (self->part == WF_PART_EVERY_RANK && cli->output_path != NULL
      && wf_output_is_file (cli->output_path) && !has_placeholder (cli->output_path))
    add_placeholder (&cli->output_path);
  fill_in_rank (&cli->output_path, rank.index);
  self->saves_unfinished
      = tuning == NULL && self->part != WF_PART_ALONE && wf_output_is_file (cli->output_path);
  if (tuning != NULL)
    fill_in_rank (&tuning->keep_folder, rank.index);
  return TRUE;
}

void
wf_cli_run_plainly (const WfTraceRequest *request, GError **error)
{
  g_autofree char *directory = wf_trace_request_dup_directory (request);

  if (!wf_trace_request_check (request, error))
    return;
  for (int number = 1; number < SIGRTMIN; number++)
    if (wf_cli_was_ignoring (number))
      signal (number, SIG_IGN);
  if (directory == NULL || (chdir (directory) == 0 && g_setenv ("PWD", directory, TRUE)))
    execvp (request->command[0], (char *const *)request->command);
  wf_refuse (error, "cannot run %s: %s", request->command[0], g_strerror (errno));
}

void
wf_cli_await_peers (const WfCli *cli)
{
  const gint64 end_us = g_get_monotonic_time () + PEERS_US;

  if (cli->place.part != WF_PART_EVERY_RANK)
    return;
  wf_cli_handle_signals ();
  while (g_get_monotonic_time () < end_us && wf_progress_check (wf_cli_get_progress (), NULL))
    g_usleep (POLL_US);
}
