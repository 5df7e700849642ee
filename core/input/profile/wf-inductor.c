/* A compiled module that is run with -kc prints a heading for each kernel, and a line for each of
 * its configurations. With -k it prints one line, without the configuration. The autotuner's debug
 * log has the same figures in another order. */

#include "input/profile/wf-inductor.h"

#include "base/wf-bytes.h"
#include "input/profile/wf-lines.h"

#include <string.h>

#define NUMBER "\\d{1,9}"
#define HEADING_PATTERN                                                                            \
  "\\b(?:FOR|PER|POI|RED|SPL|TEM|UNK) (?<name>c[a-z0-9]{9})\\b|Benchmark all input configs for "   \
  "(?<name>\\w{1,200})"
#define FIGURES_PATTERN                                                                            \
  "(?:(?<ms>[\\d.]{1,12})ms .{0,60}? )?(?<![\\d.])(?<registers>" NUMBER                            \
  ") regs +(?<spills>" NUMBER ") spills +(?<shared>" NUMBER                                        \
  ") shared mem(?: +@ (?<config>.{1,500}))?"                                                       \
  "|(?<config>(?:\\b\\w{1,40}: \\w{1,40}, ){0,30}\\w{1,40}: \\w{1,40}): (?<ms>[\\d.]{1,12}), "     \
  "nreg (?<registers>" NUMBER "), nspill (?<spills>" NUMBER "), #shared-mem (?<shared>" NUMBER ")"

static gboolean
has_figures (const char *text, gsize length)
{
  return wf_bytes_contain (text, length, " spills ")
         || wf_bytes_contain (text, length, ", nspill ");
}

static gint64
get_count (const GMatchInfo *match, const char *group)
{
  g_autofree char *text = g_match_info_fetch_named (match, group);

  return g_ascii_strtoll (text, NULL, 10);
}

/* Each configuration is compiled apart, so it is named as an instance of a template is:
 * "c7abcd2efg<XBLOCK=1, num_warps=8>". */
static void
read_config (WfLaunch *launch, GString *name, const char *config)
{
  g_auto (GStrv) settings = g_strsplit (config, ", ", -1);
  const gsize bare_length = name->len;

  for (gsize i = 0; settings[i] != NULL; i++)
    {
      const char *value = strstr (settings[i], ": ");
      const int number = value != NULL ? (int)CLAMP (g_ascii_strtoll (value + 2, NULL, 10), 0,
                                                     G_MAXINT / WF_WARP_SIZE)
                                       : 0;

      if (number == 0)
        continue;
      if (g_str_has_prefix (settings[i], "num_warps:"))
        launch->config.threads = launch->build.required_threads = (gint64)number * WF_WARP_SIZE;
      else if (g_str_has_prefix (settings[i], "num_ctas:") && number > 1)
        launch->config.cluster = launch->build.required_cluster = number;
      else if (g_str_has_prefix (settings[i], "num_") && number == 1)
        continue;
      g_string_append_printf (name, "%s%.*s=%d", name->len == bare_length ? "<" : ", ",
                              (int)(value - settings[i]), settings[i], number);
    }
  if (name->len > bare_length)
    g_string_append_c (name, '>');
}

static void
add_kernel (WfReader *reader, const char *kernel, const GMatchInfo *match, int line)
{
  g_autofree char *config = wf_match_dup_group (match, "config");
  g_autofree char *ms = wf_match_dup_group (match, "ms");
  g_autoptr (GString) name = g_string_new (kernel != NULL ? kernel : "triton_kernel");
  WfLaunch launch = wf_reader_start_launch (reader, line);

  read_config (&launch, name, config != NULL ? config : "");
  launch.build.name = name->str;
  launch.build.facts = WF_FACT_TRITON;
  launch.build.registers = get_count (match, "registers");
  /* Triton's "spills" are the words of a thread's local memory, whatever is kept there. */
  launch.build.stack = MIN (4 * get_count (match, "spills"), G_MAXINT);
  launch.config.dynamic_smem = get_count (match, "shared");
  if (ms != NULL)
    {
      launch.timing.launches = 1;
      launch.timing.time_ns = (gint64)(g_ascii_strtod (ms, NULL) * 1e6 + 0.5);
    }
  wf_reader_add (reader, &launch, WF_ORIGIN_ROW);
}

gboolean
wf_inductor_read (WfReader *reader, const char *text, gsize length, GError **error)
{
  g_autoptr (GRegex) heading = NULL;
  g_autoptr (GRegex) figures = NULL;
  g_autofree char *kernel = NULL;
  g_auto (WfLines) lines = { 0 };
  int line_without_size = 0;

  if (!has_figures (text, length))
    return TRUE;
  heading
      = g_regex_new (HEADING_PATTERN, G_REGEX_RAW | G_REGEX_DUPNAMES | G_REGEX_OPTIMIZE, 0, NULL);
  figures
      = g_regex_new (FIGURES_PATTERN, G_REGEX_RAW | G_REGEX_DUPNAMES | G_REGEX_OPTIMIZE, 0, NULL);
  wf_lines_init (&lines, text, length);
  for (const char *line; (line = wf_lines_next (&lines)) != NULL;)
    {
      g_autoptr (GMatchInfo) named = NULL;
      g_autoptr (GMatchInfo) match = NULL;

      if (g_regex_match (heading, line, 0, &named))
        {
          g_free (kernel);
          kernel = g_match_info_fetch_named (named, "name");
        }
      if (!has_figures (line, strlen (line)) || !g_regex_match (figures, line, 0, &match))
        continue;
      add_kernel (reader, kernel, match, lines.number);
      if (line_without_size == 0 && strstr (line, "num_warps: ") == NULL)
        line_without_size = lines.number;
      if (!wf_reader_check (reader, error))
        return FALSE;
    }
  if (line_without_size > 0)
    wf_reader_warn (
        reader, line_without_size,
        "this line has no num_warps, so its block size is not known; run the module with -kc");
  return TRUE;
}
