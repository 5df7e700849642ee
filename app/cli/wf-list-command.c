#include "probe/wf-gpu.h"
#include "wf-cli.h"

static gboolean
append_devices (GString *out, const WfCli *cli, GError **error)
{
  WfJobClient client = wf_cli_make_client (cli);
  g_autoptr (GArray) devices
      = cli->host.name != NULL ? wf_devices_request (&client, error) : wf_gpu_list (error);

  if (devices != NULL)
    wf_export_devices (out, devices, cli->format);
  return devices != NULL;
}

static WfExit
run (WfCli *cli, GError **error)
{
  const char *what = g_strv_length (cli->paths) == 1 ? cli->paths[0] : "";
  g_autoptr (GString) out = g_string_new (NULL);

  cli->product = g_str_equal (what, "archs") ? WF_EXPORT_ARCHS : WF_EXPORT_OTHER;
  if (!wf_cli_protect (cli, (const char *const *)cli->arch_files, error))
    return WF_EXIT_BAD_INPUT;
  if (g_str_equal (what, "archs"))
    wf_export_archs (out, cli->catalog, cli->format);
  else if (g_str_equal (what, "gpus"))
    wf_export_gpus (out, cli->catalog, cli->format);
  else if (!g_str_equal (what, "devices"))
    return wf_cli_refuse (error, "list takes one of archs, gpus and devices");
  else if (!append_devices (out, cli, error))
    return WF_EXIT_UNAVAILABLE;
  return wf_cli_write (cli, out, error) ? WF_EXIT_DONE : WF_EXIT_BAD_INPUT;
}

const WfCommand wf_list_command = {
  .name = "list",
  .arguments = "archs|gpus|devices",
  .summary = "List the known architectures or GPUs, or the devices at hand",
  .examples = "  warpfit list gpus\n"
              "  warpfit list archs -o my-archs.csv\n"
              "  warpfit list devices --host gpu-server\n",
  .formats = WF_TEXT_FORMATS,
  .product = WF_EXPORT_ARCHS,
  .groups = WF_GROUP_HOST,
  .run = run,
};
