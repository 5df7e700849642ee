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
add_constant (const WfVariation *self, const char *text, GError **error)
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
  if (list == NULL || !g_regex_match_simple ("^[A-Za-z_]\\w*\\z", name, G_REGEX_RAW, 0)
      || !add_values (self->values->pdata[index], list + 1))
    return wf_refuse (error, "“%s”: expected a name and its values, as in TILE=8,16,32", shown);
  return wf_variation_count (self) <= WF_MAX_COMBINATIONS
         || wf_refuse (error, "these values give more combinations than the limit of %d",
                       WF_MAX_COMBINATIONS);
}

WfVariation *
wf_variation_new (const char *const *texts, GError **error)
{
  g_autoptr (WfVariation) self = g_new (WfVariation, 1);

  self->names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->values = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  for (; *texts != NULL; texts++)
    if (!add_constant (self, *texts, error))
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

guint
wf_variation_count (const WfVariation *self)
{
  guint count = 1;

  WF_FOREACH_PTR (const GPtrArray, values, self->values)
    count *= values->len;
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

/* The text keeps its number of lines, so that the sites after it keep theirs. */
static gboolean
replace (GPtrArray *patch, WfSourceSpan span, const char *value)
{
  g_autoptr (GString) code = g_string_new (value);

  if (span.source == NULL)
    return FALSE;
  for (int i = wf_text_count_lines (span.source->bytes + span.offset,
                                    span.source->bytes + span.offset + span.length);
       i > 0; i--)
    g_string_append (code, " \\\n");
  return wf_patch_replace (patch, span.source->path, span.offset, span.length, code->str);
}

gboolean
wf_variation_edit (const WfVariation *self, guint combination, guint name, const WfUserCode *code,
                   GPtrArray *patch)
{
  const char *text = self->names->pdata[name], *value = get_value (self, combination, name);
  g_autoptr (GArray) definitions = wf_definitions_find_all (code, text);
  gboolean is_defined = FALSE;

  WF_FOREACH_PTR (const WfMacro, macro, code->macros)
    if (!g_str_equal (macro->name->text, text) || macro->is_function)
      continue;
    else if (macro->name->source->path != NULL)
      is_defined |= replace (patch, wf_source_span_of_tokens (macro->body, macro->end), value);
    else
      {
        g_string_printf (wf_patch_add (patch, WF_PLACE_FLAG)->code, "-D%s=%s", text, value);
        is_defined = TRUE;
      }
  /* A name that is only handed on, as in `kernel<TILE>`, follows by itself. */
  WF_FOREACH (const WfNameDefinition, definition, definitions)
    if (!wf_token_reads (code, definition->value.end - 1, text))
      is_defined |= replace (patch, wf_token_range_get_span (code, definition->value), value);
  return is_defined;
}
