#include "run/wf-device.h"

#include "base/wf-error.h"
#include "base/wf-table.h"
#include "validate/wf-measure-private.h"

#include <math.h>
#include <string.h>

/* Far above any real device, and low enough for products of it to fit an int. */
#define MAX_WARPS_PER_SM 4096

static const char *
or_null (const char *text)
{
  return *text != '\0' ? text : NULL;
}

static WfWord
name_arch (const WfDevice *self)
{
  return wf_code_format ((WfCode){ self->cc });
}

gboolean
wf_device_fail (GError **error, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (WF_ERROR, WF_ERROR_UNAVAILABLE, format, args));
  va_end (args);
  return FALSE;
}

char *
wf_device_dup_text (const WfDevice *self)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s (%s, %s)", self->name, name_arch (self).text,
                   WF_PLURAL (self->sm_count, "SM"));
  if (*self->driver != '\0')
    g_string_append_printf (text, ", driver %s", self->driver);
  if (*self->driver_cuda != '\0')
    g_string_append_printf (text, ", CUDA %s", self->driver_cuda);
  return g_string_free (text, FALSE);
}

void
wf_device_add_to (const WfDevice *self, WfRecords *records)
{
  wf_records_add_text (records, "device", self->name);
  wf_records_add_count (records, "device_index", self->index);
  wf_records_add_text (records, "device_arch", name_arch (self).text);
  wf_records_add_count (records, "device_sms", self->sm_count);
  wf_records_add_count (records, "device_warps_per_sm", self->max_warps_per_sm);
  wf_records_add_count (records, "device_memory", self->memory_bytes);
  wf_records_add_text (records, "driver", or_null (self->driver));
  wf_records_add_text (records, "driver_cuda", or_null (self->driver_cuda));
  wf_records_add_text (records, "runtime_cuda", or_null (self->runtime_cuda));
}

gboolean
wf_device_read (const json_t *object, WfDevice *out_device, GError **error)
{
  const char *arch = wf_member_get_text (object, "device_arch");
  const double memory = wf_member_get_number (object, "device_memory");
  WfDevice device = {
    .index = wf_member_get_count (object, "device_index"),
    .sm_count = wf_member_get_count (object, "device_sms"),
    .max_warps_per_sm = wf_member_get_count (object, "device_warps_per_sm"),
    .memory_bytes = isnan (memory) ? WF_UNKNOWN : (gint64)memory,
  };
  WfCode code;

  wf_member_copy_line (object, "device", device.name, sizeof device.name);
  wf_member_copy_line (object, "driver", device.driver, sizeof device.driver);
  wf_member_copy_line (object, "driver_cuda", device.driver_cuda, sizeof device.driver_cuda);
  wf_member_copy_line (object, "runtime_cuda", device.runtime_cuda, sizeof device.runtime_cuda);
  if (*device.name == '\0' || arch == NULL || !wf_code_parse (arch, &code) || device.sm_count < 1
      || device.max_warps_per_sm < 1 || device.max_warps_per_sm > MAX_WARPS_PER_SM)
    return wf_refuse (error, "the device is not described");

  device.cc = code.cc;
  *out_device = device;
  return TRUE;
}

GArray *
wf_devices_read (const char *json, gsize length, GError **error)
{
  /* A login shell may print something before and after. */
  const char *first = memchr (json, '{', length), *last = memrchr (json, '}', length);
  const gboolean is_braced = first != NULL && last != NULL && first < last;
  g_autoptr (json_t) document = is_braced ? wf_member_parse (first, last + 1 - first, error)
                                          : wf_member_parse (json, length, error);
  g_autoptr (GArray) devices = g_array_new (FALSE, FALSE, sizeof (WfDevice));
  const json_t *items = json_object_get (document, "devices");

  if (document == NULL || !wf_member_check_schema (document, error))
    return NULL;
  if (!json_is_array (items))
    {
      wf_refuse (error, "the list of devices is missing");
      return NULL;
    }
  g_array_set_size (devices, json_array_size (items));
  for (guint i = 0; i < devices->len; i++)
    if (!wf_device_read (json_array_get (items, i), &g_array_index (devices, WfDevice, i), error))
      return NULL;
  return g_steal_pointer (&devices);
}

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
      wf_table_add (table, name_arch (device).text);
      wf_table_add_count (table, device->sm_count);
      if (device->memory_bytes == WF_UNKNOWN)
        wf_table_add (table, NULL);
      else
        wf_table_add_printf (table, "%s GiB",
                             WF_NUMBER ((double)device->memory_bytes / (1 << 30), 1));
      wf_table_add (table, or_null (device->driver));
      wf_table_add (table, or_null (device->driver_cuda));
    }
  wf_export_table (out, table, format);
}

void
wf_devices_append (const GArray *devices, GString *out, WfFormat format)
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
  wf_export_end (out, format, NULL);
}
