/* Results, messages and progress. */

#include "wf-cli.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define BAR_COLUMNS 30
#define REDRAW_US 50000
#define TIDY_S 2
#define ERASE_LINE "\r\033[K"

const WfRemedies wf_cli_remedies = { {
    [WF_REMEDY_CHOOSE_TARGET] = "Give --arch or --gpu.",
    [WF_REMEDY_ADD_ARCH] = "--arch-file adds an architecture.",
    [WF_REMEDY_COPY_ARCH_TABLE] = "“warpfit list archs --format csv” prints a table to start from.",
    [WF_REMEDY_NAME_ENCODING]
    = "For text that is not UTF-8, name its encoding, as in --encoding UTF-16.",
    [WF_REMEDY_SAVE_ARCH] = "Save it as a file for --arch-file:",
    [WF_REMEDY_STATE_THREADS] = "State one with --threads.",
    [WF_REMEDY_GIVE_SIZES]
    = ("State sizes with --threads or in the table that --format launches writes, or vouch for a "
       "kernel with --any-size NAME."),
    [WF_REMEDY_VOUCH] = "--any-size NAME vouches for it.",
    [WF_REMEDY_GIVE_LAUNCHES]
    = ("Give --threads and --dynamic-smem for all, or fill in the table that --format launches "
       "writes and add it as an input. --any-size NAME checks a kernel at its recommended size."),
    [WF_REMEDY_COMPILE_CAPS] = ("“warpfit bounds FILE --kernel NAME” compiles each cap, and for a "
                                "project --format patch compiles the next one."),
    [WF_REMEDY_READ_CODE] = "--read-code reads it all, and --kernel NAME that of one.",
    [WF_REMEDY_CHOOSE_KERNEL] = "--kernel NAME shows all of it for one.",
    [WF_REMEDY_CHOOSE_DEVICE] = "--device picks another GPU.",
    [WF_REMEDY_CHOOSE_HOST] = "--host uses a GPU server, through ssh.",
    [WF_REMEDY_LOCATE_PROGRAM] = "--remote-program gives its path on the host.",
    [WF_REMEDY_LOCATE_CUPTI] = "--cupti gives the path of a libcupti, or of its folder.",
    [WF_REMEDY_NAME_OR_RERUN]
    = "--kernel NAME captures that kernel first, and --rerun allows a second run.",
    [WF_REMEDY_RERUN] = "--rerun allows a second run of the program, to capture it.",
    [WF_REMEDY_TOLERATE] = "Give it with --tolerance.",
    [WF_REMEDY_LEAVE_MPS]
    = ("Capture with --keep DIR, and run “warpfit tune DIR” on a GPU without MPS. If this GPU is "
       "yours, an empty folder as CUDA_MPS_PIPE_DIRECTORY runs outside MPS."),
    [WF_REMEDY_TRUST] = "If you trust the project, --trust allows that.",
    [WF_REMEDY_TRACE] = "“warpfit trace -- PROGRAM” shows which launch it is, with its figures.",
} };

static WfProgress progress;
static volatile sig_atomic_t bar_is_shown;
static sigset_t ignored_at_start;
static WfWord speaker;

static void
hide_bar (void)
{
  if (bar_is_shown)
    fputs (ERASE_LINE, stderr);
  bar_is_shown = FALSE;
}

gboolean
wf_cli_protect (const WfCli *self, const char *const *inputs, GError **error)
{
  return wf_overwrite_check (self->output_path, self->product, self->format, inputs, error);
}

static const char *
get_destination (const WfCli *self)
{
  return self->output_path != NULL ? self->output_path : "-";
}

WfOutput *
wf_cli_open_output (const WfCli *self)
{
  hide_bar ();
  return wf_output_new (get_destination (self), &progress);
}

gboolean
wf_cli_write (const WfCli *self, const GString *text, GError **error)
{
  /* After Ctrl+C, a run still writes what it has measured. */
  WfProgress *watcher = wf_progress_check (&progress, NULL) ? &progress : NULL;

  hide_bar ();
  return wf_output_save (get_destination (self), text->str, text->len, watcher, error);
}

/* This avoids stdio, where Ctrl+C would fail a write that waits for a slow reader, and leave half a
 * line. */
gboolean
wf_cli_print (const char *bytes, gsize length)
{
  for (gsize done = 0; done < length;)
    {
      const gssize written = write (STDOUT_FILENO, bytes + done, length - done);

      /* ssh makes the terminal that it shares with us non-blocking. */
      if (written < 0 && errno == EAGAIN)
        poll (&(struct pollfd){ STDOUT_FILENO, POLLOUT }, 1, -1);
      else if (written < 0 && errno != EINTR)
        return FALSE;
      done += MAX (written, 0);
    }
  return TRUE;
}

void
wf_cli_say (const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);

  /* Messages quote the input, which must not be able to drive the terminal. */
  for (char *p = text; *p != '\0'; p++)
    if (g_ascii_iscntrl (*p) && *p != '\n' && *p != '\t')
      *p = ' ';
  hide_bar ();
  fprintf (stderr, "warpfit: %s%s\n", speaker.text, text);
}

void
wf_cli_speak_as_rank (int rank)
{
  g_snprintf (speaker.text, sizeof speaker.text, "rank %d: ", rank);
}

void
wf_cli_say_error (const GError *error)
{
  g_autofree char *text = wf_error_dup_text (error, &wf_cli_remedies, "hint: ");

  wf_cli_say ("%s", text);
}

static gboolean
print_output (WfJobClient *client, const char *bytes, gsize length)
{
  return wf_cli_print (bytes, length);
}

static void
say_notice (WfJobClient *client, const char *text)
{
  wf_cli_say ("%s", text);
}

WfJobClient
wf_cli_make_client (const WfCli *self)
{
  return (WfJobClient){ self->host, &progress, print_output, say_notice };
}

void
wf_cli_say_missing_sizes (const WfCli *self, const WfReport *report)
{
  g_autofree char *text = NULL;

  /* CSV or JSON on stdout gets no note, because the program that reads it has the column
   * size_basis. */
  if (self->format == WF_FORMAT_HEADER
      || (self->output_path != NULL && wf_format_exports_sizes (self->format)))
    text = wf_report_dup_missing_sizes (report);
  if (text != NULL)
    wf_cli_say ("note: %s", text);
}

static void
draw_bar (WfProgress *self, const char *step, gsize done, gsize total)
{
  static gint64 drawn_us;
  const gint64 now_us = g_get_monotonic_time ();
  g_autofree char *label = NULL;

  if (done >= total)
    {
      hide_bar ();
      return;
    }
  if (bar_is_shown && now_us - drawn_us < REDRAW_US)
    return;

  label = wf_text_dup_line (step, 30);
  fprintf (stderr, ERASE_LINE "%s ", label);
  for (gsize i = 0; i < BAR_COLUMNS; i++)
    fputs (i < done * BAR_COLUMNS / total ? "█" : "░", stderr);
  fprintf (stderr, " %zu/%zu", done, total);
  bar_is_shown = TRUE;
  drawn_us = now_us;
}

/* One Ctrl+C often arrives twice, as under `timeout`. So a repeated signal forces the exit only if
 * it comes more than TIDY_S seconds after the first, when the cleanup must be stuck. */
static void
on_signal (int number)
{
  static time_t first_s = -1;
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  if (first_s < 0)
    first_s = now.tv_sec;
  if (!wf_progress_cancel (&progress) && now.tv_sec - first_s <= TIDY_S)
    return;
  if (bar_is_shown)
    (void)!write (STDERR_FILENO, ERASE_LINE, strlen (ERASE_LINE));
  _exit (WF_EXIT_INTERRUPTED);
}

void
wf_cli_handle_signals (void)
{
  struct sigaction action = { .sa_handler = on_signal }, before;

  for (int number = 1; number < SIGRTMIN; number++)
    if (sigaction (number, NULL, &before) == 0 && before.sa_handler == SIG_IGN)
      sigaddset (&ignored_at_start, number);
  sigfillset (&action.sa_mask);
  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);

  /* nohup ignores SIGHUP, and a shell ignores SIGQUIT in a background job. They must stay so. */
  if (!wf_cli_was_ignoring (SIGHUP))
    sigaction (SIGHUP, &action, NULL);
  if (!wf_cli_was_ignoring (SIGQUIT))
    sigaction (SIGQUIT, &action, NULL);
  progress.report = isatty (STDERR_FILENO) ? draw_bar : NULL;
}

gboolean
wf_cli_was_ignoring (int number)
{
  return sigismember (&ignored_at_start, number) == 1;
}

WfProgress *
wf_cli_get_progress (void)
{
  return &progress;
}
