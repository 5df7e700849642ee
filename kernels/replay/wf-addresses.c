#include "replay/wf-addresses.h"

#include "base/wf-arrays.h"
#include "driver/wf-driver.h"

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
      const Reservation own = { extent->address & -WF_RESERVATION_BYTES,
                                (extent->address + extent->length + WF_RESERVATION_BYTES - 1)
                                    & -WF_RESERVATION_BYTES };
      Reservation *last = all->len > 0 ? &g_array_index (all, Reservation, all->len - 1) : NULL;

      if (last != NULL && last->end >= own.start)
        last->end = own.end;
      else
        g_array_append_val (all, own);
    }
  return all;
}

gboolean
wf_addresses_reserve (const WfLayout *layout, GError **error)
{
  g_autoptr (GArray) all = dup_reservations (layout);

  WF_FOREACH (const Reservation, range, all)
    {
      CUdeviceptr granted = 0;

      if (!wf_driver_check (
              wf_driver.reserve (&granted, range->end - range->start, 0, range->start, 0), error))
        return FALSE;
      if (granted == range->start)
        continue;
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                   "the address 0x%" G_GINT64_MODIFIER
                   "x, which the program used, cannot be had again",
                   range->start);
      return FALSE;
    }
  return TRUE;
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
  WF_FOREACH (const WfExtent, extent, layout->extents)
    if (extent->variable == NULL && !map_extent (extent, device, out_has_moved, error))
      return FALSE;
  return TRUE;
}
