#include "job/wf-device.h"

#include "base/wf-arrays.h"
#include "base/wf-error.h"

/* Far above any real device, and low enough for products of it to fit an int. */
#define MAX_WARPS_PER_SM 4096

static WfWord
name_arch (const WfDevice *self)
{
  return wf_code_format ((WfCode){ self->cc });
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
  wf_records_add_text (records, "driver", wf_text_or_null (self->driver));
  wf_records_add_text (records, "driver_cuda", wf_text_or_null (self->driver_cuda));
  wf_records_add_text (records, "runtime_cuda", wf_text_or_null (self->runtime_cuda));
}

gboolean
wf_device_read (WfMembers object, WfDevice *out_device, GError **error)
{
  const char *arch = wf_members_get_text (object, "device_arch");
  WfDevice device = {
    .index = wf_members_get_int (object, "device_index"),
    .sm_count = wf_members_get_int (object, "device_sms"),
    .max_warps_per_sm = wf_members_get_int (object, "device_warps_per_sm"),
    .memory_bytes = wf_members_get_count (object, "device_memory"),
  };
  WfCode code;

  wf_members_copy_line (object, "device", device.name, sizeof device.name);
  wf_members_copy_line (object, "driver", device.driver, sizeof device.driver);
  wf_members_copy_line (object, "driver_cuda", device.driver_cuda, sizeof device.driver_cuda);
  wf_members_copy_line (object, "runtime_cuda", device.runtime_cuda, sizeof device.runtime_cuda);
  if (*device.name == '\0' || arch == NULL || !wf_code_parse (arch, &code) || device.sm_count < 1
      || device.max_warps_per_sm < 1 || device.max_warps_per_sm > MAX_WARPS_PER_SM)
    return wf_refuse (error, "the device is not described");

  device.cc = code.cc;
  *out_device = device;
  return TRUE;
}

typedef struct
{
  WfJobCall call;
  GArray *devices;
} Search;

static gboolean
take_device (WfJobCall *call, const WfJobEvent *event, GError **error)
{
  WfDevice device;

  return wf_device_read (WF_MEMBERS (event->values), &device, error)
         && g_array_append_val (((Search *)call)->devices, device) != NULL;
}

GArray *
wf_devices_request (WfJobClient *client, GError **error)
{
  Search search = { { take_device }, g_array_new (FALSE, FALSE, sizeof (WfDevice)) };

  if (!wf_job_client_run (client, &search.call, json_pack ("{ss}", "job", "devices"), error))
    g_clear_pointer (&search.devices, g_array_unref);
  return search.devices;
}

void
wf_devices_send (const GArray *devices, WfJobServer *server)
{
  WF_FOREACH (const WfDevice, device, devices)
    {
      wf_device_add_to (device, server->records);
      wf_job_server_send (server, "device");
    }
}
