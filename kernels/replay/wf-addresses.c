#include "replay/wf-addresses.h"

#include "replay/wf-driver.h"

#include <sys/mman.h>

/* The driver grants a wish for an address only in units of this. */
#define RESERVATION_BYTES ((guint64)32 << 20)

/* CU_MEM_LOCATION_TYPE_HOST_NUMA, which the headers have from CUDA 12.2 on. */
#define LOCATION_HOST_NUMA 3

typedef struct
{
  guint64 start, end;
} Reservation;

static GArray *
dup_reservations (const WfLayout *layout)
{
  GArray *all = g_array_new (FALSE, FALSE, sizeof (Reservation));

  for (guint i = 0; i < layout->extents->len && wf_layout_get_extent (layout, i)->variable == NULL;
       i++)
    {
      const WfExtent *extent = wf_layout_get_extent (layout, i);
      const Reservation own
          = { extent->address & -RESERVATION_BYTES,
              (extent->address + extent->length + RESERVATION_BYTES - 1) & -RESERVATION_BYTES };
      Reservation *last = all->len > 0 ? &g_array_index (all, Reservation, all->len - 1) : NULL;

      if (last != NULL && last->end >= own.start)
        last->end = own.end;
      else
        g_array_append_val (all, own);
    }
  return all;
}

static gboolean
refuse_address (GError **error, guint64 address)
{
  g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
               "the address 0x%" G_GINT64_MODIFIER "x, which the program used, cannot be had again",
               address);
  return FALSE;
}

gboolean
wf_addresses_set_aside (const WfLayout *layout, GError **error)
{
  g_autoptr (GArray) all = dup_reservations (layout);

  for (guint i = 0; i < all->len; i++)
    {
      const Reservation *range = &g_array_index (all, Reservation, i);
      gpointer wanted = GSIZE_TO_POINTER (range->start);

      if (mmap (wanted, range->end - range->start, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
          != wanted)
        return refuse_address (error, range->start);
    }
  return TRUE;
}

static gboolean
reserve (const Reservation *range, GError **error)
{
  const guint64 length = range->end - range->start;
  CUdeviceptr granted = 0;

  munmap (GSIZE_TO_POINTER (range->start), length);
  return wf_driver_check (wf_driver.reserve (&granted, length, 0, range->start, 0), error)
         && (granted == range->start || refuse_address (error, range->start));
}

static gboolean
map_extent (const WfExtent *extent, int device, gboolean *has_moved, GError **error)
{
  const CUmemLocation gpu = { CU_MEM_LOCATION_TYPE_DEVICE, device };
  const CUmemAllocationProp on_gpu = { CU_MEM_ALLOCATION_TYPE_PINNED, .location = gpu };
  const CUmemAllocationProp on_host
      = { CU_MEM_ALLOCATION_TYPE_PINNED, .location = { LOCATION_HOST_NUMA } };
  const CUmemAccessDesc access = { gpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
  CUmemGenericAllocationHandle memory;
  const gboolean is_on_host
      = extent->is_host && wf_driver.create (&memory, extent->length, &on_host, 0) == CUDA_SUCCESS;

  *has_moved |= extent->is_host && !is_on_host;
  return (is_on_host
          || wf_driver_check (wf_driver.create (&memory, extent->length, &on_gpu, 0), error))
         && wf_driver_check (wf_driver.map (extent->address, extent->length, 0, memory, 0), error)
         && wf_driver_check (wf_driver.set_access (extent->address, extent->length, &access, 1),
                             error);
}

gboolean
wf_addresses_map (const WfLayout *layout, int device, gboolean *out_has_moved, GError **error)
{
  g_autoptr (GArray) all = dup_reservations (layout);

  for (guint i = 0; i < all->len; i++)
    if (!reserve (&g_array_index (all, Reservation, i), error))
      return FALSE;
  for (guint i = 0; i < layout->extents->len; i++)
    if (wf_layout_get_extent (layout, i)->variable == NULL
        && !map_extent (wf_layout_get_extent (layout, i), device, out_has_moved, error))
      return FALSE;
  return TRUE;
}
