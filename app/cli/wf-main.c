#include "wf-cli-serve.h"

#include <stdio.h>

static const WfCommand *const commands[] = {
  &wf_calc_command, &wf_report_command, &wf_trace_command,    &wf_tune_command,
  &wf_diff_command, &wf_bounds_command, &wf_validate_command, &wf_list_command,
};

static void
print_usage (FILE *stream)
{
  fputs ("Usage: warpfit COMMAND [OPTION]...\n\n"
         "Works out a CUDA kernel's occupancy, what limits it, and which block size to launch.\n"
         "On a GPU, it traces a program and times other launches of its kernels.\n\n"
         "Commands:\n",
         stream);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
  fputs ("\nExamples:\n"
         "  warpfit calc --arch sm_86 --threads 256 --registers 40\n"
         "  nvcc -arch=sm_90 -Xptxas -v -c kernels.cu 2>&1 | warpfit report\n"
         "  warpfit report build/libkernels.so --gpu \"rtx 4090\" -o block_sizes.h\n"
         "  warpfit trace -- ./app --size 4096\n"
         "  warpfit tune -- ./app --size 4096\n\n"
         "Exit status: 0 done, 1 a check or the traced program failed, 2 bad usage or input,\n"
         "3 no GPU or toolkit.\n"
         "“warpfit COMMAND --help” lists a command's options; warpfit-gui is the desktop app.\n",
         stream);
}

static const WfCommand *
find_command (const char *name, GError **error)
{
  g_autofree char *shown = wf_text_dup_line (name, 60);
  const WfCommand *nearest = commands[0];

  for (gsize i = 1; i < G_N_ELEMENTS (commands); i++)
    if (wf_text_distance (shown, commands[i]->name) < wf_text_distance (shown, nearest->name))
      nearest = commands[i];
  if (g_str_equal (name, nearest->name))
    return nearest;

  if (g_file_test (name, G_FILE_TEST_EXISTS))
    wf_refuse (error, "a command comes first: warpfit report %s", shown);
  else
    wf_refuse (error, "unknown command “%s”. Did you mean “%s”? See warpfit --help", shown,
               nearest->name);
  return NULL;
}

/* Older clients start their servers as `warpfit COMMAND --serve`. */
static gboolean
check_client (char *const *argv, GError **error)
{
  for (; *argv != NULL && !g_str_equal (*argv, "--"); argv++)
    if (g_str_equal (*argv, WF_JOB_FLAG) || g_str_has_prefix (*argv, WF_JOB_FLAG "="))
      return wf_refuse (error, "the server has warpfit " WF_VERSION ", and the client is older. "
                               "Both ends must be the same version: update the client");
  return TRUE;
}

static WfExit
run (char **argv, GError **error)
{
  const WfCommand *command = find_command (argv[0], error);
  static WfCli cli;

  if (command == NULL || !check_client (argv, error) || !wf_cli_parse (&cli, command, argv, error))
    return WF_EXIT_BAD_INPUT;
  return cli.wants_help ? WF_EXIT_DONE : command->run (&cli, error);
}

/* The locale is never set, so that numbers read and print the same everywhere. */
int
main (int argc, char **argv)
{
  static const char *const help_words[] = { "--help", "-h", "help", NULL };
  const gboolean serves
      = argc == 4 && g_str_equal (argv[1], "--version") && g_str_equal (argv[2], WF_JOB_FLAG);
  g_autoptr (GError) error = NULL;
  WfExit status;

  if (argc < 2 || g_strv_contains (help_words, argv[1]))
    {
      print_usage (argc < 2 ? stderr : stdout);
      return argc < 2 ? WF_EXIT_BAD_INPUT : WF_EXIT_DONE;
    }
  if (g_str_equal (argv[1], "--version") && !serves)
    return puts ("warpfit " WF_VERSION) < 0;

  wf_cli_handle_signals ();
  if (serves)
    return wf_cli_serve (argv[3]);
  status = run (argv + 1, &error);
  if (error == NULL)
    wf_progress_check (wf_cli_get_progress (), &error);
  if (error == NULL)
    return status;

  wf_cli_say_error (error);
  if (g_error_matches (error, WF_ERROR, WF_ERROR_CANCELLED))
    return WF_EXIT_INTERRUPTED;
  return g_error_matches (error, WF_ERROR, WF_ERROR_UNAVAILABLE) ? WF_EXIT_UNAVAILABLE
                                                                 : WF_EXIT_BAD_INPUT;
}
