#include "project/source/wf-macros.h"

#include "base/wf-arrays.h"

#define MAX_DEPTH 40
/* Macros can double their text at every level, so their expansion ends after this many tokens. */
#define MAX_TOKENS 2000000

typedef struct
{
  GHashTable *macros;
  GStringChunk *strings;
  const WfMacro *active[MAX_DEPTH];
  int depth;
  gint64 budget;
} Expander;

static void expand (Expander *self, const WfCodeToken *first, const WfCodeToken *end, GArray *out);

WfMacro *
wf_macro_new (const WfSourceToken *name, const WfSourceToken *end)
{
  WfMacro self = { name,
                   name + 1 < end && g_str_equal (name[1].text, "(")
                       && name[1].offset == name->offset + name->length,
                   name + 1, end };

  while (self.is_function && self.body < end && !g_str_equal (self.body[-1].text, ")"))
    self.body++;
  return g_memdup2 (&self, sizeof self);
}

static GArray *
new_tokens (void)
{
  return g_array_new (FALSE, FALSE, sizeof (WfCodeToken));
}

static const WfMacro *
find_macro (const Expander *self, const char *name)
{
  const WfMacro *macro = self->depth < MAX_DEPTH && self->budget > 0
                             ? g_hash_table_lookup (self->macros, name)
                             : NULL;

  for (int i = 0; i < self->depth && macro != NULL; i++)
    if (self->active[i] == macro)
      return NULL;
  return macro;
}

/* Collects the brackets and commas around the arguments that start at @open. */
static gboolean
find_delimiters (const WfCodeToken *open, const WfCodeToken *end, GPtrArray *out)
{
  int depth = 0;

  for (const WfCodeToken *at = open; at < end && *open->text == '('; at++)
    {
      depth += (*at->text == '(') - (*at->text == ')');
      if (at == open || depth == 0 || (depth == 1 && *at->text == ','))
        g_ptr_array_add (out, (gpointer)at);
      if (depth == 0)
        return TRUE;
    }
  return FALSE;
}

/* The number of the parameter @name, or -1. */
static int
find_parameter (const WfMacro *macro, const char *name, gboolean *out_is_rest)
{
  int number = 0;

  for (const WfSourceToken *at = macro->name + 2; macro->is_function && at < macro->body; at++)
    {
      number += *at->text == ',';
      if (*at->text == '.' ? g_str_equal (name, "__VA_ARGS__")
                           : wf_text_is_name (name) && g_str_equal (name, at->text))
        {
          *out_is_rest = *at->text == '.' || *at[1].text == '.';
          return number;
        }
    }
  return -1;
}

/* Joins the tokens on both sides of @joint, unless one is punctuation, as in `, ## __VA_ARGS__`. */
static void
paste (const Expander *self, GArray *tokens, guint joint)
{
  WfCodeToken *left
      = joint > 0 && joint < tokens->len ? &g_array_index (tokens, WfCodeToken, joint - 1) : NULL;
  g_autofree char *text = left != NULL ? g_strconcat (left[0].text, left[1].text, NULL) : NULL;

  if (left == NULL || (!g_ascii_isalnum (*left->text) && *left->text != '_'))
    return;
  left->text = g_string_chunk_insert_const (self->strings, text);
  g_array_remove_index (tokens, joint);
}

static void
substitute (Expander *self, const WfMacro *macro, const WfSourceToken *use,
            const GPtrArray *delimiters, GArray *out)
{
  for (const WfSourceToken *at = macro->body; at < macro->end; at++)
    {
      const gboolean follows_paste = g_str_equal (at[-1].text, "##");
      gboolean is_rest = FALSE;
      const int number = find_parameter (macro, at->text, &is_rest);
      const guint joint = out->len;

      if (g_str_equal (at->text, "##") || g_str_equal (at->text, "#"))
        continue;
      if (number < 0 || g_str_equal (at[-1].text, "#"))
        g_array_append_vals (out, &(WfCodeToken){ number < 0 ? at->text : "\"\"", at, macro, use },
                             1);
      else if ((guint)number + 1 < delimiters->len)
        {
          const WfCodeToken *first = (const WfCodeToken *)delimiters->pdata[number] + 1;
          const WfCodeToken *end
              = delimiters->pdata[is_rest ? delimiters->len - 1 : (guint)number + 1];

          if (follows_paste || (at + 1 < macro->end && g_str_equal (at[1].text, "##")))
            g_array_append_vals (out, first, end - first);
          else
            expand (self, first, end, out);
        }
      if (follows_paste)
        paste (self, out, joint);
    }
  WF_FOREACH (WfCodeToken, token, out)
    token->use = use;
  self->budget -= out->len + 1;
}

static void
expand (Expander *self, const WfCodeToken *first, const WfCodeToken *end, GArray *out)
{
  for (const WfCodeToken *at = first; at < end; at++)
    {
      const WfMacro *macro = find_macro (self, at->text);
      g_autoptr (GPtrArray) delimiters = macro != NULL ? g_ptr_array_new () : NULL;
      g_autoptr (GArray) body = NULL;

      if (macro == NULL || (macro->is_function && !find_delimiters (at + 1, end, delimiters)))
        {
          g_array_append_vals (out, at, 1);
          continue;
        }
      body = new_tokens ();
      self->active[self->depth++] = NULL;
      substitute (self, macro, at->use, delimiters, body);
      self->active[self->depth - 1] = macro;
      if (body->len > 0)
        expand (self, (const WfCodeToken *)body->data, (const WfCodeToken *)body->data + body->len,
                out);
      self->depth--;
      if (macro->is_function)
        at = delimiters->pdata[delimiters->len - 1];
    }
}

void
wf_macros_expand (GHashTable *macros, const WfSourceToken *first, const WfSourceToken *end,
                  GStringChunk *strings, GArray *out)
{
  g_autofree WfCodeToken *tokens = g_new (WfCodeToken, end - first + 1);

  for (const WfSourceToken *at = first; at < end; at++)
    tokens[at - first] = (WfCodeToken){ at->text, at, NULL, at };
  expand (&(Expander){ macros, strings, .budget = MAX_TOKENS - (gint64)out->len }, tokens,
          tokens + (end - first), out);
}
