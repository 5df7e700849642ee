/* Results, messages and progress. */

#include "base/wf-file.h"
#include "wf-cli.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define BAR_COLUMNS 30
#define REDRAW_US 50000
#define ERASE_LINE "\r\033[K"

const WfRemedies wf_cli_remedies = { {
    [WF_REMEDY_CHOOSE_TARGET] = "Give --arch or --gpu.",
    [WF_REMEDY_ADD_ARCH] = "--arch-file adds an architecture.",
    [WF_REMEDY_COPY_ARCH_TABLE] = "“warpfit list archs --format csv” prints a table to start from.",
    [WF_REMEDY_NAME_ENCODING]
    = "For text that is not UTF-8, name its encoding, as in --encoding UTF-16.",
    [WF_REMEDY_SAVE_ARCH] = "Save it as a file for --arch-file:",
    [WF_REMEDY_STATE_THREADS] = "State one with --threads.",
    [WF_REMEDY_CHOOSE_KERNEL] = "--kernel NAME shows all of it for one.",
    [WF_REMEDY_CHOOSE_DEVICE] = "--device picks another GPU.",
    [WF_REMEDY_CHOOSE_HOST] = "--host uses a GPU server, through ssh.",
    [WF_REMEDY_LOCATE_PROGRAM] = "--remote-program gives its path on the host.",
} };

static gboolean bar_is_shown;

static void
hide_bar (void)
{
  if (bar_is_shown)
    fputs (ERASE_LINE, stderr);
  bar_is_shown = FALSE;
}

gboolean
wf_cli_write (const WfCli *self, const GString *text, GError **error)
{
  hide_bar ();
  if (self->output_path != NULL && !g_str_equal (self->output_path, "-"))
    return wf_file_save (self->output_path, text->str, text->len, error);

  /* A reader that has seen enough, such as head, is no fault. */
  if ((fwrite (text->str, 1, text->len, stdout) == text->len && fflush (stdout) == 0)
      || errno == EPIPE)
    return TRUE;
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write the output: %s", g_strerror (errno));
  return FALSE;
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
  fprintf (stderr, "warpfit: %s\n", text);
}

void
wf_cli_say_error (const GError *error)
{
  g_autofree char *text = wf_error_dup_text (error, &wf_cli_remedies, "hint: ");

  wf_cli_say ("%s", text);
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

static WfProgress progress;

static void
on_signal (int number)
{
  wf_progress_cancel (&progress);
}

WfProgress *
wf_cli_get_progress (void)
{
  /* A second Ctrl+C ends the program, should the first find it stuck. */
  const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESETHAND };

  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
  progress.report = isatty (STDERR_FILENO) ? draw_bar : NULL;
  return &progress;
}
