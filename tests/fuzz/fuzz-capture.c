/* The files of a kept capture: its index, a launch, and a cubin. */

#include "base/wf-error.h"
#include "capture/wf-capture-set.h"
#include "capture/wf-tune-options.h"
#include "fuzz.h"
#include "input/binary/wf-cubin-parts.h"
#include "output/wf-views.h"
#include "replay/wf-layout.h"

#include <elf.h>

static gboolean
read_index (const char *bytes, gsize length, GError **error)
{
  g_autoptr (WfCatalog) catalog = wf_catalog_new ();
  g_autoptr (WfTrace) trace
      = wf_trace_new (&(WfTraceRequest){ (const char *[]){ "kept", NULL } }, NULL);
  g_autoptr (GArray) entries = wf_capture_index_read (bytes, length, trace, catalog, error);
  g_autoptr (WfReport) report = NULL;

  if (entries == NULL)
    return FALSE;
  for (guint i = 0; i < entries->len; i++)
    g_assert (g_array_index (entries, WfCaptureEntry, i).launch
              < wf_launch_list_get_length (trace->launches));
  g_array_unref (wf_tune_options_select (&(WfTuneOptions){ .is_kept = TRUE }, trace->launches));
  report = wf_report_new (trace->launches, catalog, &(WfReportOptions){ WF_NO_TARGET });
  for (WfFormat format = 0; format <= WF_FORMAT_HEADER && report->rows->len > 0; format++)
    g_bytes_unref (wf_export_report_to_bytes (report, format));
  return TRUE;
}

/* Every byte of every region must lie in exactly one piece. */
static gboolean
read_launch (GBytes *launch, GError **error)
{
  g_autoptr (WfCapture) capture = wf_capture_new (launch, error);
  g_autoptr (WfLayout) layout = capture != NULL ? wf_layout_new (capture, error) : NULL;
  guint64 n_missing = 0;

  if (layout == NULL)
    return FALSE;
  for (guint i = 0; i < capture->header.n_regions; i++)
    n_missing += capture->regions[i].length;
  for (guint i = 0; i < layout->pieces->len; i++)
    {
      const WfPiece *piece = wf_layout_get_piece (layout, i);
      gsize end = 0;

      for (guint j = 0; j < piece->n_parts; j++)
        {
          const WfPiecePart *part = wf_layout_get_part (layout, piece, j);

          g_assert (part->offset >= end);
          end = part->offset + part->source.length;
          n_missing -= part->source.length;
        }
      g_assert (end <= piece->length && piece->length <= WF_PIECE_BYTES);
    }
  g_assert (n_missing == 0);
  return TRUE;
}

gboolean
fuzz_read (WfReader *reader, const char *bytes, gsize length, GError **error)
{
  g_autoptr (GBytes) file = g_bytes_new_static (bytes, length);

  if (length > 0 && *bytes == ELFMAG0)
    {
      g_strfreev (wf_cubin_dup_variables (file, FALSE));
      g_strfreev (wf_cubin_dup_options (file));
      wf_cubin_find_checksum (file, "scale");
    }
  else if (!(length > 0 && *bytes == '{' ? read_index (bytes, length, error)
                                         : read_launch (file, error)))
    return FALSE;
  return wf_refuse (error, "it is sound, and has no kernels for the reader");
}
