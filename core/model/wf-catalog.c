#include "model/wf-catalog.h"

#include "base/wf-csv.h"
#include "base/wf-error.h"
#include "model/wf-arch-table.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TABLE_BYTES (1 << 20)
#define MAX_QUERY_CHARS 80

extern const char wf_architectures_csv[], wf_gpus_csv[];

typedef struct
{
  WfGpu gpu;
  GStrv words; /* Of the name and variant, in lower case, without the brand. */
  char *key;   /* The words, joined. */
} Product;

struct WfCatalog
{
  GArray *archs;
  GArray *products; /* Read on first use: most commands name no GPU. */
  GSList *adopted;  /* Of WfArch. Threads share it, so it only grows, and only at its head. */
};

static GStrv
dup_words (const char *name)
{
  static const char *const fillers[] = { "", "nvidia", "geforce", "tesla", "quadro", NULL };
  g_autofree char *lower = g_ascii_strdown (name, -1);
  g_auto (GStrv) words = g_strsplit_set (lower, " -_/(),", -1);
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();

  for (gsize i = 0; words[i] != NULL; i++)
    if (!g_strv_contains (fillers, words[i]))
      g_strv_builder_add (kept, words[i]);
  return g_strv_builder_end (kept);
}

static void
clear_product (gpointer data)
{
  Product *product = data;

  g_free (product->gpu.name);
  g_strfreev (product->words);
  g_free (product->key);
}

static gboolean
is_gpu_header (const WfCsv *csv)
{
  return wf_csv_find_column (csv, "sm_count") >= 0;
}

static GArray *
read_products (void)
{
  g_autoptr (WfCsv) csv = wf_csv_new (wf_gpus_csv, strlen (wf_gpus_csv), is_gpu_header);
  const int name = wf_csv_find_column (csv, "name"), cc = wf_csv_find_column (csv, "cc");
  const int sm_count = wf_csv_find_column (csv, "sm_count");
  const int variant = wf_csv_find_column (csv, "variant");
  GArray *products = g_array_new (FALSE, FALSE, sizeof (Product));

  g_array_set_clear_func (products, clear_product);
  while (wf_csv_next (csv, NULL))
    {
      const char *detail = wf_csv_get_cell (csv, variant);
      const char *sms = wf_csv_get_cell (csv, sm_count);
      WfCode code = { 0 };
      Product product;

      wf_code_parse (wf_csv_get_cell (csv, cc), &code);
      product.gpu.name = *detail == '\0'
                             ? g_strdup (wf_csv_get_cell (csv, name))
                             : g_strdup_printf ("%s (%s)", wf_csv_get_cell (csv, name), detail);
      product.gpu.cc = code.cc;
      product.gpu.sm_count = g_ascii_isdigit (*sms) ? atoi (sms) : WF_UNKNOWN;
      product.words = dup_words (product.gpu.name);
      product.key = g_strjoinv ("", product.words);
      g_array_append_val (products, product);
    }
  return products;
}

static const GArray *
get_products (const WfCatalog *self)
{
  GArray **products = (GArray **)&self->products;

  if (g_once_init_enter (products))
    g_once_init_leave (products, read_products ());
  return *products;
}

WfCatalog *
wf_catalog_new (void)
{
  g_autoptr (GError) error = NULL;
  WfCatalog *self = g_new0 (WfCatalog, 1);

  self->archs = g_array_new (FALSE, FALSE, sizeof (WfArch));
  if (!wf_catalog_read_archs (self, wf_architectures_csv, &error))
    g_error ("data/architectures.csv: %s", error->message);
  return self;
}

void
wf_catalog_free (WfCatalog *self)
{
  g_array_unref (self->archs);
  g_clear_pointer (&self->products, g_array_unref);
  g_slist_free_full (self->adopted, g_free);
  g_free (self);
}

void
wf_catalog_adopt (const WfCatalog *self, const WfArch *arch)
{
  GSList **head = (GSList **)&self->adopted;
  GSList *link;

  if (wf_catalog_lookup (self, arch->cc) != NULL)
    return;
  link = g_slist_prepend (NULL, g_memdup2 (arch, sizeof *arch));
  do
    link->next = g_atomic_pointer_get (head);
  while (!g_atomic_pointer_compare_and_exchange (head, link->next, link));
}

gboolean
wf_catalog_read_archs (WfCatalog *self, const char *csv, GError **error)
{
  return wf_arch_table_read (self->archs, csv, strlen (csv), error);
}

gboolean
wf_catalog_load_archs (WfCatalog *self, const char *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *text = NULL;
  GStatBuf status;

  if (g_stat (path, &status) == 0 && (status.st_size > MAX_TABLE_BYTES || S_ISCHR (status.st_mode)))
    return wf_refuse (error, "%s: an architecture table is a file of at most 1 MiB", path);
  if (!g_file_get_contents (path, &text, NULL, &cause))
    return wf_refuse (error, "%s", cause->message);
  return wf_catalog_read_archs (self, text, &cause)
         || wf_refuse (error, "%s: %s", path, cause->message);
}

guint
wf_catalog_get_n_archs (const WfCatalog *self)
{
  return self->archs->len;
}

const WfArch *
wf_catalog_get_arch (const WfCatalog *self, guint index)
{
  return &g_array_index (self->archs, WfArch, index);
}

guint
wf_catalog_get_n_gpus (const WfCatalog *self)
{
  return get_products (self)->len;
}

const WfGpu *
wf_catalog_get_gpu (const WfCatalog *self, guint index)
{
  return &g_array_index (get_products (self), Product, index).gpu;
}

const WfArch *
wf_catalog_lookup (const WfCatalog *self, int cc)
{
  for (guint i = self->archs->len; i-- > 0;)
    if (wf_catalog_get_arch (self, i)->cc == cc)
      return wf_catalog_get_arch (self, i);
  for (const GSList *link = g_atomic_pointer_get ((GSList **)&self->adopted); link != NULL;
       link = link->next)
    if (((const WfArch *)link->data)->cc == cc)
      return link->data;
  return NULL;
}

const WfArch *
wf_catalog_find_arch (const WfCatalog *self, const char *text, GError **error)
{
  g_autofree char *shown = NULL;
  const WfArch *nearest = NULL;
  guint nearest_distance = G_MAXUINT;
  WfCode code;
  const gboolean well_formed = wf_code_parse (text, &code);

  if (well_formed && wf_catalog_lookup (self, code.cc) != NULL)
    return wf_catalog_lookup (self, code.cc);

  shown = wf_text_dup_line (text, MAX_QUERY_CHARS);
  for (guint i = 0; i < self->archs->len; i++)
    {
      const WfArch *arch = wf_catalog_get_arch (self, i);
      const guint distance = well_formed ? (guint)abs (arch->cc - code.cc)
                             : g_ascii_strcasecmp (shown, arch->family) == 0
                                 ? 0
                                 : MIN (wf_text_distance (shown, arch->name),
                                        wf_text_distance (shown, arch->version));

      if (distance < nearest_distance || (distance == nearest_distance && !arch->provisional))
        {
          nearest = arch;
          nearest_distance = distance;
        }
    }
  g_assert (nearest != NULL);
  wf_refuse (error,
             "unknown architecture “%s”. Did you mean %s? “warpfit list archs” shows them all",
             shown, nearest->name);
  return NULL;
}

/* Whether the query's words, run together, are a stretch of the product's: "rtx4090" is. */
static gboolean
is_stretch (const Product *product, const char *key)
{
  for (gsize first = 0; product->words[first] != NULL; first++)
    {
      const char *rest = key;

      for (gsize i = first; product->words[i] != NULL && g_str_has_prefix (rest, product->words[i]);
           i++)
        {
          rest += strlen (product->words[i]);
          if (*rest == '\0')
            return TRUE;
        }
    }
  return FALSE;
}

static gboolean
is_match (const Product *product, const char *const *words, const char *key)
{
  /* These words make another product, so "RTX 3050" must not find the laptop part. */
  static const char *const editions[] = { "ti", "super", "laptop" };
  const char *const *own = (const char *const *)product->words;
  gboolean has_all = words[0] != NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (editions); i++)
    if (g_strv_contains (own, editions[i]) && strstr (key, editions[i]) == NULL)
      return FALSE;
  for (gsize i = 0; words[i] != NULL; i++)
    has_all = has_all && g_strv_contains (own, words[i]);
  return has_all || is_stretch (product, key);
}

static const Product *
find_nearest (const GArray *products, const char *key)
{
  const Product *nearest = &g_array_index (products, Product, 0);
  guint nearest_distance = G_MAXUINT;

  for (guint i = 0; i < products->len; i++)
    {
      const Product *product = &g_array_index (products, Product, i);
      /* People leave off the end of a name, so a wrong start weighs more. */
      g_autofree char *start = g_strndup (product->key, strlen (key));
      const guint distance
          = 16 * wf_text_distance (key, start) + wf_text_distance (key, product->key);

      if (distance <= nearest_distance)
        {
          nearest = product;
          nearest_distance = distance;
        }
    }
  return nearest;
}

gboolean
wf_catalog_find_gpu (const WfCatalog *self, const char *text, WfTarget *out_target, GError **error)
{
  const GArray *products = get_products (self);
  g_autofree char *shown = wf_text_dup_line (text, MAX_QUERY_CHARS);
  g_auto (GStrv) words = dup_words (shown);
  g_autofree char *key = g_strjoinv ("", words);
  const WfGpu *found = NULL, *other_arch = NULL;
  WfTarget target = WF_NO_TARGET;

  for (guint i = 0; i < products->len; i++)
    {
      const Product *product = &g_array_index (products, Product, i);
      const WfGpu *gpu = &product->gpu;
      const gboolean exact = g_str_equal (key, product->key);

      if (!exact && !is_match (product, (const char *const *)words, key))
        continue;
      if (exact || found == NULL)
        {
          found = gpu;
          other_arch = NULL;
          target = (WfTarget){ wf_catalog_lookup (self, gpu->cc), gpu->name, gpu->sm_count };
          if (exact)
            break;
        }
      else if (gpu->cc != found->cc)
        other_arch = gpu;
      else
        {
          target.gpu = g_intern_string (shown);
          target.sm_count = gpu->sm_count == target.sm_count ? gpu->sm_count : WF_UNKNOWN;
        }
    }

  if (found == NULL)
    return wf_refuse (error,
                      "unknown GPU “%s”. Did you mean %s? “warpfit list gpus” shows them all",
                      shown, find_nearest (products, key)->gpu.name);
  if (other_arch != NULL)
    return wf_refuse (error, "the GPU “%s” could be %s or %s; give more of its name", shown,
                      found->name, other_arch->name);
  *out_target = target;
  return TRUE;
}

gboolean
wf_catalog_find_target (const WfCatalog *self, const char *arch, const char *gpu,
                        WfTarget *out_target, GError **error)
{
  WfTarget target = WF_NO_TARGET;
  const WfArch *named = NULL;

  if (arch != NULL)
    {
      named = wf_catalog_find_arch (self, arch, error);
      if (named == NULL)
        return FALSE;
      target.arch = named;
    }
  if (gpu != NULL && !wf_catalog_find_gpu (self, gpu, &target, error))
    return FALSE;
  if (named != NULL && named != target.arch)
    return wf_refuse (error, "the architecture and the GPU conflict: %s is %s, not %s", target.gpu,
                      target.arch->name, named->name);

  *out_target = target;
  return TRUE;
}
