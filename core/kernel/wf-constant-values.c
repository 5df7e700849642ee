#include "kernel/wf-constant-values.h"

#include <string.h>

json_t *
wf_constant_values_to_json (const char *text)
{
  g_auto (GStrv) pairs = text != NULL ? g_strsplit (text, ";", -1) : NULL;
  json_t *object = text != NULL ? json_object () : NULL;

  for (gsize i = 0; pairs != NULL && pairs[i] != NULL; i++)
    {
      char *value = strchr (pairs[i], '=');
      gint64 number;

      if (value == NULL)
        continue;
      *value++ = '\0';
      /* In C, a leading zero makes a number octal. */
      json_object_set_new (
          object, pairs[i],
          (value[0] != '0' || value[1] == '\0')
                  && g_ascii_string_to_signed (value, 10, G_MININT64, G_MAXINT64, &number, NULL)
              ? json_integer (number)
              : json_string (value));
    }
  return object;
}

char *
wf_constant_values_from_json (const json_t *object)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *name;
  json_t *value;

  json_object_foreach ((json_t *)object, name, value)
    {
      if (json_is_integer (value))
        g_string_append_printf (text, ";%s=%" JSON_INTEGER_FORMAT, name,
                                json_integer_value (value));
      else if (json_is_string (value))
        g_string_append_printf (text, ";%s=%s", name, json_string_value (value));
    }
  return text->len > 0 ? g_strdup (text->str + 1) : NULL;
}
