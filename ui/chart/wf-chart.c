#include "chart/wf-chart.h"

#include "base/wf-arrays.h"

static void
clear_mark (gpointer data)
{
  const WfMark *mark = data;

  g_free (mark->label);
  g_free (mark->readout);
}

WfChart *
wf_chart_new (const char *title, WfScale x, WfScale y)
{
  WfChart *self = g_new0 (WfChart, 1);

  self->title = g_strdup (title);
  self->description = g_string_new (NULL);
  self->x = x;
  self->y = y;
  self->spans = g_array_new (FALSE, FALSE, sizeof (WfSpan));
  self->tiles = g_array_new (FALSE, FALSE, sizeof (WfTile));
  self->marks = wf_array_new (sizeof (WfMark), clear_mark);
  self->keys = g_array_new (FALSE, FALSE, sizeof (WfKey));
  return self;
}

void
wf_chart_free (WfChart *self)
{
  g_free (self->title);
  g_free (self->caption);
  g_string_free (self->description, TRUE);
  g_array_unref (self->spans);
  g_array_unref (self->tiles);
  g_array_unref (self->marks);
  g_array_unref (self->keys);
  g_free (self);
}

WfMark *
wf_chart_add_mark (WfChart *self, WfSymbol symbol, double x, double y)
{
  const WfMark mark = { .symbol = symbol, .at = { x, y } };

  g_array_append_val (self->marks, mark);
  return &g_array_index (self->marks, WfMark, self->marks->len - 1);
}

void
wf_chart_add_key (WfChart *self, WfSymbol symbol, WfRgb color, const char *label)
{
  WfKey key = { symbol, color };

  g_strlcpy (key.label.text, label, sizeof key.label.text);
  WF_FOREACH (const WfKey, other, self->keys)
    if (g_str_equal (other->label.text, key.label.text))
      return;
  g_array_append_val (self->keys, key);
}
