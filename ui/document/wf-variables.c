#include "document/wf-variables.h"

#include <string.h>

#define BLANKS " \t\r"
#define COMMAND_ENDS ";&|\n"
#define NAME "[A-Za-z_]\\w*"

/* After a launcher's flag only capitals count, because other programs have an -e or -x too. */
#define EXPORT_FLAG "(?:-[ex]|--(?:env|setenv|export))"
#define EXPORTED_NAME "(?:ALL,)?[A-Z_][A-Z0-9_]*"

#define ANY_ROLE (-1)

/* A word in `role` that fits `pattern` is followed by one in `next`. If the pattern has a group,
 * the word sets a variable, and the group is what comes before the value. The first match counts.
 */
static const struct
{
  int role;
  const char *pattern;
  WfWordRole next;
} rules[] = {
  { WF_WORD_PROGRAM, "(\\(*" NAME "\\+?=).*", WF_WORD_PROGRAM },
  { WF_WORD_PROGRAM, "[({!]|if|then|elif|else|while|until|do|time", WF_WORD_PROGRAM },
  { WF_WORD_PROGRAM, "\\(*(?:export|declare|local)", WF_WORD_OF_ENV },
  { WF_WORD_ENV_OPTION, ".*", WF_WORD_OF_ENV },
  { WF_WORD_OF_ENV, "-[iv]*S|--split-string", WF_WORD_SCRIPT },
  { WF_WORD_OF_ENV, "-[iv]*[uCga]|--(?:unset|chdir|user|group)", WF_WORD_ENV_OPTION },
  { WF_WORD_OF_ENV, "((?:-[iv]*S|--split-string=|(?!-))[^=]*=).*", WF_WORD_OF_ENV },
  { WF_WORD_OF_ENV, "-.*", WF_WORD_OF_ENV },
  { WF_WORD_OF_SHELL, "-[a-z]*c[a-z]*", WF_WORD_SCRIPT },
  { WF_WORD_EXPORTED, "(" EXPORTED_NAME "=).*", WF_WORD_ARGUMENT },
  { ANY_ROLE, "(?:.*/|\\(*)(?:env|sudo)", WF_WORD_OF_ENV },
  { ANY_ROLE, "(?:.*/)?(?:ba|da|k|z)?sh", WF_WORD_OF_SHELL },
  { WF_WORD_OF_SHELL, ".*", WF_WORD_OF_SHELL },
  { ANY_ROLE, EXPORT_FLAG, WF_WORD_EXPORTED },
  { ANY_ROLE, "(" EXPORT_FLAG "=?" EXPORTED_NAME "=).*", WF_WORD_ARGUMENT },
};

/* NULL unless the whole of @word fits @pattern. Otherwise its first group, or "" without one. */
static char *
dup_match (const char *word, const char *pattern)
{
  g_autofree char *whole = g_strdup_printf ("\\A(?:%s)\\z", pattern);
  g_autoptr (GRegex) regex = g_regex_new (whole, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, word, 0, &match))
    return NULL;
  return g_regex_get_capture_count (regex) > 0 ? g_match_info_fetch (match, 1) : g_strdup ("");
}

gboolean
wf_variables_is_assignment (const char *word)
{
  return g_regex_match_simple ("^" NAME "=", word, G_REGEX_RAW, 0);
}

char *
wf_variables_withhold_list (const char *list)
{
  GString *names = g_string_new (NULL);
  g_auto (GStrv) words = NULL;

  g_shell_parse_argv (list, NULL, &words, NULL);
  for (gsize i = 0; words != NULL && words[i] != NULL; i++)
    if (wf_variables_is_assignment (words[i]))
      {
        const int length = (int)strcspn (words[i], "=") + 1;

        g_string_append_printf (names, "%s%.*s%s", names->len > 0 ? " " : "", length, words[i],
                                words[i][length] != '\0' ? WF_WITHHELD : "");
      }
  return g_string_free (names, FALSE);
}

/* The length of the word that starts @text, by a shell's rules for quoting and substitution. */
static gsize
measure_word (const char *text)
{
  const char *p = text;
  char quote = '\0';

  for (; *p != '\0' && (quote != '\0' || strchr (BLANKS COMMAND_ENDS, *p) == NULL); p++)
    if (*p == '\\' && quote != '\'' && p[1] != '\0')
      p++;
    else if (*p == quote || (quote == '\0' && strchr ("'\"`", *p) != NULL))
      quote = *p == quote ? '\0' : *p;
    else if (quote == '\0' && g_str_has_prefix (p, "$("))
      quote = ')';
  return p - text;
}

/* What to write in place of @word, which is unquoted, or NULL to keep it. */
static char *
dup_replacement (const char *word, WfWordRole *role)
{
  const WfWordRole own = *role;

  *role = WF_WORD_ARGUMENT;
  if (own == WF_WORD_SCRIPT)
    {
      g_autofree char *script = wf_variables_withhold (word, &(WfWordRole){ WF_WORD_PROGRAM });

      return g_str_equal (script, word) ? NULL : g_shell_quote (script);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autofree char *start = rules[i].role == (int)own || rules[i].role == ANY_ROLE
                                   ? dup_match (word, rules[i].pattern)
                                   : NULL;

      if (start == NULL)
        continue;
      *role = rules[i].next;
      return *start != '\0' && word[strlen (start)] != '\0' ? g_strconcat (start, WF_WITHHELD, NULL)
                                                            : NULL;
    }
  return NULL;
}

char *
wf_variables_withhold (const char *text, WfWordRole *role)
{
  GString *out = g_string_new (NULL);

  while (*text != '\0')
    {
      const gsize length = measure_word (text);
      g_autofree char *typed = g_strndup (text, MAX (length, 1));
      g_autofree char *word = length > 0 ? g_shell_unquote (typed, NULL) : NULL;
      g_autofree char *replacement
          = length > 0 ? dup_replacement (word != NULL ? word : typed, role) : NULL;

      if (strchr (COMMAND_ENDS, *text) != NULL)
        *role = WF_WORD_PROGRAM;
      g_string_append (out, replacement != NULL ? replacement : typed);
      text += strlen (typed);
    }
  return g_string_free (out, FALSE);
}

char *
wf_variables_dup_missing (const char *text)
{
  const char *end = strstr (text, "=" WF_WITHHELD), *start = end;

  while (start != NULL && start > text && (g_ascii_isalnum (start[-1]) || start[-1] == '_'))
    start--;
  return end != NULL ? g_strndup (start, end - start) : NULL;
}
