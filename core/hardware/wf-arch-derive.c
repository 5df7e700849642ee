#include "hardware/wf-arch-derive.h"

#include "base/wf-error.h"
#include "hardware/wf-arch-table.h"

#define COLUMN(member) #member, G_STRUCT_OFFSET(WfArch, member)

static const struct
{
  const char *title;
  gsize offset;
} reported[] = {
  { COLUMN (max_warps_per_sm) },
  { COLUMN (max_blocks_per_sm) },
  { COLUMN (max_threads_per_block) },
  { COLUMN (registers_per_sm) },
  { COLUMN (max_registers_per_block) },
  { COLUMN (max_shared_per_sm) },
  { COLUMN (default_max_shared_per_block) },
  { COLUMN (optin_max_shared_per_block) },
  { COLUMN (reserved_shared_per_block) },
  { "max_block_x", G_STRUCT_OFFSET (WfArch, max_block[0]) },
  { "max_block_y", G_STRUCT_OFFSET (WfArch, max_block[1]) },
  { "max_block_z", G_STRUCT_OFFSET (WfArch, max_block[2]) },
  { "max_grid_x", G_STRUCT_OFFSET (WfArch, max_grid[0]) },
  { "max_grid_y", G_STRUCT_OFFSET (WfArch, max_grid[1]) },
  { "max_grid_z", G_STRUCT_OFFSET (WfArch, max_grid[2]) },
};

GPtrArray *
wf_arch_compare (const WfArch *row, const WfArch *properties)
{
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < G_N_ELEMENTS (reported); i++)
    {
      const int ours = G_STRUCT_MEMBER (const int, row, reported[i].offset);
      const int theirs = G_STRUCT_MEMBER (const int, properties, reported[i].offset);

      if (ours != theirs)
        g_ptr_array_add (sentences,
                         g_strdup_printf ("%s is %d in the table, but the device reports %d.",
                                          reported[i].title, ours, theirs));
    }
  if ((row->max_cluster_portable != 0) != (properties->max_cluster_portable != 0))
    g_ptr_array_add (
        sentences,
        g_strdup_printf ("max_cluster_portable is %d in the table, but the device %s clusters.",
                         row->max_cluster_portable,
                         properties->max_cluster_portable != 0 ? "has" : "has no"));
  return sentences;
}

/* The newest row older than @cc or, if there is none, the oldest newer one. If @shared_bytes is
 * above 0, only rows with that much shared memory per SM count, and the result may be NULL. */
static const WfArch *
find_relative (const WfCatalog *catalog, int cc, int shared_bytes)
{
  const WfArch *found = NULL;

  for (guint i = 0; i < wf_catalog_get_n_archs (catalog); i++)
    {
      const WfArch *arch = wf_catalog_get_arch (catalog, i);

      if (arch->cc != cc && !arch->provisional && (found == NULL || arch->cc < cc)
          && (shared_bytes == 0 || arch->max_shared_per_sm == shared_bytes))
        found = arch;
    }
  return found;
}

static void
derive_shared_sizes (WfArch *arch, const WfCatalog *catalog)
{
  const WfArch *twin = find_relative (catalog, arch->cc, arch->max_shared_per_sm);
  WfNumbers *sizes = &arch->selectable_shared_sizes;

  if (twin != NULL && twin->has_carveout == arch->has_carveout)
    *sizes = twin->selectable_shared_sizes;
  while (sizes->length == G_N_ELEMENTS (sizes->items)
         || (sizes->length > 0 && sizes->items[sizes->length - 1] >= arch->max_shared_per_sm))
    sizes->length--;
  sizes->items[sizes->length++] = arch->max_shared_per_sm;
}

gboolean
wf_arch_derive_from_limits (const WfCatalog *catalog, int cc, const WfArch *properties,
                            WfArch *out_arch, GError **error)
{
  const WfArch *relative = find_relative (catalog, cc, 0);
  WfArch arch;

  if (relative == NULL)
    return wf_unavailable (error, "the table has no row from which to derive one for this device");

  arch = *relative;
  wf_arch_set_cc (&arch, cc);
  g_strlcpy (arch.family, "Derived", sizeof arch.family);
  for (gsize i = 0; i < G_N_ELEMENTS (reported); i++)
    G_STRUCT_MEMBER (int, &arch, reported[i].offset)
        = G_STRUCT_MEMBER (const int, properties, reported[i].offset);
  derive_shared_sizes (&arch, catalog);
  arch.cubin_group = arch.cc / 10;
  arch.measured = arch.carveout_grows = FALSE;
  arch.provisional = TRUE;
  /* Only some GPUs of such a generation have tensor memory, and no device property says which. */
  if (arch.virtual_resources_per_sm > 0)
    arch.tensor_memory_per_sm = WF_UNKNOWN;
  *out_arch = arch;
  return TRUE;
}
