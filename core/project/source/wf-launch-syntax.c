#include "project/source/wf-launch-syntax.h"

#include "base/wf-arrays.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/names/wf-name-key.h"

static gboolean
is_triple (const WfUserCode *code, int index, const char *text)
{
  return wf_token_reads (code, index, text) && wf_token_reads (code, index + 1, text)
         && wf_token_reads (code, index + 2, text);
}

static gboolean
read_chevrons (const WfUserCode *code, int index, WfLaunchSyntax *out)
{
  const int name = wf_token_reads (code, index - 1, ">")
                       ? wf_token_match_angle (code, index - 1) - 1
                       : index - 1;
  WfTokenRange list = { index + 3, index + 3 };

  while (!is_triple (code, list.end, ">") || !wf_token_reads (code, list.end + 3, "("))
    {
      if (*wf_token_at (code, list.end)->text == '\0' || wf_token_reads (code, list.end, ";"))
        return FALSE;
      list.end = wf_token_skip (code, list.end);
    }
  out->kernel
      = (WfTokenRange){ wf_token_reads (code, name, ")") ? wf_token_at (code, name)->partner : name,
                        name + 1 };
  out->grid = wf_token_range_get_item (code, list, 0);
  out->block = wf_token_range_get_item (code, list, 1);
  out->shared = wf_token_range_get_item (code, list, 2);
  return TRUE;
}

/* What was last assigned to the @member of the struct whose name is at @use. */
static WfTokenRange
find_member (const WfUserCode *code, int use, const char *member)
{
  WfTokenRange found = { 0 };

  WF_FOREACH (const int, index, wf_tokens_find (code, wf_token_at (code, use)->text))
    if (*index < use && wf_token_reads (code, *index + 2, member)
        && wf_token_reads (code, *index + 3, "="))
      for (found = (WfTokenRange){ *index + 4, *index + 4 };
           found.end < use && !wf_token_reads (code, found.end, ";");)
        found.end++;
  return found;
}

static gboolean
read_call (const WfUserCode *code, int index, WfLaunchSyntax *out)
{
  const WfTokenRange list = { index + 2, wf_token_at (code, index + 1)->partner };
  const WfTokenRange first = wf_token_range_get_item (code, list, 0),
                     second = wf_token_range_get_item (code, list, 1);

  if (wf_token_is_any (code, index, " cudaLaunchKernel cudaLaunchCooperativeKernel "))
    *out = (WfLaunchSyntax){ first, second, wf_token_range_get_item (code, list, 2),
                             .shared = wf_token_range_get_item (code, list, 4) };
  else if (wf_token_is_any (code, index, " cudaLaunchKernelEx cudaLaunchKernelExC "))
    *out = (WfLaunchSyntax){ second, find_member (code, first.end - 1, "gridDim"),
                             find_member (code, first.end - 1, "blockDim"), TRUE };
  else
    return FALSE;
  return TRUE;
}

GArray *
wf_launch_syntax_find_all (const WfUserCode *code)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (WfLaunchSyntax));

  for (int i = 0; i < (int)code->tokens->len; i++)
    {
      const WfSourceToken *use = wf_token_at (code, i)->use;
      WfLaunchSyntax launch = { 0 };
      int start = i;

      if (is_triple (code, i, "<")
              ? !read_chevrons (code, i, &launch)
              : !g_str_has_prefix (wf_token_at (code, i)->text, "cudaLaunch")
                    || !wf_token_reads (code, i + 1, "(") || !read_call (code, i, &launch))
        continue;
      while (start > 0 && !wf_token_is_any (code, start - 1, " ; { } ")
             && wf_token_at (code, start - 1)->use->source == use->source)
        start--;
      launch.file = use->source->path;
      launch.first_line = wf_token_at (code, start)->use->line;
      launch.last_line
          = MAX (use->line,
                 wf_token_at (code, i)->macro == NULL ? wf_token_at (code, i)->spelling->line : 0);
      g_array_append_val (found, launch);
    }
  return found;
}

gboolean
wf_launch_syntax_is_at (const WfLaunchSyntax *self, const char *file, int line)
{
  return line >= self->first_line && line <= self->last_line && g_str_equal (file, self->file);
}

gboolean
wf_launch_syntax_names (const WfLaunchSyntax *self, const WfUserCode *code, const char *symbol)
{
  g_autofree char *demangled = wf_demangle (symbol);
  g_autofree char *stable = wf_name_dup_stable (demangled != NULL ? demangled : symbol);
  g_autofree char *name = wf_name_dup_parts (stable, 0);

  for (int i = self->kernel.first; i < self->kernel.end; i++)
    if (wf_token_reads (code, i, name))
      return TRUE;
  return FALSE;
}

/* Adds nothing unless every side that is longer than 1 is explained. */
static void
add_constants (const WfUserCode *code, const WfLaunchSyntax *launch, WfShape block, GArray *out)
{
  const guint n_before = out->len;

  for (int axis = 0; axis < 3; axis++)
    {
      const int side = wf_shape_get_side (block, axis);
      g_autoptr (GArray) constants = side > 1 || wf_shape_get_volume (block) == 1
                                         ? wf_constants_find (code, launch->block, axis, side)
                                         : NULL;

      if (side > 1 && constants->len == 0)
        {
          g_array_set_size (out, n_before);
          return;
        }
      if (side > 1 || (axis == 0 && constants != NULL))
        g_array_append_vals (out, constants->data, constants->len);
    }
}

/* One line may have several launches, of which @site is one. */
static GPtrArray *
dup_launches_at (const WfUserCode *code, const GArray *launches, const WfLaunchSite *site)
{
  GPtrArray *here = g_ptr_array_new ();

  WF_FOREACH (const WfLaunchSyntax, launch, launches)
    if (wf_launch_syntax_is_at (launch, site->file, site->line))
      g_ptr_array_add (here, (gpointer)launch);
  for (guint i = here->len > 1 ? here->len : 0; i-- > 0;)
    if (site->symbol == NULL || !wf_launch_syntax_names (here->pdata[i], code, site->symbol))
      g_ptr_array_remove_index (here, i);
  return here;
}

/* The many instances of a template share the work for each of their blocks. */
void
wf_launch_sites_name_constants (WfHostCode *host, const WfUserCode *code)
{
  g_autoptr (GArray) launches = wf_launch_syntax_find_all (code);
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  WF_FOREACH (WfLaunchSite, site, host->sites)
    {
      g_autoptr (GArray) constants = g_array_new (FALSE, FALSE, sizeof (WfConstant));
      g_autoptr (GPtrArray) here
          = site->block.x > 0 ? dup_launches_at (code, launches, site) : g_ptr_array_new ();
      g_autofree char *key = g_strdup_printf ("%p %u %s", here->len > 0 ? here->pdata[0] : NULL,
                                              here->len, wf_shape_format (site->block).text);
      const WfLaunchSite *earlier = g_hash_table_lookup (known, key);

      for (guint i = 0; i < here->len && earlier == NULL; i++)
        add_constants (code, here->pdata[i], site->block, constants);
      site->constants
          = earlier != NULL ? g_strdup (earlier->constants) : wf_constants_dup_text (constants);
      g_hash_table_insert (known, g_steal_pointer (&key), site);
    }
}
