#include "output/wf-views.h"

#include "advice/wf-row-record.h"

void
wf_export_report (GString *out, const WfReport *report, WfFormat format)
{
  g_autoptr (WfRecords) records = NULL;

  if (format == WF_FORMAT_HEADER)
    wf_header_append (out, report);
  else if (!wf_format_has_records (format))
    wf_report_append_text (out, report, format);
  else
    {
      records = wf_export_begin (out, format, "kernels");
      for (guint i = 0; i < report->rows->len; i++)
        {
          wf_records_add_row (records, wf_report_get_row (report, i));
          wf_records_end (records);
        }
      wf_export_end (records, report->warnings);
    }
}
