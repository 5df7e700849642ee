#include "output/wf-views.h"

#include "hardware/wf-arch-table.h"

static void
add_arch_record (WfRecords *records, const WfArch *arch)
{
  for (int column = 0; column < wf_arch_table_get_n_columns (); column++)
    {
      const char *title = wf_arch_table_get_title (column);
      g_autofree char *cell = wf_arch_table_dup_cell (arch, column);
      const WfNumbers *numbers = wf_arch_table_get_numbers (arch, column);
      guint64 count;

      if (numbers != NULL)
        wf_records_add_counts (records, title, numbers->items, numbers->length);
      else if (g_ascii_string_to_unsigned (cell, 10, 0, G_MAXINT, &count, NULL))
        wf_records_add_count (records, title, (gint64)count);
      else
        wf_records_add_text (records, title, *cell != '\0' ? cell : NULL);
      /* Columns keep their places, so those that the table gains come after this one. */
      if (g_str_equal (title, "provisional"))
        wf_records_add_text (records, "arch", arch->name);
    }
  wf_records_end (records);
}

static void
add_arch_cells (WfTable *table, const WfArch *arch)
{
  wf_table_add (table, arch->name);
  wf_table_add (table, arch->version);
  wf_table_add (table, arch->family);
  wf_table_add_count (table, arch->max_warps_per_sm);
  wf_table_add_count (table, arch->max_blocks_per_sm);
  wf_table_add_count (table, arch->registers_per_sm);
  wf_table_add_count (table, arch->max_shared_per_sm);
  wf_table_add_count (table, arch->optin_max_shared_per_block);
  wf_table_add (table, arch->provisional ? "provisional" : arch->measured ? "measured" : "");
}

/* Writes whichever of the two @format is for. */
static void
finish (GString *out, WfRecords *records, const WfTable *table, WfFormat format)
{
  if (wf_format_has_records (format))
    wf_export_end (records, NULL, NULL);
  else
    wf_export_table (out, table, format);
}

void
wf_export_archs (GString *out, const WfCatalog *catalog, WfFormat format)
{
  g_autoptr (WfRecords) records = wf_export_begin (out, format, "archs");
  g_autoptr (WfTable) table
      = wf_table_new ("Arch", ">CC", "Family", ">Warps/SM", ">Blocks/SM", ">Registers/SM",
                      ">Shared/SM", ">Shared/block", "Status", NULL);

  for (guint i = 0; i < wf_catalog_get_n_archs (catalog); i++)
    if (wf_format_has_records (format))
      add_arch_record (records, wf_catalog_get_arch (catalog, i));
    else
      add_arch_cells (table, wf_catalog_get_arch (catalog, i));
  finish (out, records, table, format);
}

void
wf_export_gpus (GString *out, const WfCatalog *catalog, WfFormat format)
{
  g_autoptr (WfRecords) records = wf_export_begin (out, format, "gpus");
  g_autoptr (WfTable) table = wf_table_new ("GPU", "Arch", "Family", ">SMs", NULL);

  for (guint i = 0; i < wf_catalog_get_n_gpus (catalog); i++)
    {
      const WfGpu *gpu = wf_catalog_get_gpu (catalog, i);
      const WfArch *arch = wf_catalog_lookup (catalog, gpu->cc);

      if (wf_format_has_records (format))
        {
          wf_records_add_text (records, "name", gpu->name);
          wf_records_add_text (records, "arch", arch->name);
          wf_records_add_text (records, "cc", arch->version);
          wf_records_add_count (records, "sm_count", gpu->sm_count);
          wf_records_end (records);
          continue;
        }
      wf_table_add (table, gpu->name);
      wf_table_add (table, arch->name);
      wf_table_add (table, arch->family);
      wf_table_add_count (table, gpu->sm_count);
    }

  finish (out, records, table, format);
}

void
wf_export_devices (GString *out, const GArray *devices, WfFormat format)
{
  g_autoptr (WfRecords) records = wf_export_begin (out, format, "devices");
  g_autoptr (WfTable) table
      = wf_table_new (">Device", "Name", "Arch", ">SMs", ">Memory", "Driver", "CUDA", NULL);

  WF_FOREACH (const WfDevice, device, devices)
    {
      if (wf_format_has_records (format))
        {
          wf_device_add_to (device, records);
          wf_records_end (records);
          continue;
        }
      wf_table_add_count (table, device->index);
      wf_table_add (table, device->name);
      wf_table_add (table, wf_code_format ((WfCode){ device->cc }).text);
      wf_table_add_count (table, device->sm_count);
      if (device->memory_bytes == WF_UNKNOWN)
        wf_table_add (table, NULL);
      else
        wf_table_add_printf (table, "%s GiB",
                             WF_NUMBER ((double)device->memory_bytes / (1 << 30), 1));
      wf_table_add (table, wf_text_or_null (device->driver));
      wf_table_add (table, wf_text_or_null (device->driver_cuda));
    }
  finish (out, records, table, format);
}
