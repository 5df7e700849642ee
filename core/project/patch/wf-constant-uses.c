#include "project/patch/wf-constant-uses.h"

#include "base/wf-arrays.h"

#define MAX_DEPTH 16

typedef struct
{
  const WfUserCode *code;
  const GArray *launches;
  GPtrArray *reached;
  GPtrArray *uses; /* The WfSourceTokens at which the constant was seen to be expanded. */
  GHashTable *followed;
} Search;

static gboolean follow (const Search *self, int index, int depth);

/* Whether @index is in @range, and not among the arguments of a function that may do anything. */
static gboolean
flows_into (const WfUserCode *code, int index, WfTokenRange range)
{
  for (int open = wf_token_at (code, index)->parent; open >= range.first;
       open = wf_token_at (code, open)->parent)
    if ((wf_text_is_name (wf_token_at (code, open - 1)->text)
         || wf_token_reads (code, open - 1, ">"))
        && open > range.first
        && !wf_token_is_any (code, open - 1,
                             " dim3 min max ceil ceilf int unsigned float double size_t ")
        && !wf_token_reads (code, wf_token_match_angle (code, open - 1) - 1, "static_cast"))
      return FALSE;
  return index >= range.first && index < range.end;
}

/* Another file can use a variable that is neither local nor static nor constant. */
static gboolean
is_private (const WfUserCode *code, int declaration)
{
  const int body = wf_token_at (code, declaration)->parent;
  gboolean is_local = FALSE;

  for (int open = body; open >= 0; open = wf_token_at (code, open)->parent)
    is_local |= wf_token_reads (code, open, "{") && wf_token_reads (code, open - 1, ")");
  for (int at = declaration; at > body && !wf_token_is_any (code, at, " ; } "); at--)
    if (wf_token_is_any (code, at, " extern & "))
      return FALSE;
    else
      is_local |= wf_token_is_any (code, at, " const constexpr static ");
  /* What is left with a brace before it is an enumerator. */
  return is_local || wf_token_reads (code, declaration - 1, "{");
}

static gboolean
follow_variable (const Search *self, int name, int depth)
{
  const WfUserCode *code = self->code;
  const int declaration = wf_definitions_find_declaration (code, name);
  WfNameDefinition assignment;

  if (declaration < 0 || !is_private (code, declaration))
    return FALSE;
  if (!g_hash_table_add (self->followed, GINT_TO_POINTER (declaration + 1)))
    return TRUE;
  WF_FOREACH (const int, index, wf_tokens_find (code, wf_token_at (code, name)->text))
    {
      const int own = wf_definitions_find_declaration (code, *index);

      if ((own == declaration || own < 0) && *index != declaration
          && !wf_definition_read (code, *index, &assignment) && !follow (self, *index, depth + 1))
        return FALSE;
    }
  return TRUE;
}

/* Whether the value at @index goes nowhere but into launches. */
static gboolean
follow (const Search *self, int index, int depth)
{
  const WfUserCode *code = self->code;
  WfNameDefinition definition;

  WF_FOREACH (const WfLaunchSyntax, launch, self->launches)
    if (!launch->is_in_struct
        && (flows_into (code, index, launch->grid) || flows_into (code, index, launch->block)))
      {
        g_ptr_array_add (self->reached, (gpointer)launch);
        return TRUE;
      }
  for (int at = index - 1; at >= 0 && depth < MAX_DEPTH && !wf_token_reads (code, at, ";"); at--)
    if (wf_text_is_name (wf_token_at (code, at)->text) && wf_definition_read (code, at, &definition)
        && flows_into (code, index, definition.value))
      return (definition.is_declaration || wf_token_is_any (code, at - 1, " ; { } ) else "))
             && follow_variable (self, at, depth);
  return FALSE;
}

static gboolean are_all_expanded (const Search *self, const WfMacro *macro, int depth);

static gboolean
is_expanded (const Search *self, const WfMacro *macro, const WfSourceToken *token, int depth)
{
  if (token == macro->name || (!token->starts_line && g_str_equal (token[-1].text, "ifndef")))
    return TRUE;
  WF_FOREACH_PTR (const WfSourceToken, use, self->uses)
    if (use->source == token->source && use->line == token->line)
      return TRUE;
  WF_FOREACH_PTR (const WfMacro, other, self->code->macros)
    if (other->name->source == token->source && token >= other->body && token < other->end)
      return depth < MAX_DEPTH && are_all_expanded (self, other, depth + 1);
  return FALSE;
}

/* A macro may also be tested by #if, turned into a string, or used in lines that are not active. */
static gboolean
are_all_expanded (const Search *self, const WfMacro *macro, int depth)
{
  GHashTableIter each;
  gpointer value;

  for (g_hash_table_iter_init (&each, self->code->sources);
       g_hash_table_iter_next (&each, NULL, &value);)
    {
      const WfSourceText *source = value;

      for (guint i = 0; source != NULL && i < source->tokens->len; i++)
        if (wf_source_text_get_token (source, i)->text == macro->name->text
            && !is_expanded (self, macro, wf_source_text_get_token (source, i), depth))
          return FALSE;
    }
  return TRUE;
}

GPtrArray *
wf_constant_dup_launches (const WfUserCode *code, const GArray *launches,
                          const WfConstant *constant)
{
  g_autoptr (GPtrArray) reached = g_ptr_array_new (), uses = g_ptr_array_new ();
  g_autoptr (GHashTable) followed = g_hash_table_new (NULL, NULL);
  const Search self = { code, launches, reached, uses, followed };

  for (int i = 0; i < (int)code->tokens->len; i++)
    if (wf_token_at (code, i)->spelling == constant->literal)
      {
        g_ptr_array_add (uses, (gpointer)wf_token_at (code, i)->use);
        if (!follow (&self, i, 0))
          return NULL;
      }
  return constant->macro == NULL || are_all_expanded (&self, constant->macro, 0)
             ? g_steal_pointer (&reached)
             : NULL;
}
