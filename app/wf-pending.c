/* Weak stand-ins that let the program link until the real definitions exist. */

#include "wf-cli.h"

static WfExit
run (WfCli *cli, GError **error)
{
  return wf_cli_refuse (error, "not built yet");
}

__attribute__ ((weak)) const WfCommand wf_validate_command
    = { "validate", .summary = "", .run = run };
__attribute__ ((weak)) const WfCommand wf_bounds_command = { "bounds", .summary = "", .run = run };

__attribute__ ((weak)) gboolean
wf_cli_append_devices (GString *out, WfFormat format, const char *host, const char *remote_program,
                       GError **error)
{
  return wf_refuse (error, "not built yet");
}
