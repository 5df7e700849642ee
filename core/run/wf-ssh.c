#include "run/wf-ssh.h"

#include "base/wf-error.h"
#include "run/wf-device.h"

#include <string.h>

#define DEFAULT_PROGRAM "warpfit"
#define MAX_SHOWN_CHARS 80

/* A host reaches a shell through the %h and %r of a ProxyCommand, so only plain ones pass. */
static gboolean
check_host (const char *host, GError **error)
{
  static const char allowed[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+@:%/[]";
  g_autofree char *shown = wf_text_dup_line (host, MAX_SHOWN_CHARS);

  if (*host == '\0' || *host == '-' || host[strspn (host, allowed)] != '\0'
      || strstr (host, "@-") != NULL || strstr (host, "/-") != NULL)
    return wf_refuse (error,
                      "host is “%s”: expected a name such as gpu1, me@gpu1 or ssh://me@gpu1:2222. "
                      "Options belong in ~/.ssh/config",
                      shown);
  return TRUE;
}

/* Shells disagree on what these mean between single quotes. */
static gboolean
check_program (const char *program, GError **error)
{
  g_autofree char *shown = wf_text_dup_line (program, MAX_SHOWN_CHARS);
  gboolean plain = *program != '\0' && *program != '-';

  for (const char *p = program; *p != '\0'; p++)
    plain = plain && !g_ascii_iscntrl (*p) && *p != '\\' && *p != '!';
  return plain
         || wf_refuse (error, "remote-program is “%s”: expected the path of a program", shown);
}

GStrv
wf_ssh_dup_argv (const char *host, const char *program, WfSshTask task, GError **error)
{
  const char *path = program != NULL ? program : DEFAULT_PROGRAM;
  const char *home = g_str_has_prefix (path, "~/") ? "~/" : "";
  g_autofree char *quoted = g_shell_quote (path + strlen (home));
  g_autofree char *command = g_strconcat (
      home, quoted, task == WF_SSH_VALIDATE ? " validate --serve" : " list devices --format json",
      NULL);
  /* No terminal, which would alter the bytes. Keep-alives turn a dead link into an error. */
  const char *argv[] = { "ssh", "-T", "-o", "ServerAliveInterval=15", "--", host, command, NULL };

  if (!check_host (host, error) || !check_program (path, error))
    return NULL;
  return g_strdupv ((GStrv)argv);
}

gboolean
wf_ssh_explain (const char *host, const char *program, int status, GError **error)
{
  g_autofree char *path = wf_text_dup_line (program != NULL ? program : DEFAULT_PROGRAM, 200);

  switch (status)
    {
    case 255:
      return wf_device_fail (error, "ssh could not reach %s, or lost it. Check that “ssh %s” works",
                             host, host);
    case 127:
      return wf_device_fail (error,
                             "%s has no program “%s”. Copy a standalone warpfit there, and give "
                             "its path in --remote-program",
                             host, path);
    case 126:
      return wf_device_fail (
          error,
          "%s cannot execute “%s”. Check its permissions, and that it was built for that machine",
          host, path);
    case 3:
      return wf_device_fail (error, "%s has no usable GPU", host);
    case 2:
      return wf_device_fail (
          error, "“%s” on %s refused the request. Is it this version of warpfit (" WF_VERSION ")?",
          path, host);
    case -1:
      return wf_device_fail (error, "ssh to %s was killed", host);
    default:
      return wf_device_fail (error,
                             "“%s” on %s ended with status %d before its answer was complete", path,
                             host, status);
    }
}
