#include "kernel/names/wf-name-key.h"

#include "kernel/names/wf-demangle.h"

#include <string.h>

/* Of an address such as "&(int next<float>(float*))", Nsight prints only "&next<float>". */
#define IN_ANGLES "(<(?:[^<>]++|(?1))*+>)"
#define IN_BRACKETS "(\\((?:[^()]++|(?3))*+\\))"
#define FUNCTION_ADDRESS                                                                           \
  "&\\((?:[^()<>]|" IN_ANGLES ")*?(?<![\\w:])([\\w:]++(?1)?)" IN_BRACKETS "\\)"

#define N_WHOLE_NAME_RULES 2

/* Applied in turn. The first ones are for the whole name, and the rest for each of its parts. */
static const struct
{
  const char *pattern, *replacement;
} rules[] = {
  { "(<?unnamed>|\\(anonymous namespace\\)|\\b(_GLOBAL__N|_INTERNAL)_\\w++)::", "" },
  { FUNCTION_ADDRESS, "&\\2" },
  { "\\b\\w++::", "" },
  { "\\([\\w ]++\\)(?=-?\\d)|(?<=[<,])[\\w ]++=(?=-?\\d)", "" }, /* The type of a value. */
  { "\\b(\\d++)[ul]++\\b", "\\1" },
  { "\\btrue\\b", "1" },
  { "\\bfalse\\b", "0" },
  { "\\b(const|volatile|(__)?restrict(__)?|instance)\\b|\\(void\\)", "" },
  { "[^\\w<>,*&-]++", "" },
};

static char *
dup_rewritten (const char *text, gsize first_rule, gsize n_rules)
{
  static GRegex *compiled[G_N_ELEMENTS (rules)];
  static gsize is_compiled;
  char *result = g_strdup (text);

  if (g_once_init_enter (&is_compiled))
    {
      for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
        compiled[i] = g_regex_new (rules[i].pattern, G_REGEX_RAW, 0, NULL);
      g_once_init_leave (&is_compiled, TRUE);
    }
  for (gsize i = first_rule; i < first_rule + n_rules; i++)
    {
      char *next = g_regex_replace (compiled[i], result, -1, 0, rules[i].replacement, 0, NULL);

      /* A name that the matcher gives up on stays as it is, and so matches only itself. */
      if (next == NULL)
        continue;
      g_free (result);
      result = next;
    }
  return result;
}

static char *
dup_reduced (const char *part)
{
  return dup_rewritten (part, N_WHOLE_NAME_RULES, G_N_ELEMENTS (rules) - N_WHOLE_NAME_RULES);
}

WfNameKey *
wf_name_key_new (const char *demangled)
{
  g_autofree char *name = dup_rewritten (demangled, 0, N_WHOLE_NAME_RULES);
  g_autofree char *instance = wf_name_dup_parts (name, WF_NAME_TEMPLATES);
  const char *parameters = wf_name_get_parameters (name);
  const WfNameKey key = {
    .scoped = wf_name_dup_parts (name, WF_NAME_SCOPES),
    .bare = wf_name_dup_parts (name, 0),
    .instance = dup_reduced (instance),
    .parameters = *parameters != '\0' ? dup_reduced (parameters) : NULL,
  };

  return g_memdup2 (&key, sizeof key);
}

void
wf_name_key_free (WfNameKey *self)
{
  g_free (self->scoped);
  g_free (self->bare);
  g_free (self->instance);
  g_free (self->parameters);
  g_free (self);
}

gboolean
wf_name_key_fits_scopes (const WfNameKey *self, const WfNameKey *full)
{
  const gsize length = strlen (self->scoped), full_length = strlen (full->scoped);

  return g_str_has_suffix (full->scoped, self->scoped)
         && (length == full_length || full->scoped[full_length - length - 1] == ':');
}

char *
wf_name_dup_stable (const char *demangled)
{
  return dup_rewritten (demangled, 0, 1);
}
