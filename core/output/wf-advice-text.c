#include "output/wf-views.h"

void
wf_advice_append (GString *out, const WfAdvice *advice, WfFormat format)
{
  if (format == WF_FORMAT_MARKDOWN)
    {
      g_string_append (out, "- ");
      wf_markdown_append_text (out, advice->text);
      g_string_append (out, advice->code != NULL ? "\n\n" : "\n");
    }
  else
    wf_paragraph_append (out, advice->kind < WF_N_FINDINGS ? "! " : "- ", advice->text);

  /* In Markdown too, since indented code has no closing mark that a name could imitate. */
  if (advice->code != NULL)
    g_string_append_printf (out, "      %s\n", advice->code);
}
