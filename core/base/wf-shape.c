#include "base/wf-shape.h"

WfWord
wf_shape_format (WfShape shape)
{
  WfWord word;

  if (shape.z > 1)
    g_snprintf (word.text, sizeof word.text, "%dx%dx%d", shape.x, shape.y, shape.z);
  else
    g_snprintf (word.text, sizeof word.text, "%dx%d", shape.x, shape.y);
  return word;
}

WfWord
wf_shape_format_short (WfShape shape)
{
  return shape.y > 1 || shape.z > 1 ? wf_shape_format (shape) : wf_word_count (shape.x);
}
