#include "base/wf-json.h"

#include "base/wf-error.h"
#include "base/wf-text.h"

#include <math.h>

/* This is below 2^63, so that any whole number up to it fits a gint64. */
#define MAX_NUMBER 9e18

json_t *
wf_json_parse (const char *text, gsize length, gsize flags, WfJsonPlace *out_place, GError **error)
{
  json_error_t fault;
  json_t *value = json_loadb (length > 0 ? text : "", length, flags, &fault);

  if (out_place != NULL)
    *out_place = (WfJsonPlace){ MAX (fault.line, 1), fault.position };
  if (value == NULL)
    {
      g_autofree char *reason = wf_text_dup_line (fault.text, sizeof fault.text);

      wf_refuse (error, "%s", reason);
    }
  return value;
}

json_t *
wf_json_parse_object (const char *text, gsize length, GError **error)
{
  g_autoptr (json_t) value = wf_json_parse (text, length, 0, NULL, error);

  if (json_is_object (value))
    return g_steal_pointer (&value);
  if (value != NULL)
    wf_refuse (error, "an object was expected");
  g_prefix_error (error, "malformed JSON: ");
  return NULL;
}

const json_t *
wf_members_get (WfMembers self, const char *key)
{
  const json_t *index;

  if (self.columns == NULL)
    return json_object_get (self.values, key);
  index = json_object_get (self.columns, key);
  return index != NULL ? json_array_get (self.values, json_integer_value (index)) : NULL;
}

static double
to_number (const json_t *value)
{
  const double number = json_number_value (value);

  return json_is_number (value) && number >= 0 && number < MAX_NUMBER ? number : NAN;
}

gint64
wf_members_get_count (WfMembers self, const char *key)
{
  const json_t *value = wf_members_get (self, key);
  const double number = to_number (value);

  if (json_is_integer (value))
    return MAX (json_integer_value (value), WF_UNKNOWN);
  return number == floor (number) ? (gint64)number : WF_UNKNOWN;
}

int
wf_members_get_int (WfMembers self, const char *key)
{
  const gint64 count = wf_members_get_count (self, key);

  return count <= G_MAXINT ? (int)count : WF_UNKNOWN;
}

double
wf_members_get_number (WfMembers self, const char *key)
{
  return to_number (wf_members_get (self, key));
}

const char *
wf_members_get_text (WfMembers self, const char *key)
{
  return json_string_value (wf_members_get (self, key));
}

gboolean
wf_members_get_flag (WfMembers self, const char *key)
{
  const json_t *value = wf_members_get (self, key);

  return json_is_true (value);
}

GStrv
wf_json_dup_texts (const json_t *array)
{
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();

  for (gsize i = 0; i < json_array_size (array); i++)
    {
      const char *text = json_string_value (json_array_get (array, i));

      if (text != NULL)
        g_strv_builder_add (texts, text);
    }
  return g_strv_builder_end (texts);
}

void
wf_members_copy_line (WfMembers self, const char *key, char *out, gsize size)
{
  const char *text = wf_members_get_text (self, key), *end;
  g_autofree char *line = wf_text_dup_line (text != NULL ? text : "", size - 1);

  g_strlcpy (out, line, size);
  g_utf8_validate (out, -1, &end);
  out[end - out] = '\0';
}

gboolean
wf_members_check_schema (WfMembers self, gboolean is_required, GError **error)
{
  const json_t *schema = wf_members_get (self, "schema");

  if (schema == NULL)
    return !is_required || wf_refuse (error, "the schema version is missing");
  if (!json_is_number (schema))
    return wf_refuse (error, "schema: expected a number");
  if (json_number_value (schema) > WF_SCHEMA_VERSION)
    return wf_refuse (error,
                      "this JSON has schema %s, and this version of Warpfit reads schema %d; "
                      "use a newer Warpfit",
                      WF_NUMBER (MIN (json_number_value (schema), G_MAXINT), 1), WF_SCHEMA_VERSION);
  return TRUE;
}
