/* Evaluates an expression by following its names. A name may have several definitions, and a ?: two
 * branches, so the evaluation is repeated with each combination of those choices. */

#include "project/source/wf-constants.h"

#include "base/wf-arrays.h"
#include "base/wf-text.h"

#include <string.h>

#define MAX_CHOICES 32
#define MAX_RUNS 512
#define MAX_STEPS 400
#define MAX_LOOKUPS 100
#define MAX_NAMED 6
#define INTEGER_WORDS                                                                              \
  " int unsigned signed long short const size_t uint uint32_t int32_t uint64_t int64_t uint16_t "

typedef struct
{
  const WfUserCode *code;
  GArray *constants;
  GHashTable *lookups; /* The definitions of each use and axis, which are the same in every run. */
  const WfNameDefinition *owner; /* The definition that is being evaluated. */
  int n_steps, n_choices;
  struct
  {
    guint taken, count;
  } choices[MAX_CHOICES];
} Run;

static gboolean evaluate (Run *self, WfTokenRange range, int axis, gint64 *out);

/* An index below @count, or @count itself if it cannot choose. */
static guint
choose (Run *self, guint count)
{
  if (count == 1)
    return 0;
  if (count == 0 || self->n_choices == MAX_CHOICES)
    return count;
  self->choices[self->n_choices].count = count;
  return self->choices[self->n_choices++].taken;
}

/* Moves on to the next combination, as an odometer does. */
static gboolean
advance (Run *self)
{
  for (int i = self->n_choices; i-- > 0;)
    {
      if (++self->choices[i].taken < self->choices[i].count)
        return TRUE;
      self->choices[i].taken = 0;
    }
  return FALSE;
}

WfConstant
wf_constant_at (const WfUserCode *code, int index, const WfNameDefinition *owner)
{
  const WfCodeToken *token = wf_token_at (code, index);

  if (token->macro != NULL && !token->macro->is_function)
    return (WfConstant){ token->spelling->source->path != NULL ? WF_CONSTANT_MACRO
                                                               : WF_CONSTANT_FLAG,
                         token->macro->name->text, token->spelling, token->macro };
  return owner != NULL
             ? (WfConstant){ owner->kind, wf_token_at (code, owner->name)->text, token->spelling }
             : (WfConstant){ .literal = token->spelling };
}

static gboolean
evaluate_literal (const Run *self, int index, gint64 *out)
{
  const WfConstant constant = wf_constant_at (self->code, index, self->owner);
  char *end;

  *out = g_ascii_strtoll (wf_token_at (self->code, index)->text, &end, 0);
  g_array_append_val (self->constants, constant);
  return end[strspn (end, "uUlL")] == '\0' && *out <= G_MAXINT;
}

static gboolean
evaluate_side (Run *self, WfTokenRange sides, int axis, gint64 *out)
{
  const WfTokenRange side = wf_token_range_get_item (self->code, sides, axis);

  /* A list of one may be a copy of another dim3. */
  if (wf_token_range_get_item (self->code, sides, 0).end == sides.end)
    return evaluate (self, sides, axis, out);
  return side.first < side.end && evaluate (self, side, 0, out);
}

/* NULL once too many names have been looked up. */
static const GArray *
get_definitions (const Run *self, int index, int axis)
{
  gpointer key = GSIZE_TO_POINTER (3 * (gsize)index + axis);

  if (!g_hash_table_contains (self->lookups, key)
      && g_hash_table_size (self->lookups) < MAX_LOOKUPS)
    g_hash_table_insert (self->lookups, key, wf_definitions_find (self->code, index, axis));
  return g_hash_table_lookup (self->lookups, key);
}

static gboolean
evaluate_name (Run *self, int index, int axis, gint64 *out)
{
  const GArray *definitions = get_definitions (self, index, axis);
  const guint choice = definitions != NULL ? choose (self, definitions->len) : 0;
  const WfNameDefinition *outer = self->owner;
  gboolean is_known;

  if (definitions == NULL || choice == definitions->len)
    return FALSE;
  self->owner = &g_array_index (definitions, WfNameDefinition, choice);
  is_known = evaluate_side (self, self->owner->value, self->owner->axis >= 0 ? 0 : axis, out);
  self->owner = outer;
  return is_known;
}

WfTokenRange
wf_token_range_get_sides (const WfUserCode *code, WfTokenRange range)
{
  const gboolean is_named = wf_token_is_any (code, range.first, " dim3 make_uint3 uint3 ");
  const int open = range.first + is_named;

  return wf_token_at (code, open)->partner == range.end - 1
                 && (is_named || wf_token_reads (code, open, "{"))
             ? (WfTokenRange){ open + 1, range.end - 1 }
             : (WfTokenRange){ 0 };
}

/* The operator of lowest precedence, and the last of those; or -1. A shift is two tokens. */
static int
find_operator (const WfUserCode *code, WfTokenRange range)
{
  static const char *const levels[] = { " ? ", " < > ", " + - ", " * / % " };

  for (gsize level = 0; level < G_N_ELEMENTS (levels); level++)
    {
      int found = -1;

      for (int at = wf_token_skip (code, range.first); at < range.end - 1;
           at = wf_token_skip (code, at))
        if (wf_token_is_any (code, at, levels[level]) && (level != 0 || found < 0)
            && (level != 1
                || (wf_token_reads (code, at + 1, wf_token_at (code, at)->text)
                    && !wf_token_is_any (code, at + 2, " :: ( > "))
                || (wf_token_reads (code, at, "<") && wf_token_reads (code, at + 1, "<"))))
          found = at;
      if (found >= 0)
        return found;
    }
  return -1;
}

static gboolean
evaluate_operator (Run *self, WfTokenRange range, int at, int axis, gint64 *out)
{
  const char sign = *wf_token_at (self->code, at)->text;
  int colon = range.end;
  gint64 a, b;

  if (sign == '?')
    {
      for (colon = at; colon < range.end && !wf_token_reads (self->code, colon, ":");)
        colon = wf_token_skip (self->code, colon);
      return evaluate (self,
                       choose (self, 2) == 0 ? (WfTokenRange){ at + 1, colon }
                                             : (WfTokenRange){ colon + 1, range.end },
                       axis, out);
    }
  if (axis > 0 || !evaluate (self, (WfTokenRange){ range.first, at }, 0, &a)
      || !evaluate (self, (WfTokenRange){ at + 1 + (sign == '<' || sign == '>'), range.end }, 0, &b)
      || (b == 0 && (sign == '/' || sign == '%')) || (b > 31 && (sign == '<' || sign == '>')))
    return FALSE;
  *out = sign == '+'   ? a + b
         : sign == '-' ? a - b
         : sign == '*' ? a * b
         : sign == '/' ? a / b
         : sign == '%' ? a % b
         : sign == '<' ? a << b
                       : a >> b;
  return *out >= 0 && *out <= G_MAXINT;
}

static gboolean
evaluate_call (Run *self, int name, WfTokenRange arguments, int axis, gint64 *out)
{
  const int callee
      = wf_token_reads (self->code, name, ">") ? wf_token_match_angle (self->code, name) - 1 : name;
  gint64 a, b;

  if (wf_token_is_any (self->code, callee, INTEGER_WORDS "static_cast "))
    return evaluate (self, arguments, axis, out);
  if (!wf_token_is_any (self->code, callee, " min max ")
      || !evaluate (self, wf_token_range_get_item (self->code, arguments, 0), 0, &a)
      || !evaluate (self, wf_token_range_get_item (self->code, arguments, 1), 0, &b))
    return FALSE;
  *out = wf_token_reads (self->code, callee, "min") ? MIN (a, b) : MAX (a, b);
  return TRUE;
}

static gboolean
evaluate (Run *self, WfTokenRange range, int axis, gint64 *out)
{
  const WfUserCode *code = self->code;
  const int last = range.end - 1, open = wf_token_at (code, last)->partner;
  const WfTokenRange sides = wf_token_range_get_sides (code, range);
  const int operator_index = find_operator (code, range);

  if (range.first >= range.end || ++self->n_steps > MAX_STEPS)
    return FALSE;
  if (sides.first < sides.end)
    return evaluate_side (self, sides, axis, out);
  if (operator_index >= 0)
    return evaluate_operator (self, range, operator_index, axis, out);
  if (open == range.first)
    return evaluate (self, (WfTokenRange){ open + 1, last }, axis, out);
  if (wf_token_reads (code, range.first, "("))
    return wf_token_is_any (code, range.first + 1, INTEGER_WORDS)
           && evaluate (self, (WfTokenRange){ wf_token_skip (code, range.first), range.end }, axis,
                        out);
  if (open > range.first)
    return evaluate_call (self, open - 1, (WfTokenRange){ open + 1, last }, axis, out);
  if (last > range.first + 1 && wf_token_reads (code, last - 1, ".")
      && wf_token_is_any (code, last, " x y z "))
    return axis == 0
           && evaluate (self, (WfTokenRange){ range.first, last - 1 },
                        *wf_token_at (code, last)->text - 'x', out);
  if (last > range.first && !wf_token_reads (code, last - 1, "::"))
    return FALSE;
  if (g_ascii_isdigit (*wf_token_at (code, last)->text))
    return axis == 0 && evaluate_literal (self, last, out);
  return evaluate_name (self, last, axis, out);
}

GArray *
wf_constants_find (const WfUserCode *code, WfTokenRange range, int axis, gint64 value)
{
  GArray *constants = g_array_new (FALSE, FALSE, sizeof (WfConstant));
  g_autoptr (GHashTable) lookups
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  Run run = { code, constants, lookups };
  int n_runs = 0;

  do
    {
      const guint n_before = constants->len;
      gint64 result;

      run.n_steps = run.n_choices = 0;
      if (!evaluate (&run, range, axis, &result) || result != value)
        g_array_set_size (constants, n_before);
    }
  while (advance (&run) && ++n_runs < MAX_RUNS);
  return constants;
}

static char *
dup_description (const WfConstant *self)
{
  const char *lead = self->kind == WF_CONSTANT_TEMPLATE_ARGUMENT ? "the template argument "
                     : self->kind == WF_CONSTANT_ARGUMENT        ? "the argument "
                                                                 : "";
  g_autofree char *file = self->kind != WF_CONSTANT_FLAG && self->literal->source->path != NULL
                              ? g_path_get_basename (self->literal->source->path)
                              : NULL;
  g_autofree char *text
      = file == NULL
            ? g_strdup_printf ("`-D%s`", self->name)
            : g_strdup_printf ("%s`%s` at %s:%d", lead, self->name, file,
                               self->macro != NULL ? self->macro->name->line : self->literal->line);

  return wf_text_dup_line (text, G_MAXINT);
}

char *
wf_constants_dup_text (const GArray *constants)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_free);
  GString *text;

  WF_FOREACH (const WfConstant, constant, constants)
    {
      g_autofree char *item = constant->name != NULL ? dup_description (constant) : NULL;

      if (item != NULL && !g_ptr_array_find_with_equal_func (items, item, g_str_equal, NULL))
        g_ptr_array_add (items, g_steal_pointer (&item));
    }
  if (items->len == 0)
    return NULL;
  text = g_string_new (items->pdata[0]);
  for (guint i = 1; i < MIN (items->len, MAX_NAMED); i++)
    g_string_append_printf (text, "%s%s", i + 1 < items->len ? ", " : " and ",
                            (const char *)items->pdata[i]);
  if (items->len > MAX_NAMED)
    g_string_append_printf (text, " and %u more", items->len - MAX_NAMED);
  return g_string_free (text, FALSE);
}
