#include "kernel/wf-spill-sites.h"

#include "base/wf-arrays.h"
#include "base/wf-limits.h"
#include "base/wf-numbers.h"
#include "base/wf-text.h"

#include <string.h>

#define MAX_PATH_BYTES 4096

static int
compare_places (gconstpointer first, gconstpointer second)
{
  const WfSpillSite *a = first, *b = second;
  const int by_file = a->file == b->file ? 0 : strncmp (a->file, b->file, MAX_PATH_BYTES);

  return by_file != 0 ? by_file : WF_COMPARE (a->line, b->line);
}

static int
compare_counts (gconstpointer first, gconstpointer second)
{
  const WfSpillSite *a = first, *b = second;

  return WF_COMPARE (b->instructions, a->instructions);
}

static void
add_up (GArray *sites)
{
  WfSpillSite *all = (WfSpillSite *)sites->data;
  guint n_kept = 0;

  g_array_sort (sites, compare_places);
  for (guint i = 0; i < sites->len; i++)
    if (n_kept > 0 && compare_places (&all[n_kept - 1], &all[i]) == 0)
      all[n_kept - 1].instructions
          += MIN (all[i].instructions, G_MAXINT - all[n_kept - 1].instructions);
    else
      all[n_kept++] = all[i];
  g_array_set_size (sites, n_kept);
  g_array_sort (sites, compare_counts);
}

char *
wf_spill_sites_dup_text (GArray *sites, gsize *room)
{
  GString *text = g_string_new (NULL);

  add_up (sites);
  for (guint i = 0; i < sites->len && text->len + MAX_PATH_BYTES < *room; i++)
    {
      const WfSpillSite *site = &g_array_index (sites, WfSpillSite, i);
      g_autofree char *path = g_strndup (site->file, strnlen (site->file, MAX_PATH_BYTES));
      g_autofree char *file = wf_text_dup_line (path, G_MAXINT);

      g_string_append_printf (text, "%s%s:%d=%d", i > 0 ? ";" : "", file, site->line,
                              site->instructions);
    }
  *room -= MIN (text->len, *room);
  return g_string_free (text, text->len == 0);
}

/* Reads a number above 0 that follows @mark, and moves @p past it. Returns 0 if there is none. */
static int
take_number (const char **p, char mark)
{
  char *end = NULL;
  const guint64 number
      = **p == mark && g_ascii_isdigit ((*p)[1]) ? g_ascii_strtoull (*p + 1, &end, 10) : 0;

  if (number == 0 || number > G_MAXINT)
    return 0;
  *p = end;
  return (int)number;
}

static void
clear_site (gpointer data)
{
  const WfSpillSite *site = data;

  g_free ((char *)site->file);
}

/* A file name may itself contain ":", "=" or ";", so a site ends only at a complete ":LINE=COUNT"
 * that is followed by ";" or the end of the text. */
GArray *
wf_spill_sites_parse (const char *text)
{
  GArray *sites = g_array_new (FALSE, FALSE, sizeof (WfSpillSite));

  g_array_set_clear_func (sites, clear_site);
  for (const char *colon = text != NULL ? strchr (text, ':') : NULL; colon != NULL;
       colon = strchr (colon + 1, ':'))
    {
      const char *p = colon;
      const int line = take_number (&p, ':');
      const int instructions = take_number (&p, '=');

      if (line == 0 || instructions == 0 || (*p != ';' && *p != '\0'))
        continue;
      g_array_append_vals (
          sites, (&(WfSpillSite){ g_strndup (text, colon - text), line, instructions }), 1);
      text = p + (*p == ';');
    }
  return sites;
}

json_t *
wf_spill_sites_to_json (const char *text)
{
  g_autoptr (GArray) sites = wf_spill_sites_parse (text);
  json_t *items = json_array ();

  WF_FOREACH (const WfSpillSite, site, sites)
    json_array_append_new (items, json_pack ("{sssisi}", "file", site->file, "line", site->line,
                                             "instructions", site->instructions));
  return items;
}

char *
wf_spill_sites_from_json (const json_t *items)
{
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (WfSpillSite));
  gsize room = WF_MAX_RECORD_BYTES;

  for (gsize i = 0; i < json_array_size (items); i++)
    {
      const WfMembers item = WF_MEMBERS (json_array_get (items, i));
      const WfSpillSite site
          = { wf_members_get_text (item, "file"), wf_members_get_int (item, "line"),
              wf_members_get_int (item, "instructions") };

      if (site.file != NULL && site.line > 0 && site.instructions > 0)
        g_array_append_val (sites, site);
    }
  return wf_spill_sites_dup_text (sites, &room);
}
