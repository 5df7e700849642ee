#include "validate/wf-validation.h"

#include "base/wf-error.h"

#include <string.h>

#define MAX_COLUMNS 1024
#define MAX_SENTENCE_CHARS 400

const char *const wf_validation_header_keys[]
    = { "schema",        "version",     "validation",  "device",
        "device_index",  "device_arch", "device_sms",  "device_warps_per_sm",
        "device_memory", "driver",      "driver_cuda", "runtime_cuda",
        "seed",          "expected",    NULL };

const char *const wf_validation_summary_keys[] = { "summary",
                                                   "seconds",
                                                   "match",
                                                   "mismatch",
                                                   "above_documented",
                                                   "not_measured",
                                                   "inconclusive",
                                                   "wrong_arch",
                                                   "table_differences",
                                                   "derived_arch",
                                                   NULL };

static const char *const mode_keys[WF_N_MODES] = { "launches", "curve", "sweep", "latency" };

const char *
wf_mode_get_key (WfMode mode)
{
  return mode_keys[mode];
}

gboolean
wf_mode_parse (const char *key, WfMode *out_mode, GError **error)
{
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    if (g_strcmp0 (key, mode_keys[mode]) == 0)
      {
        *out_mode = mode;
        return TRUE;
      }
  return wf_refuse (error, "the mode of validation is missing or unknown");
}

static guint
hash_value (gconstpointer key)
{
  const json_t *value = key;
  const double number = json_number_value (value);
  const char *name;
  const json_t *member;
  guint hash = json_is_string (value) ? g_str_hash (json_string_value (value))
                                      : json_typeof (value) ^ g_double_hash (&number);

  /* g_double_hash() may drop the only bits in which whole numbers differ, so an integer's value is
   * added too. */
  hash += (guint)json_integer_value (value);
  for (gsize i = 0; i < json_array_size (value); i++)
    hash = hash * 31 + hash_value (json_array_get (value, i));
  json_object_foreach ((json_t *)value, name, member)
    hash += hash_value (member);
  return hash;
}

static gboolean
equal_values (gconstpointer a, gconstpointer b)
{
  return json_equal (a, b);
}

WfValidation *
wf_validation_new (void)
{
  const WfValidation empty = {
    .columns = json_object (),
    .rows = json_array (),
    .values = g_hash_table_new (hash_value, equal_values),
    .expected = WF_UNKNOWN,
    .differences = g_ptr_array_new_with_free_func (g_free),
  };

  return g_memdup2 (&empty, sizeof empty);
}

void
wf_validation_free (WfValidation *self)
{
  g_hash_table_unref (self->values);
  json_decref (self->header);
  json_decref (self->summary);
  json_decref (self->columns);
  json_decref (self->rows);
  g_ptr_array_unref (self->differences);
  g_free (self->derived_arch);
  g_free (self);
}

/* Keys are saved again without escaping, so only those of lowercase letters, digits and underscores
 * are kept. */
static gboolean
is_plain (const char *key)
{
  return g_ascii_islower (*key) && key[strspn (key, G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0';
}

/* Returns a new reference to @object. */
static json_t *
keep_plain_keys (json_t *object)
{
  const char *key;
  const json_t *value;
  void *next;

  json_object_foreach_safe (object, next, key, value)
    if (!is_plain (key))
      json_object_del (object, key);
  return json_incref (object);
}

static gboolean
take_header (WfValidation *self, json_t *object, GError **error)
{
  const WfMembers header = WF_MEMBERS (object);

  if (!wf_members_check_schema (header, TRUE, error)
      || !wf_mode_parse (wf_members_get_text (header, "validation"), &self->mode, error)
      || !wf_device_read (header, &self->device, error))
    return FALSE;
  self->header = keep_plain_keys (object);
  self->expected = wf_members_get_count (header, "expected");
  self->state = WF_VALIDATION_OPEN;
  return TRUE;
}

static json_t *
share (WfValidation *self, json_t *value)
{
  /* jansson has only one null, and most cells are that. */
  json_t *shared = json_is_null (value) ? value : g_hash_table_lookup (self->values, value);

  if (shared != NULL)
    return shared;
  g_hash_table_add (self->values, value);
  return value;
}

/* Adds a column for a new key. -1 if the key is not kept. */
static gssize
find_column (WfValidation *self, const char *key)
{
  const json_t *known = json_object_get (self->columns, key);
  const gssize next = (gssize)json_object_size (self->columns);

  if (known != NULL)
    return json_integer_value (known);
  if (!is_plain (key))
    return -1;
  json_object_set_new (self->columns, key, json_integer (next));
  return next;
}

static gboolean
take_row (WfValidation *self, json_t *row, GError **error)
{
  WfMeasurement measurement;
  WfLatencyPoint point;
  json_t *cells, *value;
  const char *key;

  if (wf_validation_get_n_rows (self) == self->expected)
    return wf_refuse (error, "there are more results than the %s announced",
                      WF_COUNT (self->expected));
  if (json_object_size (self->columns) + json_object_size (row) > MAX_COLUMNS)
    return wf_refuse (error, "the results have more keys than the limit of %s",
                      WF_COUNT (MAX_COLUMNS / 2));
  if (self->mode == WF_MODE_LATENCY ? !wf_latency_point_read (WF_MEMBERS (row), &point, error)
                                    : !wf_measurement_read (WF_MEMBERS (row), &measurement, error))
    return FALSE;
  if (self->mode != WF_MODE_LATENCY)
    self->verdicts[measurement.verdict]++;

  cells = json_array ();
  json_object_foreach (row, key, value)
    {
      const gssize column = find_column (self, key);

      while ((gssize)json_array_size (cells) <= column)
        json_array_append (cells, json_null ());
      if (column >= 0)
        json_array_set (cells, column, share (self, value));
    }
  json_array_append_new (self->rows, cells);
  return TRUE;
}

/* The derived architecture is printed on the user's terminal, so everything but printable ASCII and
 * newlines is dropped. */
static char *
dup_printable (const char *text)
{
  GString *out = g_string_new (NULL);

  for (const char *p = text; *p != '\0'; p++)
    if (*p == '\n' || g_ascii_isprint (*p))
      g_string_append_c (out, *p);
  if (!g_str_has_suffix (out->str, "\n"))
    g_string_append_c (out, '\n');
  return g_string_free (out, FALSE);
}

static void
take_summary (WfValidation *self, json_t *object)
{
  const WfMembers summary = WF_MEMBERS (object);
  g_auto (GStrv) differences = wf_members_dup_texts (summary, "table_differences");
  const char *derived = wf_members_get_text (summary, "derived_arch");

  /* A run that claims to be complete, but has lost rows on the way, counts as cut. */
  if (g_strcmp0 (wf_members_get_text (summary, "summary"), "complete") != 0)
    self->state = WF_VALIDATION_STOPPED;
  else if (wf_validation_get_n_rows (self) == self->expected)
    self->state = WF_VALIDATION_COMPLETE;
  self->summary = keep_plain_keys (object);
  self->derived_arch = derived != NULL ? dup_printable (derived) : NULL;
  for (gsize i = 0; differences[i] != NULL; i++)
    g_ptr_array_add (self->differences, wf_text_dup_line (differences[i], MAX_SENTENCE_CHARS));
}

gboolean
wf_validation_take (WfValidation *self, json_t *object, GError **error)
{
  if (!json_is_object (object))
    return wf_refuse (error, "expected an object");
  if (self->summary != NULL)
    return wf_refuse (error, "there is more after the closing line");

  if (self->state == WF_VALIDATION_EMPTY)
    return take_header (self, object, error);
  if (json_object_get (object, "summary") == NULL)
    return take_row (self, object, error);
  take_summary (self, object);
  return TRUE;
}

gboolean
wf_validation_feed (WfValidation *self, const char *line, GError **error)
{
  g_autoptr (json_t) object = NULL;

  if (line[strspn (line, " \t\r\n")] == '\0')
    return TRUE;
  object = wf_json_parse_object (line, strlen (line), error);
  return object != NULL && wf_validation_take (self, object, error);
}

guint
wf_validation_get_n_measurements (const WfValidation *self)
{
  return self->mode == WF_MODE_LATENCY ? 0 : wf_validation_get_n_rows (self);
}

/* Every row was read once when it arrived, so reading it again cannot fail. */
WfMeasurement
wf_validation_get_measurement (const WfValidation *self, guint index)
{
  WfMeasurement measurement;

  wf_measurement_read (wf_validation_get_row (self, index), &measurement, NULL);
  return measurement;
}

GArray *
wf_validation_dup_curve (const WfValidation *self, const WfLaunch *launch)
{
  GArray *curve = g_array_new (FALSE, FALSE, sizeof (WfMeasurement));

  for (guint i = 0; i < wf_validation_get_n_measurements (self); i++)
    {
      const WfMembers row = wf_validation_get_row (self, i);
      WfMeasurement measurement;

      /* The window calls this at every step of a slider, so two cheap comparisons rule out most
       * rows before one is parsed. */
      if (g_strcmp0 (wf_members_get_text (row, "name"), launch->build.name) != 0
          || wf_members_get_count (row, "registers") != launch->build.registers)
        continue;
      measurement = wf_validation_get_measurement (self, i);
      if (wf_measurement_is_on_curve_of (&measurement, launch))
        g_array_append_val (curve, measurement);
    }
  return curve;
}

GArray *
wf_validation_dup_points (const WfValidation *self)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (WfLatencyPoint));

  g_array_set_size (points, self->mode == WF_MODE_LATENCY ? wf_validation_get_n_rows (self) : 0);
  for (guint i = 0; i < points->len; i++)
    wf_latency_point_read (wf_validation_get_row (self, i),
                           &g_array_index (points, WfLatencyPoint, i), NULL);
  return points;
}
