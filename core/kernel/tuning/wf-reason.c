#include "kernel/tuning/wf-reason.h"

#include "base/wf-text.h"

#include <string.h>

static const char *const sentences[] = {
#define REASON(id, sentence) [WF_REASON_##id] = (sentence),
#include "kernel/tuning/wf-reasons.def"
#undef REASON
};

static void
append_figure (GString *out, double figure, const char *style)
{
  if (g_str_equal (style, "count"))
    g_string_append (out, WF_COUNT ((gint64)figure));
  else if (g_str_equal (style, "number"))
    g_string_append (out, WF_NUMBER (figure, 0));
  else if (g_str_equal (style, "ns"))
    g_string_append (out, wf_word_duration ((gint64)figure).text);
  else if (g_str_equal (style, "ratio"))
    g_string_append (out, wf_word_fixed (figure, 2).text);
  else if (g_str_equal (style, "percent"))
    g_string_append (out, WF_PERCENT (figure));
  else if (g_str_equal (style, "share"))
    g_string_append (out, wf_word_rough_percent (figure).text);
  else if (g_str_equal (style, "bandwidth"))
    g_string_append (out, wf_word_bandwidth (figure).text);
  else if (g_str_equal (style, "headroom"))
    g_string_append (out, wf_word_headroom (figure).text);
  else if (g_str_equal (style, "power"))
    g_string_append_printf (out, "%.0e", figure);
  else if (g_str_equal (style, "proof"))
    g_string_append (out, sentences[figure != 0 ? WF_REASON_PROVED : WF_REASON_TESTED]);
  else
    g_string_append (out, WF_PLURAL ((gint64)figure, style));
}

/* Returns FALSE if the @field is a figure of 0, or a text that is NULL. */
static gboolean
append_field (GString *out, const WfReason *self, const char *field)
{
  if (g_ascii_isdigit (*field))
    append_figure (out, self->figures[*field - '0'], field + 2);
  else if (g_str_equal (field, "text") && self->text == NULL)
    return FALSE;
  else if (!g_str_equal (field, "launch"))
    g_string_append (out, g_str_equal (field, "text") ? self->text : self->other_text);
  else if (self->text == NULL)
    g_string_append (out, "its launches whose grids were too many to list");
  else
    g_string_append_printf (out, "%s launch %s", *self->text == '<' ? "its" : "the", self->text);
  return !g_ascii_isdigit (*field) || self->figures[*field - '0'] != 0;
}

char *
wf_reason_dup_text (const WfReason *self)
{
  GString *out;
  gsize option_start = 0;
  gboolean keeps_option = TRUE;

  if (self->id == WF_REASON_NONE)
    return NULL;
  out = g_string_new (NULL);
  for (const char *next = sentences[self->id]; *next != '\0'; next++)
    if (*next == '{')
      {
        g_autofree char *field = g_strndup (next + 1, strcspn (next + 1, "}"));

        keeps_option = append_field (out, self, field);
        next += strlen (field) + 1;
      }
    else if (*next == '[')
      option_start = out->len;
    else if (*next != ']')
      g_string_append_c (out, *next);
    else if (!keeps_option)
      g_string_truncate (out, option_start);
  return g_string_free (out, FALSE);
}
