#include "project/wf-variation.h"

#include "base/wf-arrays.h"
#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "kernel/tuning/wf-edit.h"
#include "project/source/wf-definitions.h"

#include <string.h>

struct WfVariation
{
  GPtrArray *names;
  GPtrArray *values; /* A GPtrArray of strings for each name. */
};

static gboolean
add_values (GPtrArray *values, const char *list)
{
  g_auto (GStrv) items = g_strsplit_set (list, ",; ", -1);

  for (gsize i = 0; items[i] != NULL && values->len <= WF_MAX_COMBINATIONS; i++)
    if (!g_regex_match_simple ("^(-?[\\w.]+)?\\z", items[i], G_REGEX_RAW, 0))
      return FALSE;
    else if (*items[i] != '\0'
             && !g_ptr_array_find_with_equal_func (values, items[i], g_str_equal, NULL))
      g_ptr_array_add (values, g_strdup (items[i]));
  return values->len > 0;
}

static gboolean
add_constant (const WfVariation *self, const char *text, gboolean needs_values, GError **error)
{
  g_autofree char *name = g_strstrip (g_strndup (text, strcspn (text, "=")));
  g_autofree char *shown = wf_text_dup_line (text, WF_SHOWN_NAME_CHARS);
  const char *list = strchr (text, '=');
  guint index;

  if (!g_ptr_array_find_with_equal_func (self->names, name, g_str_equal, &index))
    {
      index = self->names->len;
      g_ptr_array_add (self->names, g_strdup (name));
      g_ptr_array_add (self->values, g_ptr_array_new_with_free_func (g_free));
    }
  if (!g_regex_match_simple ("^[A-Za-z_]\\w*\\z", name, G_REGEX_RAW, 0)
      || (list != NULL ? !add_values (self->values->pdata[index], list + 1) : needs_values))
    return wf_refuse (error, "“%s”: expected a name and its values, as in TILE=8,16,32", shown);
  return wf_variation_count (self) <= WF_MAX_COMBINATIONS
         || wf_refuse (error, "these values give more combinations than the limit of %d",
                       WF_MAX_COMBINATIONS);
}

WfVariation *
wf_variation_new (const char *const *texts, gboolean needs_values, GError **error)
{
  g_autoptr (WfVariation) self = g_new (WfVariation, 1);

  self->names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->values = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  for (; *texts != NULL; texts++)
    if (!add_constant (self, *texts, needs_values, error))
      return NULL;
  return g_steal_pointer (&self);
}

void
wf_variation_free (WfVariation *self)
{
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->values);
  g_free (self);
}

const char *const *
wf_variation_get_names (const WfVariation *self)
{
  return (const char *const *)self->names->pdata;
}

const GPtrArray *
wf_variation_get_values (const WfVariation *self, guint name)
{
  return self->values->pdata[name];
}

guint
wf_variation_count (const WfVariation *self)
{
  guint count = 1;

  WF_FOREACH_PTR (const GPtrArray, values, self->values)
    count *= MAX (values->len, 1);
  return count;
}

/* The last name changes fastest. */
static const char *
get_value (const WfVariation *self, guint combination, guint name)
{
  const GPtrArray *values = self->values->pdata[name];

  for (guint i = name + 1; i < self->values->len; i++)
    combination /= ((const GPtrArray *)self->values->pdata[i])->len;
  return values->pdata[combination % values->len];
}

char *
wf_variation_dup_values (const WfVariation *self, guint combination)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->names->len; i++)
    g_string_append_printf (text, "%s%s=%s", i > 0 ? ";" : "", (const char *)self->names->pdata[i],
                            get_value (self, combination, i));
  return g_string_free (text, FALSE);
}

gboolean
wf_patch_replace_value (GPtrArray *patch, const char *file, guint offset, const char *old,
                        const char *value)
{
  g_autoptr (GString) code = g_string_new (value);

  for (int i = wf_text_count_lines (old, old + strlen (old)); i > 0; i--)
    g_string_append (code, " \\\n");
  return wf_patch_replace (patch, file, offset, strlen (old), code->str);
}

static void
add_span (GArray *spans, WfSourceSpan span)
{
  if (span.source != NULL)
    g_array_append_val (spans, span);
}

GArray *
wf_constant_dup_spans (const WfUserCode *code, const char *name)
{
  g_autoptr (GArray) definitions = wf_definitions_find_all (code, name);
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (WfSourceSpan));

  WF_FOREACH_PTR (const WfMacro, macro, code->macros)
    if (g_str_equal (macro->name->text, name) && !macro->is_function)
      add_span (spans, wf_source_span_of_tokens (macro->body, macro->end));
  /* A name that is only handed on, as in `kernel<TILE>`, follows by itself. */
  WF_FOREACH (const WfNameDefinition, definition, definitions)
    if (!wf_token_reads (code, definition->value.end - 1, name))
      add_span (spans, wf_token_range_get_span (code, definition->value));
  return spans;
}

gboolean
wf_variation_edit (const WfVariation *self, guint combination, guint name, const WfUserCode *code,
                   GPtrArray *patch)
{
  const char *text = self->names->pdata[name], *value = get_value (self, combination, name);
  g_autoptr (GArray) spans = wf_constant_dup_spans (code, text);
  gboolean is_defined = FALSE;

  WF_FOREACH (const WfSourceSpan, span, spans)
    {
      g_autofree char *old = wf_source_span_dup_text (*span);

      if (span->source->path == NULL)
        g_string_printf (wf_patch_add (patch, WF_PLACE_FLAG)->code, "-D%s=%s", text, value);
      is_defined |= span->source->path == NULL
                    || wf_patch_replace_value (patch, span->source->path, span->offset, old, value);
    }
  return is_defined;
}

gboolean
wf_refuse_constant (const char *name, GError **error)
{
  return wf_refuse (error,
                    "no file that compiles has a constant “%s”: a macro with a value, a -D flag, a "
                    "variable, an enumerator or a template's parameter",
                    name);
}
