#include "base/wf-json.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "base/wf-text.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <yajl/yajl_parse.h>

/* This is below 2^63, so that any whole number up to it fits a gint64. */
#define MAX_NUMBER 9e18
#define MAX_DEPTH 1000
#define PIECE_BYTES (1 << 18)
#define SHOWN_BYTES 20

typedef struct
{
  WfJsonStream *stream;
  GError **error;
  json_t *root, *item;
  GString *key, *digits;
  int depth;
  json_t *parents[MAX_DEPTH + 1]; /* The container that is open at each depth. */

  const char *list;           /* Which of the stream's `keys` is being read. */
  int list_depth, item_depth; /* Inside its array, and where its items lie; or 0. */
  int key_depth, n_visited;   /* The depth of `key`, and the values that have followed it. */

  gsize kept_bytes[2]; /* Outside the lists, and in the current item. */
  gsize idle_bytes;    /* Parsed since the last token. */
} Parser;

static gboolean
refuse (const Parser *self, const char *reason)
{
  self->stream->is_broken = TRUE;
  return wf_refuse (self->error, "%s", reason);
}

static gboolean
check_size (const Parser *self, gsize n_bytes)
{
  if (self->stream->keys == NULL || n_bytes <= WF_MAX_RECORD_BYTES)
    return TRUE;
  self->stream->is_broken = self->stream->is_beyond_limit = TRUE;
  return wf_refuse_size (self->error, WF_MAX_RECORD_BYTES, "one row or value");
}

/* Notes that a token has ended, and returns whether to build a value of it. */
static gboolean
builds (Parser *self)
{
  self->idle_bytes = 0;
  return self->stream->visit == NULL || self->depth == 0;
}

/* Takes @value, which is @length bytes of the text. */
static gboolean
attach (Parser *self, json_t *value, gsize length)
{
  json_t *parent = self->parents[self->depth];

  if (self->depth == 0)
    self->root = value;
  else if (self->depth == self->item_depth)
    self->item = value;
  else if (json_is_array (parent))
    json_array_append_new (parent, value);
  else
    {
      json_object_set_new_nocheck (parent, self->key->str, value);
      length += self->key->len;
    }
  return check_size (self, self->kept_bytes[self->item_depth > 0] += length + 1);
}

/* Hands over the value that has just ended, if it is an item of a list. */
static gboolean
end_value (Parser *self)
{
  g_autoptr (json_t) item = NULL;

  if (self->item_depth == 0 || self->depth != self->item_depth)
    return TRUE;
  item = g_steal_pointer (&self->item);
  self->kept_bytes[1] = 0;
  return self->stream->take (self->stream, self->root, self->list, item, self->error);
}

static gboolean
add_scalar (Parser *self, json_t *value, gsize length)
{
  return attach (self, value, length) && end_value (self);
}

static int
on_null (void *data)
{
  return !builds (data) || add_scalar (data, json_null (), 1);
}

static int
on_boolean (void *data, int flag)
{
  return !builds (data) || add_scalar (data, json_boolean (flag), 1);
}

static int
on_string (void *data, const unsigned char *bytes, size_t length)
{
  Parser *self = data;
  const char *text = (const char *)bytes;

  if (builds (self))
    return g_utf8_validate_len (text, length, NULL)
               ? add_scalar (self, json_stringn_nocheck (text, length), length)
               : refuse (self, "a string has a NUL, or is not UTF-8");
  if (self->item_depth > 0 && self->depth > self->item_depth)
    self->stream->visit (self->stream, self->key->str, self->key_depth - self->item_depth,
                         self->n_visited++, text, length);
  return TRUE;
}

/* A whole number that is too large for an integer becomes a real. */
static int
on_number (void *data, const char *text, size_t length)
{
  Parser *self = data;
  json_t *value;
  gint64 whole;
  char *end;

  if (!builds (self))
    return on_string (self, (const unsigned char *)text, length);
  text = g_string_append_len (g_string_truncate (self->digits, 0), text, (gssize)length)->str;
  errno = 0;
  whole = g_ascii_strtoll (text, &end, 10);
  value
      = *end == '\0' && errno == 0 ? json_integer (whole) : json_real (g_ascii_strtod (text, NULL));
  return value != NULL ? add_scalar (self, value, length) : refuse (self, "a number is too large");
}

static int
on_key (void *data, const unsigned char *bytes, size_t length)
{
  Parser *self = data;

  memcpy (g_string_set_size (self->key, length)->str, bytes, length);
  self->key_depth = self->depth;
  self->n_visited = 0;
  for (const char *const *list = self->stream->keys; self->depth == 1 && list != NULL; list++)
    if ((self->list = *list) == NULL || g_str_equal (*list, self->key->str))
      break;
  return !builds (self) || g_utf8_validate_len (self->key->str, length, NULL)
         || refuse (self, "a key has a NUL, or is not UTF-8");
}

/* Takes @container, which is NULL if none is built. */
static gboolean
descend (Parser *self, json_t *container)
{
  if (container != NULL && !attach (self, container, 2))
    return FALSE;
  if (self->depth < MAX_DEPTH)
    {
      self->parents[++self->depth] = container;
      return TRUE;
    }
  self->stream->is_beyond_limit = TRUE;
  return refuse (self, "it is nested deeper than the limit of 1,000");
}

static int
on_start_object (void *data)
{
  return descend (data, builds (data) ? json_object () : NULL);
}

static int
on_start_array (void *data)
{
  Parser *self = data;

  if (self->depth == 0 && self->stream->keys != NULL)
    {
      self->root = json_object ();
      self->list = self->stream->keys[0];
    }
  if (self->list != NULL && self->list_depth == 0 && self->depth <= 1)
    self->list_depth = self->depth + 1;
  else if (self->list_depth == 0 || self->depth != self->list_depth)
    return descend (self, builds (self) ? json_array () : NULL);
  else if (!add_scalar (self, json_array (), 2))
    return FALSE;
  self->item_depth = self->depth + 1;
  return descend (self, NULL);
}

static int
on_end (void *data)
{
  Parser *self = data;
  const int depth = self->depth--;

  self->idle_bytes = 0;
  if (depth != self->item_depth)
    return end_value (self);
  if (depth == self->list_depth)
    self->list_depth = 0;
  self->item_depth = self->list_depth;
  return TRUE;
}

static gboolean
has_text (WfJsonStream *self)
{
  return self->next < self->end || (self->refill != NULL && self->refill (self));
}

/* yajl says "lexical error: invalid char in json text.", and the text that follows shows where. */
static gboolean
refuse_syntax (const Parser *self, yajl_handle handle)
{
  const WfJsonStream *stream = self->stream;
  unsigned char *cause = yajl_get_error (handle, FALSE, NULL, 0);
  g_autofree char *rest = g_strndup (stream->next, MIN (stream->end - stream->next, SHOWN_BYTES));
  g_autofree char *shown = wf_text_dup_line (rest, SHOWN_BYTES);
  const char *words = strstr ((char *)cause, ": ") + 2;
  g_autofree char *reason
      = g_strdup_printf ("%.*s, before “%s”", (int)strcspn (words, ".\n"), words, shown);

  yajl_free_error (handle, cause);
  return refuse (self, reason);
}

static gboolean
parse_value (Parser *self, yajl_handle handle)
{
  WfJsonStream *stream = self->stream;

  while (self->root == NULL || self->depth > 0)
    {
      gsize length;
      yajl_status status;

      if (!has_text (stream))
        {
          /* Only this ends a number at the end of the text. */
          status = yajl_complete_parse (handle);
          return status == yajl_status_ok
                 || (status == yajl_status_error && refuse (self, "it is cut short"));
        }
      /* yajl scans an unfinished string again with each piece, so only a stream, whose values are
       * limited, is cut into pieces. */
      length = MIN (stream->end - stream->next, stream->keys != NULL ? PIECE_BYTES : G_MAXSSIZE);
      self->idle_bytes += length;
      status = yajl_parse (handle, (const unsigned char *)stream->next, length);
      stream->next += yajl_get_bytes_consumed (handle);
      if (status == yajl_status_error)
        return refuse_syntax (self, handle);
      if (status != yajl_status_ok || !check_size (self, self->idle_bytes))
        return FALSE;
    }
  return stream->keys == NULL || json_is_object (self->root)
         || refuse (self, "'[' or '{' expected");
}

json_t *
wf_json_stream_parse (WfJsonStream *self, GError **error)
{
  static const yajl_callbacks callbacks = {
    on_null,         on_boolean, NULL,   NULL,           on_number, on_string,
    on_start_object, on_key,     on_end, on_start_array, on_end,
  };
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GString) digits = g_string_new (NULL);
  Parser parser = { self, error, .key = key, .digits = digits };
  yajl_handle handle = yajl_alloc (&callbacks, NULL, &parser);

  yajl_config (handle, yajl_allow_trailing_garbage, TRUE);
  yajl_config (handle, yajl_dont_validate_strings, TRUE);
  if (!parse_value (&parser, handle))
    g_clear_pointer (&parser.root, json_decref);
  json_decref (parser.item);
  yajl_free (handle);
  return parser.root;
}

gboolean
wf_json_stream_has_more (WfJsonStream *self)
{
  for (; has_text (self); self->next++)
    if (!g_ascii_isspace (*self->next))
      return TRUE;
  return FALSE;
}

json_t *
wf_json_parse (const char *text, gsize length, int *out_line, GError **error)
{
  WfJsonStream stream = { text, length > 0 ? text + length : text };
  g_autoptr (json_t) value = wf_json_stream_parse (&stream, error);

  if (value != NULL && !wf_json_stream_has_more (&stream))
    return g_steal_pointer (&value);
  if (value != NULL)
    wf_refuse (error, "more follows its end");
  if (out_line != NULL)
    *out_line = 1 + wf_text_count_lines (text, stream.next);
  return NULL;
}

json_t *
wf_json_parse_object (const char *text, gsize length, GError **error)
{
  g_autoptr (json_t) value = wf_json_parse (text, length, NULL, error);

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

json_t *
wf_json_new_count (gint64 count)
{
  return count >= 0 ? json_integer (count) : json_null ();
}

json_t *
wf_json_new_number (double number, double steps_per_unit)
{
  return isfinite (number) ? json_real (round (number * steps_per_unit) / steps_per_unit)
                           : json_null ();
}

json_t *
wf_json_new_text (const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  return valid != NULL ? json_string (valid) : json_null ();
}
