#include "project/patch/wf-source-edits.h"

#include "base/wf-arrays.h"

#include <string.h>

/* A figure is multiplied by `times`, and divided by `over`. */
typedef struct
{
  gint64 times, over;
} Ratio;

static Ratio
make_ratio (gint64 times, gint64 over)
{
  gint64 divisor = times;

  for (gint64 rest = over, next; rest != 0; divisor = rest, rest = next)
    next = divisor % rest;
  return divisor > 0 && over > 0 ? (Ratio){ times / divisor, MAX (over / divisor, 1) }
                                 : (Ratio){ 1, 1 };
}

/* An edit keeps the number of lines, so that every site keeps its own. */
static gboolean
replace (GPtrArray *patch, WfSourceSpan span, const char *code)
{
  const char *old = span.source != NULL ? span.source->bytes + span.offset : NULL;

  return old != NULL
         && wf_text_count_lines (old, old + span.length)
                == wf_text_count_lines (code, code + strlen (code))
         && wf_patch_replace (patch, span.source->path, span.offset, span.length, code);
}

/* It keeps a suffix, as in 256u. NULL if the result is not whole. */
static char *
dup_scaled_literal (const char *text, Ratio ratio)
{
  char *suffix;
  const gint64 value = g_ascii_strtoll (text, &suffix, 0);

  return suffix[strspn (suffix, "uUlL")] == '\0' && value <= G_MAXINT
                 && value * ratio.times % ratio.over == 0
             ? g_strdup_printf ("%" G_GINT64_FORMAT "%s", value * ratio.times / ratio.over, suffix)
             : NULL;
}

/* Changes the one number that makes the side of @launch's block along @axis @side. */
static gboolean
edit_constant (GPtrArray *patch, const WfUserCode *code, const WfLaunchSyntax *launch, int axis,
               int side, int new_side, GArray *out_constants)
{
  g_autoptr (GArray) constants = wf_constants_find (code, launch->block, axis, side);
  g_autofree char *text = NULL;
  const WfSourceToken *literal;

  if (constants->len != 1)
    return FALSE;
  literal = g_array_index (constants, WfConstant, 0).literal;
  text = dup_scaled_literal (literal->text, make_ratio (new_side, side));
  if (text == NULL || !replace (patch, wf_source_span_of_tokens (literal, literal + 1), text))
    return FALSE;
  g_array_append_vals (out_constants, constants->data, 1);
  return TRUE;
}

gboolean
wf_edit_constants (GPtrArray *patch, const WfUserCode *code, const WfLaunchSyntax *launch,
                   WfShape before, WfShape after, GArray *out_constants)
{
  for (int axis = 0; axis < 3; axis++)
    {
      const int side = wf_shape_get_side (before, axis), new_side = wf_shape_get_side (after, axis);

      if (side != new_side
          && !edit_constant (patch, code, launch, axis, side, new_side, out_constants))
        return FALSE;
    }
  return TRUE;
}

static void
append_ratio (GString *text, Ratio ratio)
{
  if (ratio.times > 1)
    g_string_append_printf (text, " * %" G_GINT64_FORMAT, ratio.times);
  if (ratio.over > 1)
    g_string_append_printf (text, " / %" G_GINT64_FORMAT, ratio.over);
}

/* The body of a macro is not edited, because it may write other launches too. */
static WfSourceSpan
get_own_span (const WfUserCode *code, WfTokenRange range)
{
  return wf_token_at (code, range.end)->macro == NULL ? wf_token_range_get_span (code, range)
                                                      : (WfSourceSpan){ 0 };
}

static gboolean
needs_parentheses (const WfUserCode *code, WfTokenRange range)
{
  for (int at = range.first; at < range.end; at = wf_token_skip (code, at))
    if (!g_ascii_isalnum (*wf_token_at (code, at)->text)
        && !wf_token_is_any (code, at, " ( [ . -> :: * / % ")
        && !wf_text_is_name (wf_token_at (code, at)->text))
      return TRUE;
  return FALSE;
}

static gboolean
scale_number (GPtrArray *patch, const WfUserCode *code, WfTokenRange range, Ratio ratio,
              gboolean asserts_integers)
{
  const WfSourceSpan span = get_own_span (code, range);
  g_autofree char *old = NULL, *literal = NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (span.source == NULL)
    return FALSE;
  old = wf_source_span_dup_text (span);
  literal = g_ascii_isdigit (*old) ? dup_scaled_literal (old, ratio) : NULL;
  if (literal != NULL)
    return replace (patch, span, literal);
  g_string_printf (text, needs_parentheses (code, range) ? "(%s)" : "%s", old);
  append_ratio (text, ratio);
  if (asserts_integers)
    g_string_append (g_string_prepend (text, "(("), ") | 0)");
  return replace (patch, span, text->str);
}

static gboolean
is_dim3_variable (const WfUserCode *code, WfTokenRange range)
{
  const int declaration
      = range.end == range.first + 1 ? wf_definitions_find_declaration (code, range.first) : -1;
  const int parent = wf_token_at (code, declaration)->parent;

  for (int at = declaration - 1; at > parent && !wf_token_is_any (code, at, " ; } "); at--)
    if (wf_token_reads (code, at, "dim3") && wf_token_at (code, at)->parent == parent)
      return TRUE;
    else if (wf_token_reads (code, at, ",") && wf_token_reads (code, parent, "("))
      break;
  return wf_token_reads (code, declaration + 1, "=")
         && wf_token_reads (code, declaration + 2, "dim3");
}

static gboolean
scale_variable (GPtrArray *patch, const WfUserCode *code, WfTokenRange range, const Ratio *ratios)
{
  const WfSourceSpan span = get_own_span (code, range);
  g_autofree char *name = span.source != NULL ? wf_source_span_dup_text (span) : NULL;
  g_autoptr (GString) text = g_string_new ("dim3(");

  for (int axis = 0; axis < 3 && name != NULL; axis++)
    {
      g_string_append_printf (text, "%s.%c", name, 'x' + axis);
      append_ratio (text, ratios[axis]);
      g_string_append (text, axis < 2 ? ", " : ")");
    }
  return replace (patch, span, text->str);
}

/* Multiplies each side of the dim3 or the number in @range by that of @times over that of @over. */
static gboolean
scale (GPtrArray *patch, const WfUserCode *code, WfTokenRange range, WfShape times, WfShape over,
       gboolean asserts_integers)
{
  const Ratio ratios[] = { make_ratio (times.x, over.x), make_ratio (times.y, over.y),
                           make_ratio (times.z, over.z) };
  const WfTokenRange sides = wf_token_range_get_sides (code, range);

  if (is_dim3_variable (code, range))
    return scale_variable (patch, code, range, ratios);
  for (int axis = 0; axis < 3; axis++)
    {
      const WfTokenRange side
          = wf_token_range_get_item (code, sides.first < sides.end ? sides : range, axis);

      if (ratios[axis].times != ratios[axis].over
          && (side.first == side.end
              || !scale_number (patch, code, side, ratios[axis], asserts_integers)))
        return FALSE;
    }
  return TRUE;
}

gboolean
wf_edit_site (GPtrArray *patch, const WfUserCode *code, const WfLaunchSyntax *launch,
              WfShape before, WfShape after, gboolean asserts_integers)
{
  return !launch->is_in_struct
         && scale (patch, code, launch->block, after, before, asserts_integers)
         && scale (patch, code, launch->grid, before, after, asserts_integers);
}

/* The index of the first of @words in the head of the function whose name is at @index, or -1. */
static int
find_in_head (const WfUserCode *code, int index, const char *words)
{
  for (int at = index; at >= 0 && !wf_token_is_any (code, at, " ; { } "); at--)
    if (wf_token_is_any (code, at, words))
      return at;
  return -1;
}

/* -1 unless there is exactly one. */
static int
find_kernel (const WfUserCode *code, const char *name)
{
  int found = -1;

  WF_FOREACH (const int, index, wf_tokens_find (code, name))
    if (wf_token_reads (code, *index + 1, "(")
        && wf_token_reads (code, wf_token_skip (code, *index + 1), "{")
        && find_in_head (code, *index, " __global__ ") >= 0)
      {
        if (found >= 0)
          return -1;
        found = *index;
      }
  return found;
}

static gboolean
replace_attribute (GPtrArray *patch, const WfUserCode *code, int old, const char *attribute)
{
  const int close = wf_token_at (code, old + 1)->partner;
  const int first_end = wf_token_range_get_item (code, (WfTokenRange){ old + 2, close }, 0).end;
  const gboolean keeps_first = g_str_has_prefix (attribute, wf_token_at (code, old)->text)
                               && strchr (attribute, ',') != NULL;
  const WfCodeToken *first = wf_token_at (code, keeps_first ? first_end : old),
                    *last = wf_token_at (code, close);

  return close >= 0 && first->spelling == first->use && last->spelling == last->use
         && replace (patch, wf_source_span_of_tokens (first->spelling, last->spelling + 1),
                     keeps_first ? strchr (attribute, ',') : attribute);
}

gboolean
wf_edit_bound (GPtrArray *patch, const WfUserCode *code, const char *name, const char *attribute,
               const WfSourceToken **out_name)
{
  int index = find_kernel (code, name);
  const int old = find_in_head (code, index, " __launch_bounds__ __maxnreg__ ");
  g_autofree char *text = g_strconcat (attribute, " ", NULL);
  const WfCodeToken *start;

  *out_name = wf_token_at (code, index)->use;
  if (index < 0 || old >= 0)
    return index >= 0 && replace_attribute (patch, code, old, attribute);
  while (wf_token_reads (code, index - 1, "::"))
    index -= 2;
  start = wf_token_at (code, index);
  return start->spelling == start->use
         && wf_patch_replace (patch, start->spelling->source->path, start->spelling->offset, 0,
                              text);
}
