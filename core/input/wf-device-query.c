#include "input/wf-device-query.h"

#include "base/wf-bytes.h"
#include "base/wf-limits.h"
#include "input/profile/wf-lines.h"

#include <stdlib.h>

#define MAX_DEVICES 64
#define MARK "Capability Major/Minor"

/* The sample has printed the SM count in each of these ways. */
#define LINE_PATTERN                                                                               \
  "Device \\d+: '(?<name>[^']+)'|" MARK " version number: *(?<cc>\\d{1,2}\\.\\d)\\b"               \
  "|\\( *(?<sms>\\d{1,4})\\) Multiprocessors|(?<sms>\\d{1,4}) \\(MP\\)|Number of "                 \
  "multiprocessors: *(?<sms>\\d{1,4})"

typedef struct
{
  const char *name;
  WfCode code;
  int sm_count, line;
} Device;

static void
read_line (GArray *devices, const WfReader *reader, const GMatchInfo *match, int line)
{
  g_autofree char *name = wf_match_dup_group (match, "name");
  g_autofree char *cc = wf_match_dup_group (match, "cc");
  g_autofree char *sms = wf_match_dup_group (match, "sms");
  g_autofree char *shown = name != NULL ? wf_text_dup_line (name, WF_SHOWN_NAME_CHARS) : NULL;
  Device *device;

  if (shown != NULL || devices->len == 0)
    g_array_append_vals (
        devices,
        &(Device){ wf_launch_list_intern (reader->list, shown), .sm_count = WF_UNKNOWN, line }, 1);
  device = &g_array_index (devices, Device, devices->len - 1);
  if (cc != NULL)
    wf_code_parse (cc, &device->code);
  if (sms != NULL && atoi (sms) > 0)
    device->sm_count = atoi (sms);
}

static char *
dup_description (const Device *device)
{
  return g_strdup_printf ("%s (%s%s%s)", device->name != NULL ? device->name : "a GPU",
                          wf_code_format (device->code).text, device->sm_count > 0 ? ", " : "",
                          device->sm_count > 0 ? WF_PLURAL (device->sm_count, "SM") : "");
}

/* What the output states wins over what the name suggests. */
static void
use (WfReader *reader, const Device *device)
{
  const WfArch *arch = wf_catalog_lookup (reader->options->catalog, device->code.cc);
  const WfArch *chosen = wf_launch_list_get_device (reader->list).arch;
  g_autofree char *description = dup_description (device);
  WfTarget target = WF_NO_TARGET;

  if (reader->options->target != NULL && !reader->options->is_target_remembered)
    chosen = reader->options->target;
  if (arch == NULL)
    wf_reader_advise (reader, WF_WARNING_GAP, device->line, WF_REMEDY_ADD_ARCH,
                      "%s is not used, as its architecture is not in the table", description);
  else if (chosen != NULL && chosen != arch)
    wf_reader_warn (reader, device->line, "%s is not used, as the results are for %s", description,
                    chosen->name);
  else if (wf_launch_list_get_device (reader->list).arch != NULL)
    {
      if (device->sm_count != wf_launch_list_get_device (reader->list).sm_count)
        wf_reader_warn (reader, device->line,
                        "%s is not used, as the results are for the first GPU", description);
    }
  else
    {
      if (device->name == NULL
          || !wf_catalog_find_gpu (reader->options->catalog, device->name, &target, NULL)
          || target.arch != arch)
        target = (WfTarget){ arch, NULL, WF_UNKNOWN };
      target.sm_count = device->sm_count > 0 ? device->sm_count : target.sm_count;
      wf_launch_list_set_device (reader->list, target);
      reader->device = wf_launch_list_intern (reader->list, description);
    }
}

gboolean
wf_device_query_read (WfReader *reader, const char *text, gsize length)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, FALSE, sizeof (Device));
  g_autoptr (GRegex) regex = NULL;
  g_auto (WfLines) lines = { 0 };
  gboolean is_found = FALSE;

  if (!wf_bytes_contain (text, length, MARK))
    return FALSE;
  regex = g_regex_new (LINE_PATTERN, G_REGEX_RAW | G_REGEX_DUPNAMES, 0, NULL);
  wf_lines_init (&lines, text, length);
  for (const char *line; devices->len < MAX_DEVICES && (line = wf_lines_next (&lines)) != NULL;)
    {
      g_autoptr (GMatchInfo) match = NULL;

      for (g_regex_match (regex, line, 0, &match); g_match_info_matches (match);
           g_match_info_next (match, NULL))
        read_line (devices, reader, match, lines.number);
    }
  WF_FOREACH (const Device, device, devices)
    if (device->code.cc != 0)
      {
        use (reader, device);
        is_found = TRUE;
      }
  return is_found;
}
