#include "output/wf-macro-names.h"

#include "advice/wf-kernel.h"
#include "base/wf-arrays.h"
#include "kernel/names/wf-demangle.h"

#include <string.h>

#define MAX_STEM_CHARS 64

static const WfLaunch *
get_launch (const GPtrArray *group)
{
  return ((const WfKernel *)group->pdata[0])->rows[0]->launch;
}

/* "ns::fwd<128, -1>(float*)" gives "NS_FWD_128_M1". */
static char *
dup_stem (const WfLaunch *launch)
{
  g_autofree char *name
      = wf_name_dup_parts (wf_launch_get_title (launch), WF_NAME_SCOPES | WF_NAME_TEMPLATES);
  GString *stem = g_string_new (NULL);
  gboolean parted = FALSE;

  for (const char *p = name; *p != '\0' && stem->len < MAX_STEM_CHARS; p++)
    {
      const gboolean is_minus = *p == '-' && g_ascii_isdigit (p[1]) && parted;

      if (!g_ascii_isalnum (*p) && !is_minus)
        {
          parted = TRUE;
          continue;
        }
      if (parted && stem->len > 0)
        g_string_append_c (stem, '_');
      g_string_append_c (stem, is_minus ? 'M' : g_ascii_toupper (*p));
      parted = FALSE;
    }
  if (stem->len == 0 || launch->build.name == NULL)
    g_string_assign (stem, "KERNEL");
  return g_string_free (stem, FALSE);
}

static char *
dup_digest (const WfLaunch *launch)
{
  g_autofree char *digest
      = g_compute_checksum_for_string (G_CHECKSUM_SHA256, wf_launch_get_title (launch), -1);

  return g_strdup_printf ("_x%.6s", digest);
}

/* Kernels that share a stem each get a digest of their full name, which does not depend on their
 * order. Kernels that share even that, as an autotuner's do, are numbered. */
static GPtrArray *
dup_prefixes (const GPtrArray *groups)
{
  g_autoptr (GHashTable) owners = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *prefixes = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < groups->len; i++)
    {
      const char *title = wf_launch_get_title (get_launch (groups->pdata[i]));
      char *stem = dup_stem (get_launch (groups->pdata[i]));
      gpointer owner;
      const gboolean shared = g_hash_table_lookup_extended (owners, stem, NULL, &owner)
                              && g_strcmp0 (owner, title) != 0;

      g_hash_table_insert (owners, stem, shared ? NULL : (gpointer)title);
    }

  for (guint i = 0; i < groups->len; i++)
    {
      const WfLaunch *launch = get_launch (groups->pdata[i]);
      g_autofree char *stem = dup_stem (launch);
      g_autofree char *digest = dup_digest (launch);
      /* The digest and the number are in lower case, which no stem can imitate. */
      char *base = g_hash_table_lookup (owners, stem) != NULL && strlen (stem) < MAX_STEM_CHARS
                       ? g_strdup (stem)
                       : g_strconcat (stem, digest, NULL);
      const guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, base)) + 1;

      g_ptr_array_add (prefixes, count > 1 ? g_strdup_printf ("WARPFIT_%s_v%u", base, count)
                                           : g_strdup_printf ("WARPFIT_%s", base));
      g_hash_table_insert (counts, base, GUINT_TO_POINTER (count));
    }
  return prefixes;
}

static void
clear_names (gpointer data)
{
  const WfMacroNames *names = data;

  g_free (names->prefix);
  g_free (names->max_threads);
}

/* The limit of `reduce` would have the name of the size of `reduce_max`, so it gets a digest. */
GArray *
wf_macro_names_new (const GPtrArray *groups)
{
  g_autoptr (GPtrArray) prefixes = dup_prefixes (groups);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *all = wf_array_new (sizeof (WfMacroNames), clear_names);

  for (guint i = 0; i < groups->len; i++)
    g_hash_table_add (taken, prefixes->pdata[i]);
  for (guint i = 0; i < groups->len; i++)
    {
      const char *prefix = prefixes->pdata[i];
      g_autofree char *plain = g_strconcat (prefix, "_MAX", NULL);
      g_autofree char *digest = g_hash_table_contains (taken, plain)
                                    ? dup_digest (get_launch (groups->pdata[i]))
                                    : NULL;
      const WfMacroNames names
          = { g_strdup (prefix),
              g_strconcat (prefix, digest != NULL ? digest : "", "_MAX_THREADS", NULL) };

      g_array_append_val (all, names);
    }
  return all;
}
