#include "output/wf-views.h"

void
wf_finding_append (GString *out, const WfFinding *finding, WfFormat format)
{
  if (format == WF_FORMAT_MARKDOWN)
    {
      g_string_append (out, "- ");
      wf_markdown_append_text (out, finding->text);
      g_string_append (out, finding->code != NULL ? "\n\n" : "\n");
    }
  else
    wf_paragraph_append (out, finding->severity <= WF_FINDING_WARNING ? "! " : "- ", finding->text);

  /* In Markdown too, since indented code has no closing mark that a name could imitate. */
  if (finding->code != NULL)
    g_string_append_printf (out, "      %s\n", finding->code);
}
