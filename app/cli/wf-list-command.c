#include "wf-cli.h"

#include "output/wf-views.h"

static char *host, *remote_program;

static WfExit
run (WfCli *cli, GError **error)
{
  const char *what = g_strv_length (cli->paths) == 1 ? cli->paths[0] : "";
  g_autoptr (GString) out = g_string_new (NULL);

  if (g_str_equal (what, "archs"))
    wf_export_archs (out, cli->catalog, cli->format);
  else if (g_str_equal (what, "gpus"))
    wf_export_gpus (out, cli->catalog, cli->format);
  else if (!g_str_equal (what, "devices"))
    return wf_cli_refuse (error, "list takes one of archs, gpus and devices");
  else if (!wf_cli_append_devices (out, cli->format, host, remote_program, error))
    return WF_EXIT_UNAVAILABLE;
  return wf_cli_write (cli, out, error) ? WF_EXIT_DONE : WF_EXIT_BAD_INPUT;
}

static const GOptionEntry options[] = {
  { "host", 0, 0, G_OPTION_ARG_FILENAME, &host, "List the devices of an ssh host", "HOST" },
  { "remote-program", 0, 0, G_OPTION_ARG_FILENAME, &remote_program, "Where warpfit is on that host",
    "PATH" },
  G_OPTION_ENTRY_NULL,
};

const WfCommand wf_list_command = {
  .name = "list",
  .arguments = "archs|gpus|devices",
  .summary = "List the known architectures or GPUs, or the devices at hand",
  .examples = "  warpfit list gpus\n"
              "  warpfit list archs -o my-archs.csv\n"
              "  warpfit list devices --host gpu-server\n",
  .formats = WF_TEXT_FORMATS,
  .options = options,
  .run = run,
};
