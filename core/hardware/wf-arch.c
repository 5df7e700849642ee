#include "hardware/wf-arch.h"

#include <string.h>

static const char *
skip_prefix (const char *text)
{
  static const char *const prefixes[] = { "compute", "sm", "cc" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_ascii_strncasecmp (text, prefixes[i], strlen (prefixes[i])) == 0)
      {
        text += strlen (prefixes[i]);
        return text + strspn (text, "_- ");
      }
  return text;
}

gboolean
wf_code_parse (const char *text, WfCode *out_code)
{
  const char *p = skip_prefix (text);
  int cc = 0, digits = 0;
  char suffix;

  for (; g_ascii_isdigit (*p) && digits < 3; p++, digits++)
    cc = cc * 10 + (*p - '0');
  /* A spreadsheet in a decimal-comma locale saves 8.6 as 8,6. */
  if (digits > 0 && digits < 3 && (*p == '.' || *p == ',') && g_ascii_isdigit (p[1]))
    {
      cc = cc * 10 + (p[1] - '0');
      p += 2 + strspn (p + 2, "0");
    }

  suffix = g_ascii_tolower (*p);
  if (cc < 10 || (suffix != '\0' && ((suffix != 'a' && suffix != 'f') || p[1] != '\0')))
    return FALSE;

  *out_code = (WfCode){ cc, suffix };
  return TRUE;
}

WfWord
wf_code_format (WfCode code)
{
  WfWord word;

  g_snprintf (word.text, sizeof word.text, "sm_%d%.1s", code.cc, &code.suffix);
  return word;
}

WfCode
wf_code_of_version (gint64 major, gint64 minor)
{
  const gboolean is_valid = major > 0 && major < 100 && minor >= 0 && minor < 10;

  return (WfCode){ is_valid ? (int)(major * 10 + minor) : 0 };
}

WfFit
wf_code_fit (WfCode code, const WfArch *built_for, const WfArch *device)
{
  if (code.cc == device->cc)
    return WF_FIT_RUNS;
  if (code.cc > device->cc)
    return WF_FIT_TOO_NEW;
  if (code.suffix != 'a' && built_for != NULL && built_for->cubin_group != 0
      && built_for->cubin_group == device->cubin_group)
    return WF_FIT_RUNS;
  return code.suffix == '\0' ? WF_FIT_NEEDS_PTX : WF_FIT_EXCLUSIVE;
}
