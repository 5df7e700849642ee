#include "output/wf-views.h"

static void
append_table (const GArray *devices, GString *out, WfFormat format)
{
  g_autoptr (WfTable) table
      = wf_table_new (">Device", "Name", "Arch", ">SMs", ">Memory", "Driver", "CUDA", NULL);

  for (guint i = 0; i < devices->len; i++)
    {
      const WfDevice *device = &g_array_index (devices, WfDevice, i);

      wf_table_add_count (table, device->index);
      wf_table_add (table, device->name);
      wf_table_add (table, wf_code_format ((WfCode){ device->cc }).text);
      wf_table_add_count (table, device->sm_count);
      if (device->memory_bytes == WF_UNKNOWN)
        wf_table_add (table, NULL);
      else
        wf_table_add_printf (table, "%s GiB",
                             WF_NUMBER ((double)device->memory_bytes / (1 << 30), 1));
      wf_table_add (table, *device->driver != '\0' ? device->driver : NULL);
      wf_table_add (table, *device->driver_cuda != '\0' ? device->driver_cuda : NULL);
    }
  wf_export_table (out, table, format);
}

void
wf_export_devices (GString *out, const GArray *devices, WfFormat format)
{
  g_autoptr (WfRecords) records = NULL;

  if (!wf_format_has_records (format))
    {
      append_table (devices, out, format);
      return;
    }

  records = wf_export_begin (out, format, "devices");
  for (guint i = 0; i < devices->len; i++)
    {
      wf_device_add_to (&g_array_index (devices, WfDevice, i), records);
      wf_records_end (records);
    }
  wf_export_end (records, NULL);
}
