/* Reads members of JSON objects that another machine, or a user's editor, may have written. */

#include "validate/wf-measure-private.h"

#include "base/wf-error.h"

#include <math.h>
#include <string.h>

json_t *
wf_member_parse (const char *text, gsize length, GError **error)
{
  json_error_t fault;
  g_autoptr (json_t) value = json_loadb (text, length, 0, &fault);
  g_autofree char *reason = NULL;

  if (json_is_object (value))
    return g_steal_pointer (&value);
  reason = wf_text_dup_line (value == NULL ? fault.text : "an object was expected", 200);
  wf_refuse (error, "malformed JSON: %s", reason);
  return NULL;
}

int
wf_member_get_count (const json_t *object, const char *key)
{
  const double number = wf_member_get_number (object, key);

  return number <= G_MAXINT && number == floor (number) ? (int)number : WF_UNKNOWN;
}

double
wf_member_get_number (const json_t *object, const char *key)
{
  const json_t *member = json_object_get (object, key);
  const double number = json_number_value (member);

  return json_is_number (member) && number >= 0 && number < 1e18 ? number : NAN;
}

const char *
wf_member_get_text (const json_t *object, const char *key)
{
  return json_string_value (json_object_get (object, key));
}

void
wf_member_copy_line (const json_t *object, const char *key, char *out, gsize size)
{
  const char *text = wf_member_get_text (object, key), *end;
  g_autofree char *line = wf_text_dup_line (text != NULL ? text : "", size - 1);

  g_strlcpy (out, line, size);
  g_utf8_validate (out, -1, &end);
  out[end - out] = '\0';
}

gboolean
wf_member_check_schema (const json_t *object, GError **error)
{
  const int schema = wf_member_get_count (object, "schema");

  if (schema == WF_UNKNOWN)
    return wf_refuse (error, "the schema version is missing");
  return schema == WF_SCHEMA_VERSION
         || wf_refuse (error, "this has schema %d, and this version of warpfit reads schema %d",
                       schema, WF_SCHEMA_VERSION);
}

void
wf_member_begin_array (GString *out, const char *key)
{
  g_string_truncate (out, strrchr (out->str, '}') - out->str);
  g_string_append_printf (out, ", \"%s\": [", key);
}

const WfKernel *
wf_member_read_kernel (const json_t *row, WfKernelList *list, GError **error)
{
  WfKernel kernel;

  return wf_json_read_kernel (row, NULL, &kernel, error) ? wf_kernel_list_add (list, &kernel)
                                                         : NULL;
}
