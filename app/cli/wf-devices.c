/* `warpfit list devices`. */

#include "wf-cli.h"

#include "probe/wf-gpu.h"
#include "wf-remote.h"

gboolean
wf_cli_append_devices (GString *out, WfFormat format, const char *host, const char *remote_program,
                       GError **error)
{
  const WfRemote remote = { host, remote_program };
  g_autoptr (GArray) devices = NULL;

  if (!wf_remote_check (&remote, error))
    return FALSE;
  devices = host != NULL ? wf_remote_list (&remote, error) : wf_gpu_list (error);
  if (devices != NULL)
    wf_devices_append (devices, out, format);
  return devices != NULL;
}
