#include "toolchain/wf-ptx-text.h"

#include <string.h>

/* An entry's name, and all from there to its body: parameters, directives, pragmas and comments. */
#define ENTRY_PATTERN "\\.entry\\s+([\\w$%]+)((?://[^\\n]*|/\\*.*?\\*/|\"[^\"]*\"\\s*;|[^{;])*+)\\{"
#define BOUNDS_PATTERN "\\.(maxntid|minnctapersm|maxnctapersm|maxnreg)\\s+\\w+(\\s*,\\s*\\w+)*"

WfCode
wf_ptx_find_target (const char *ptx)
{
  g_autoptr (GRegex) directive
      = g_regex_new ("^\\s*\\.target\\s+(sm_\\w+)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *target = NULL;
  WfCode code = { 0 };

  if (g_regex_match (directive, ptx, 0, &match))
    {
      target = g_match_info_fetch (match, 1);
      wf_code_parse (target, &code);
    }
  return code;
}

GStrv
wf_ptx_dup_entries (const char *ptx)
{
  g_autoptr (GRegex) entry = g_regex_new (ENTRY_PATTERN, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (entry, ptx, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 1);

      g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}

char *
wf_ptx_dup_with_bounds (const char *ptx, GHashTable *bounds)
{
  g_autoptr (GRegex) entry = g_regex_new (ENTRY_PATTERN, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GRegex) old_bounds = g_regex_new (BOUNDS_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GString *edited = g_string_new (NULL);
  int copied = 0;

  for (g_regex_match (entry, ptx, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 1);
      const WfLaunchBounds *wanted = g_hash_table_lookup (bounds, name);
      g_autofree char *kept = NULL;
      int start, end;

      if (wanted == NULL)
        continue;
      g_match_info_fetch_pos (match, 2, &start, &end);
      kept = g_regex_replace_literal (old_bounds, ptx + start, end - start, 0, "", 0, NULL);
      g_string_append_len (edited, ptx + copied, start - copied);
      g_string_append_printf (edited, "%s\n.minnctapersm %d\n", kept, wanted->min_blocks);
      /* A required shape is a bound already, and ptxas refuses both together. */
      if (strstr (kept, ".reqntid") == NULL)
        g_string_append_printf (edited, ".maxntid %d\n", wanted->max_threads);
      copied = end;
    }
  g_string_append (edited, ptx + copied);
  return g_string_free (edited, FALSE);
}
