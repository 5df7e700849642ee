#include "fuzz.h"
#include "kernel/wf-freedom.h"
#include "toolchain/freedom/wf-analysis.h"
#include "toolchain/ptx/wf-ptx-isolate.h"
#include "toolchain/wf-ptx-footprint.h"
#include "toolchain/wf-ptx-meter.h"
#include "toolchain/wf-ptx-text.h"
#include "toolchain/wf-ptx-traits.h"

static void
rewrite (const char *bytes, gsize length)
{
  static const WfRegisterCap cap = { 32, 256, 8, TRUE };
  WfMeter meter;
  g_autofree char *text = g_strndup (bytes, length);
  g_auto (GStrv) entries = wf_ptx_dup_entries (text);
  g_autofree WfRegisterCap *caps = g_new (WfRegisterCap, g_strv_length (entries));

  for (gsize i = 0; entries[i] != NULL; i++)
    caps[i] = cap;
  g_free (wf_ptx_dup_with_caps (text, (const char *const *)entries, caps));
  if (entries[0] == NULL)
    return;
  wf_ptx_traits_find (text, entries[0]);
  g_free (wf_ptx_dup_with_footprint (text, entries[0]));
  meter = wf_meter_make (text, entries[0], 1);
  wf_meter_clear (&meter);
}

gboolean
fuzz_read (WfReader *reader, const char *bytes, gsize length, GError **error)
{
  g_autoptr (WfPtxModule) module = wf_ptx_module_new (length > 0 ? bytes : "", length);
  g_autoptr (WfAnalysis) analysis = wf_analysis_new (module);

  for (guint i = 0; i < module->functions->len; i++)
    {
      WfLaunch launch = wf_reader_start_launch (reader, 0);

      launch.build.facts = wf_analysis_examine (analysis, module->functions->pdata[i]);
      g_free (wf_build_dup_freedom_reason (&launch.build));
      wf_reader_add (reader, &launch, WF_ORIGIN_CODE);
    }
  if (module->functions->len > 0)
    g_free (wf_ptx_dup_isolated (module, (WfToken){ bytes, length }, module->functions->pdata[0]));
  rewrite (length > 0 ? bytes : "", length);
  return TRUE;
}
