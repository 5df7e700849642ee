/* Finds where names get their values, from the shapes of the tokens around them. */

#include "project/source/wf-definitions.h"

#include "base/wf-arrays.h"

static gboolean
is_name (const WfUserCode *code, int index)
{
  return wf_text_is_name (wf_token_at (code, index)->text);
}

static gboolean
is_type_end (const WfUserCode *code, int index)
{
  if (wf_token_is_any (code, index, " & && * "))
    return wf_token_is_any (code, index - 1, " const auto int unsigned long size_t dim3 ");
  if (wf_token_reads (code, index, ">"))
    return !wf_token_reads (code, index - 1, ">") && wf_token_match_angle (code, index) >= 0;
  return is_name (code, index)
         && !wf_token_is_any (
             code, index,
             " return else case do throw new goto sizeof struct class enum namespace ");
}

static gboolean
is_enum_body (const WfUserCode *code, int open)
{
  for (int at = open - 1;
       wf_token_reads (code, open, "{") && at >= 0 && !wf_token_is_any (code, at, " ; { } ) ");
       at--)
    if (wf_token_reads (code, at, "enum"))
      return TRUE;
  return FALSE;
}

static gboolean
is_declared (const WfUserCode *code, int index)
{
  const int parent = wf_token_at (code, index)->parent;

  if (!wf_token_is_any (code, index + 1, " = ( { ; , ) > : "))
    return FALSE;
  if (is_type_end (code, index - 1))
    return TRUE;
  if (is_enum_body (code, parent))
    return wf_token_is_any (code, index - 1, " { , ");
  /* It may be a later name of `int a = 1, b = 2;`. */
  return wf_token_reads (code, index - 1, ",")
         && (parent < 0
             || (wf_token_reads (code, parent, "{")
                 && !wf_token_is_any (code, parent - 1, " = ( , dim3 ")))
         && wf_token_is_any (code, index + 1, " = ( { ; ");
}

/* The expression that starts at @first. */
static WfTokenRange
find_expression (const WfUserCode *code, int first)
{
  int end = first;

  while (*wf_token_at (code, end)->text != '\0' && !wf_token_is_any (code, end, " ; ) ] } "))
    end = wf_token_skip (code, end);
  return wf_token_range_get_item (code, (WfTokenRange){ first, end }, 0);
}

gboolean
wf_definition_read (const WfUserCode *code, int index, WfNameDefinition *out)
{
  const int partner = wf_token_at (code, index + 1)->partner;

  *out = (WfNameDefinition){ WF_CONSTANT_VARIABLE, index, .axis = -1,
                             .is_declaration = is_declared (code, index) };
  if (wf_token_is_any (code, index - 1, " . -> "))
    return FALSE;
  if (wf_token_reads (code, index + 1, "="))
    out->value = find_expression (code, index + 2);
  else if (out->is_declaration && wf_token_is_any (code, index + 1, " ( { ")
           && wf_token_is_any (code, partner + 1, " ; , "))
    out->value = (WfTokenRange){ index + 2, partner };
  else if (wf_token_reads (code, index + 1, ".") && wf_token_is_any (code, index + 2, " x y z ")
           && wf_token_reads (code, index + 3, "="))
    {
      out->axis = *wf_token_at (code, index + 2)->text - 'x';
      out->value = find_expression (code, index + 4);
    }
  return out->value.first < out->value.end;
}

/* The < of the template parameters among which @index is; or -1. */
static int
find_template_header (const WfUserCode *code, int index)
{
  for (int at = index; at > 0 && !wf_token_is_any (code, at, " ; { } ( "); at--)
    if (wf_token_reads (code, at, ")"))
      at = wf_token_at (code, at)->partner;
    else if (wf_token_reads (code, at, "<") && wf_token_reads (code, at - 1, "template"))
      return wf_token_match_angle (code, at) > index ? at : -1;
  return -1;
}

/* The end of the function or class whose head goes on at @index. */
static int
find_body_end (const WfUserCode *code, int index)
{
  while (*wf_token_at (code, index)->text != '\0' && !wf_token_is_any (code, index, " ; { "))
    index = wf_token_skip (code, index);
  return wf_token_skip (code, index);
}

static gboolean
is_visible (const WfUserCode *code, int declaration, int use)
{
  int parent = wf_token_at (code, declaration)->parent;

  if (find_template_header (code, declaration) >= 0)
    return use < find_body_end (code, declaration);
  if (wf_token_reads (code, parent, "("))
    return use < find_body_end (code, parent);
  if (is_enum_body (code, parent))
    parent = wf_token_at (code, parent)->parent;
  return parent < 0 || use < wf_token_at (code, parent)->partner;
}

int
wf_definitions_find_declaration (const WfUserCode *code, int use)
{
  const GArray *occurrences = wf_tokens_find (code, wf_token_at (code, use)->text);

  for (guint i = occurrences->len; i-- > 0 && !wf_token_reads (code, use - 1, "::");)
    {
      const int index = g_array_index (occurrences, int, i);

      if (index <= use && is_declared (code, index) && is_visible (code, index, use))
        return index;
    }
  return -1;
}

/* The name of the function or class that follows a template's parameters, which end at @index. */
static int
find_template_name (const WfUserCode *code, int index)
{
  for (; *wf_token_at (code, index)->text != '\0' && !wf_token_is_any (code, index, " ; { ");
       index = wf_token_skip (code, index))
    if (wf_token_is_any (code, index, " struct class using "))
      return index + 1;
    else if (is_name (code, index) && wf_token_reads (code, index + 1, "(")
             && !wf_token_is_any (
                 code, index,
                 " __launch_bounds__ __attribute__ __maxnreg__ __cluster_dims__ decltype "))
      return index;
  return -1;
}

/* Adds the arguments for the parameter at @index, which is in the list that @open opens. */
static void
add_arguments (const WfUserCode *code, int index, int open, GArray *out)
{
  const gboolean is_template = wf_token_reads (code, open, "<");
  const WfTokenRange list = { open + 1, is_template ? wf_token_match_angle (code, open)
                                                    : wf_token_at (code, open)->partner };
  const int owner = is_template ? find_template_name (code, list.end) : open - 1;
  WfNameDefinition definition
      = { is_template ? WF_CONSTANT_TEMPLATE_ARGUMENT : WF_CONSTANT_ARGUMENT, index, .axis = -1 };
  int number = 0;

  while (wf_token_range_get_item (code, list, number).end < MIN (index, list.end))
    number++;
  WF_FOREACH (const int, use, wf_tokens_find (code, wf_token_at (code, owner)->text))
    {
      const int angle
          = wf_token_reads (code, *use + 1, "<") && !wf_token_reads (code, *use + 2, "<")
                ? wf_token_match_angle (code, *use + 1)
                : -1;
      const int bracket = MAX (angle, *use) + 1;
      const WfTokenRange arguments
          = is_template ? (WfTokenRange){ *use + 2, angle }
                        : (WfTokenRange){ bracket + 1, wf_token_at (code, bracket)->partner };

      if (*use == owner
          || (!is_template
              && (is_type_end (code, *use - 1) || !wf_token_reads (code, bracket, "("))))
        continue;
      definition.value = wf_token_range_get_item (code, arguments, number);
      if (definition.value.first < definition.value.end)
        g_array_append_val (out, definition);
    }
  if (wf_token_reads (code, index + 1, "="))
    {
      definition.value
          = (WfTokenRange){ index + 2, wf_token_range_get_item (code, list, number).end };
      g_array_append_val (out, definition);
    }
}

/* Adds what the declaration at @index gives. */
static void
add_declared (const WfUserCode *code, int index, gboolean with_arguments, GArray *out)
{
  const int header = find_template_header (code, index), parent = wf_token_at (code, index)->parent;
  WfNameDefinition definition;

  if (header >= 0)
    add_arguments (code, index, header, out);
  else if (!wf_token_reads (code, parent, "(") && wf_definition_read (code, index, &definition))
    g_array_append_val (out, definition);
  else if (with_arguments && wf_token_reads (code, parent, "(")
           && !wf_token_is_any (code, parent - 1, " for if while switch "))
    add_arguments (code, index, parent, out);
}

GArray *
wf_definitions_find_all (const WfUserCode *code, const char *name)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (WfNameDefinition));

  WF_FOREACH (const int, index, wf_tokens_find (code, name))
    if (is_declared (code, *index))
      add_declared (code, *index, FALSE, found);
  return found;
}

/* Whether the declaration at @index is in a class, a namespace or an enum called @scope. */
static gboolean
is_member_of (const WfUserCode *code, int index, const char *scope)
{
  for (int at = wf_token_at (code, index)->parent - 1;
       at >= 0 && !wf_token_is_any (code, at, " ; { } "); at--)
    if (wf_token_reads (code, at, scope))
      return TRUE;
  return FALSE;
}

/* For a name that is qualified, or declared in no scope around its use. Unless its scope can be
 * told, it must have only one definition. */
static GArray *
dup_members (const WfUserCode *code, int use)
{
  const int before
      = wf_token_reads (code, use - 2, ">") ? wf_token_match_angle (code, use - 2) - 1 : use - 2;
  g_autoptr (GArray) all = wf_definitions_find_all (code, wf_token_at (code, use)->text);
  GArray *found = g_array_new (FALSE, FALSE, sizeof (WfNameDefinition));

  WF_FOREACH (const WfNameDefinition, definition, all)
    if (definition->kind == WF_CONSTANT_VARIABLE
        && (all->len == 1
            || (wf_token_reads (code, use - 1, "::")
                && is_member_of (code, definition->name, wf_token_at (code, before)->text))))
      g_array_append_vals (found, definition, 1);
  return found;
}

GArray *
wf_definitions_find (const WfUserCode *code, int use, int axis)
{
  const int declaration = wf_definitions_find_declaration (code, use);
  const GArray *occurrences = wf_tokens_find (code, wf_token_at (code, use)->text);
  GArray *found;

  if (declaration < 0)
    return dup_members (code, use);
  found = g_array_new (FALSE, FALSE, sizeof (WfNameDefinition));
  for (guint i = occurrences->len; i-- > 0 && g_array_index (occurrences, int, i) > declaration;)
    {
      const int index = g_array_index (occurrences, int, i);
      WfNameDefinition assignment;

      if (index >= use || !wf_definition_read (code, index, &assignment)
          || assignment.is_declaration || assignment.value.end > use
          || (assignment.axis >= 0 && assignment.axis != axis))
        continue;
      g_array_append_val (found, assignment);
      /* A statement that is sure to run hides all that came before it. */
      if (wf_token_is_any (code, index - 1, " ; { } ") && is_visible (code, index, use))
        return found;
    }
  add_declared (code, declaration, TRUE, found);
  return found;
}
