/* The one runner of other programs, tried on the shell. */

#include "base/wf-error.h"
#include "base/wf-process.h"

#include <signal.h>

typedef struct
{
  const char *path, *script;
  WfProcess settings;
  int exit_status, signal;
  const char *results, *errors;
} Case;

static const char *const greeting[] = { "GREETING=a=b c", NULL };

static const Case cases[] = {
  { "/process/status", "echo one; exit 3", { 0 }, 3, 0, "one\n", "" },
  { "/process/signal", "kill -KILL $$", { 0 }, -1, SIGKILL, "", "" },
  { "/process/empty-input", "cat", { 0 }, 0, 0, "", "" },
  { "/process/environment",
    "echo \"$GREETING ${PATH:+kept}\"",
    { .environment = greeting },
    0,
    0,
    "a=b c kept\n",
    "" },
  { "/process/directory", "pwd -P", { .directory = "/" }, 0, 0, "/\n", "" },
  { "/process/merged", "echo a; echo b >&2", { .errors = WF_ERRORS_MERGED }, 0, 0, "a\nb\n", "" },
  { "/process/kept", "echo a; echo b >&2", { .errors = WF_ERRORS_KEPT }, 0, 0, "a\n", "b\n" },
  /* What it prints goes to the test's own output, where TAP takes it for a comment. */
  { "/process/own-output", "echo '# mine'", { .keeps_stdout = TRUE }, 0, 0, "", "" },
  { "/process/closed-early", "exec >&-; sleep 0.2; exit 4", { 0 }, 4, 0, "", "" },
  { "/process/left-behind", "sleep 5 2>/dev/null & echo done", { 0 }, 0, 0, "done\n", "" },
  { "/process/silent", "echo a; exec sleep 600", { .silence_s = 1 }, -1, SIGKILL, "a\n", "" },
};

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  const char *const argv[] = { "sh", "-c", c->script, NULL };
  g_auto (WfProcessOutcome) outcome = { 0 };
  WfProcess process = c->settings;

  process.argv = argv;
  g_assert_true (wf_process_run (&process, NULL, &outcome, NULL));
  g_assert_cmpint (outcome.exit_status, ==, c->exit_status);
  g_assert_cmpint (outcome.signal, ==, c->signal);
  g_assert_cmpint (outcome.fell_silent, ==, process.silence_s > 0);
  g_assert_cmpstr (outcome.results->str, ==, c->results);
  g_assert_cmpstr (outcome.errors->str, ==, c->errors);
}

static void
test_large_input (void)
{
  const gsize length = 5 << 20;
  g_autoptr (GBytes) input = g_bytes_new_take (g_strnfill (length, 'x'), length);
  WfProcess process = { (const char *const[]){ "cat", NULL }, .input = input };
  g_auto (WfProcessOutcome) outcome = { 0 };

  g_assert_true (wf_process_run (&process, NULL, &outcome, NULL));
  g_assert_cmpmem (outcome.results->str, outcome.results->len, g_bytes_get_data (input, NULL),
                   length);
}

static void
test_missing (void)
{
  WfProcess process = { (const char *const[]){ "no-such-program", NULL } };
  g_auto (WfProcessOutcome) outcome = { 0 };
  g_autoptr (GError) error = NULL;

  g_assert_false (wf_process_run (&process, NULL, &outcome, &error));
  g_assert_error (error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT);
}

typedef struct
{
  WfProcess process;
  WfProgress progress;
  char lines[64];
} Listener;

static gboolean
on_line (WfProcess *process, const char *line, GError **error)
{
  Listener *self = (Listener *)process;

  g_strlcat (self->lines, line, sizeof self->lines);
  g_strlcat (self->lines, "|", sizeof self->lines);
  if (g_str_equal (line, "cancel"))
    wf_progress_cancel (&self->progress);
  return !g_str_equal (line, "bad") || wf_refuse (error, "a bad line");
}

typedef struct
{
  const char *path, *script, *lines;
  int error_code;
} Stop;

static const Stop stops[] = {
  { "/process/stop/last-words",
    "trap 'echo bye; exit' TERM; echo cancel; while :; do sleep 0.1; done", "cancel|bye|",
    WF_ERROR_CANCELLED },
  { "/process/stop/stubborn", "trap '' TERM; echo cancel; exec sleep 600", "cancel|",
    WF_ERROR_CANCELLED },
  { "/process/stop/bad-line", "printf 'o'; sleep 0.1; printf 'k\\nbad\\nmore\\n'; exec sleep 600",
    "ok|bad|", WF_ERROR_INPUT },
};

static void
test_stop (gconstpointer data)
{
  const Stop *c = data;
  const char *const argv[] = { "sh", "-c", c->script, NULL };
  Listener listener = { { argv, .on_line = on_line, .grace_s = 2 } };
  g_auto (WfProcessOutcome) outcome = { 0 };
  g_autoptr (GError) error = NULL;

  g_assert_false (wf_process_run (&listener.process, &listener.progress, &outcome, &error));
  g_assert_error (error, WF_ERROR, c->error_code);
  g_assert_cmpstr (listener.lines, ==, c->lines);
  g_assert_true (outcome.exit_status >= 0 || outcome.signal != 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  for (gsize i = 0; i < G_N_ELEMENTS (stops); i++)
    g_test_add_data_func (stops[i].path, &stops[i], test_stop);
  g_test_add_func ("/process/large-input", test_large_input);
  g_test_add_func ("/process/missing", test_missing);
  return g_test_run ();
}
