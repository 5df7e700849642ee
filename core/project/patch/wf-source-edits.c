#include "project/patch/wf-source-edits.h"

#include "project/source/wf-kernel-syntax.h"

#include <string.h>

/* A figure is multiplied by `times`, and divided by `over`. */
typedef struct
{
  gint64 times, over;
  gboolean rounds_up;
  int per_sm; /* If set, the figure becomes `times`, which is this many for each SM. */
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
  const char *old
      = span.source != NULL && span.source->path != NULL ? span.source->bytes + span.offset : NULL;

  return old != NULL
         && wf_text_count_lines (old, old + span.length)
                == wf_text_count_lines (code, code + strlen (code))
         && wf_patch_replace (patch, span.source->path, span.offset, span.length, code);
}

/* It keeps a suffix, as in 256u. NULL if the result is not whole, and is not to be rounded. */
static char *
dup_scaled_literal (const char *text, Ratio ratio)
{
  char *suffix;
  const gint64 value = g_ascii_strtoll (text, &suffix, 0);

  return suffix[strspn (suffix, "uUlL")] == '\0' && value <= G_MAXINT
                 && (ratio.rounds_up || value * ratio.times % ratio.over == 0)
             ? g_strdup_printf ("%" G_GINT64_FORMAT "%s",
                                (value * ratio.times + ratio.over - 1) / ratio.over, suffix)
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

/* Makes the operand in @text the expression for its scaled value. */
static void
apply_ratio (GString *text, Ratio ratio)
{
  if (ratio.per_sm > 0)
    g_string_printf (text, "%d * %" G_GINT64_FORMAT " /* SMs */", ratio.per_sm,
                     ratio.times / ratio.per_sm);
  else if (ratio.times > 1)
    g_string_append_printf (text, " * %" G_GINT64_FORMAT, ratio.times);
  if (ratio.over > 1 && ratio.rounds_up)
    g_string_append_printf (g_string_prepend_c (text, '('), " + %" G_GINT64_FORMAT ")",
                            ratio.over - 1);
  if (ratio.over > 1)
    g_string_append_printf (text, " / %" G_GINT64_FORMAT, ratio.over);
}

static Ratio
find_shared_ratio (WfShape before, WfShape after)
{
  Ratio ratio = make_ratio (wf_shape_get_volume (after), wf_shape_get_volume (before));

  ratio.rounds_up = TRUE;
  return ratio;
}

char *
wf_edit_dup_scaled_shared (const char *bytes, WfShape before, WfShape after)
{
  GString *text = g_string_new (bytes);

  apply_ratio (text, find_shared_ratio (before, after));
  return g_string_free (text, FALSE);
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

/* Rounding `(n + 31) / 32` up to eighths gives `(n + 255) / 256`. NULL for any other form. */
static char *
dup_scaled_quotient (const char *text, Ratio ratio)
{
  g_autoptr (GRegex) regex = g_regex_new (
      "^\\(([\\w.]+) ?\\+ ?([1-9]\\d{0,3})\\) ?/ ?([1-9]\\d{0,3})$", G_REGEX_RAW, 0, NULL);
  g_auto (GStrv) parts = g_regex_split (regex, text, 0);
  const gint64 divisor = g_strv_length (parts) > 3 ? g_ascii_strtoll (parts[3], NULL, 10) : 0;

  return ratio.rounds_up && ratio.times == 1 && divisor > 0
                 && g_ascii_strtoll (parts[2], NULL, 10) == divisor - 1
             ? g_strdup_printf ("(%s + %" G_GINT64_FORMAT ") / %" G_GINT64_FORMAT, parts[1],
                                divisor * ratio.over - 1, divisor * ratio.over)
             : NULL;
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
  literal = g_ascii_isdigit (*old) && ratio.per_sm == 0 ? dup_scaled_literal (old, ratio)
                                                        : dup_scaled_quotient (old, ratio);
  if (literal != NULL)
    return replace (patch, span, literal);
  g_string_printf (text, needs_parentheses (code, range) ? "(%s)" : "%s", old);
  apply_ratio (text, ratio);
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
      g_autoptr (GString) side = g_string_new (name);

      g_string_append_printf (side, ".%c", 'x' + axis);
      apply_ratio (side, ratios[axis]);
      g_string_append_printf (text, "%s%s", side->str, axis < 2 ? ", " : ")");
    }
  return replace (patch, span, text->str);
}

static gboolean
changes (Ratio ratio)
{
  return ratio.times != ratio.over || ratio.per_sm > 0;
}

/* Scales each side of the dim3 or the number in @range by its one of the three @ratios. */
static gboolean
scale (GPtrArray *patch, const WfUserCode *code, WfTokenRange range, const Ratio *ratios,
       gboolean asserts_integers)
{
  const WfTokenRange sides = wf_token_range_get_sides (code, range);

  if ((changes (ratios[0]) || changes (ratios[1]) || changes (ratios[2]))
      && is_dim3_variable (code, range))
    return scale_variable (patch, code, range, ratios);
  for (int axis = 0; axis < 3; axis++)
    {
      const WfTokenRange side
          = wf_token_range_get_item (code, sides.first < sides.end ? sides : range, axis);

      if (changes (ratios[axis])
          && (side.first == side.end
              || !scale_number (patch, code, side, ratios[axis], asserts_integers)))
        return FALSE;
    }
  return TRUE;
}

static Ratio
find_grid_ratio (WfShape before, const WfDimensions *after, int axis)
{
  const WfDimensions old = { before, .is_crossed = after->is_crossed };
  Ratio ratio
      = make_ratio (wf_dimensions_get_step (&old, axis), wf_dimensions_get_step (after, axis));

  ratio.rounds_up = after->rule == WF_GRID_ROUNDED_UP;
  if (after->rule == WF_GRID_PER_SM && axis == 0)
    return (Ratio){ after->grid.x, 1, .per_sm = after->blocks_per_sm };
  return after->rule == WF_GRID_KEPT || after->rule == WF_GRID_PER_SM ? (Ratio){ 1, 1 } : ratio;
}

gboolean
wf_edit_site (GPtrArray *patch, const WfUserCode *code, const WfLaunchSyntax *launch,
              WfShape before, const WfDimensions *after, gboolean asserts_integers)
{
  Ratio block[3], grid[3];

  for (int axis = 0; axis < 3; axis++)
    {
      block[axis]
          = make_ratio (wf_shape_get_side (after->block, axis), wf_shape_get_side (before, axis));
      grid[axis] = find_grid_ratio (before, after, axis);
    }
  return !launch->is_in_struct && scale (patch, code, launch->block, block, asserts_integers)
         && scale (patch, code, launch->grid, grid, asserts_integers);
}

gboolean
wf_edit_shared (GPtrArray *patch, const WfUserCode *code, const WfLaunchSyntax *launch,
                WfShape before, WfShape after)
{
  return launch->shared.first < launch->shared.end
         && scale_number (patch, code, launch->shared, find_shared_ratio (before, after), FALSE);
}

/* -1 unless there is exactly one. */
static int
find_kernel (const WfUserCode *code, const char *name)
{
  g_autoptr (GArray) found = wf_kernel_syntax_find (code, name);

  return found->len == 1 ? g_array_index (found, int, 0) : -1;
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
  const int old = wf_kernel_syntax_find_in_head (code, index, WF_REGISTER_LIMITS);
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

gboolean
wf_edit_body_start (GPtrArray *patch, const WfUserCode *code, const char *name,
                    const char *statement)
{
  const int index = find_kernel (code, name);
  const WfCodeToken *brace = wf_token_at (code, wf_kernel_syntax_get_body (code, index).first - 1);
  g_autofree char *text = g_strconcat ("{ ", statement, NULL);

  return index >= 0 && brace->spelling == brace->use
         && replace (patch, wf_source_span_of_tokens (brace->spelling, brace->spelling + 1), text);
}
