#include "kernel/wf-report-column.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "base/wf-parse.h"
#include "hardware/wf-launch-error.h"
#include "hardware/wf-ptx-targets.h"
#include "kernel/tuning/wf-tuning-json.h"
#include "kernel/wf-constant-values.h"
#include "kernel/wf-spill-sites.h"

#include <string.h>

typedef enum
{
  AS_RESULT,
  AS_DEMANGLED,
  /* The types from here on are read back. */
  AS_FIELD,
  AS_FLAG,
  AS_TEXT,
  AS_COUNT,
  AS_POSITIVE, /* A count that is 0 where it is not known. */
  AS_PERCENT,
  AS_CAPABILITY,
  AS_LAUNCH_ERROR,
  AS_FACTS,
  AS_CHECKSUM,
  AS_PTX_TARGETS,
  AS_LOCATION,
  /* The rest are nested in JSON. */
  AS_SOURCES,
  AS_SPILL_SITES,
  AS_CONSTANTS,
  AS_TUNING,
} Type;

const WfReportColumn wf_report_columns[] = {
#define FIELD(id, part, key, ...) { #key, id, AS_FIELD },
#define STORED(key, type, member, ...)                                                             \
  { #key, WF_NO_FIELD, AS_##type, offsetof (WfLaunch, member) },
#define RESULT(key, ...) { #key, WF_NO_FIELD, AS_RESULT },
#include "wf-report-columns.def"
  { NULL },
};

const int wf_n_report_columns = G_N_ELEMENTS (wf_report_columns) - 1;

#define MEMBER(type) G_STRUCT_MEMBER (type, launch, self->offset)

const WfReportColumn *
wf_report_column_find (const char *key)
{
  static GHashTable *by_key;

  if (g_once_init_enter (&by_key))
    {
      GHashTable *table = g_hash_table_new (g_str_hash, g_str_equal);

      for (const WfReportColumn *column = wf_report_columns; column->key != NULL; column++)
        g_hash_table_insert (table, (gpointer)column->key, (gpointer)column);
      g_once_init_leave (&by_key, table);
    }
  return g_hash_table_lookup (by_key, key);
}

gboolean
wf_report_column_is_read (const WfReportColumn *self)
{
  return self->type >= AS_FIELD;
}

static void
write_field (WfRecords *records, const char *key, WfField field, const WfLaunch *launch)
{
  WfWord scratch;

  if (wf_field_is_number (field))
    wf_records_add_count (records, key, wf_field_get_number (field, launch));
  else if (wf_field_is_switch (field) && wf_field_is_stated (field, launch))
    wf_records_add_flag (records, key, wf_field_get_number (field, launch) != 0);
  else
    wf_records_add_text (records, key, wf_field_format (field, launch, &scratch));
}

/* NULL if the column has no text for @launch. */
static char *
dup_text (const WfReportColumn *self, const WfLaunch *launch)
{
  switch (self->type)
    {
    case AS_CAPABILITY:
      return MEMBER (int) != 0 ? g_strdup (wf_code_format ((WfCode){ MEMBER (int) }).text) : NULL;
    case AS_LAUNCH_ERROR:
      return g_strdup (wf_launch_error_get_key (MEMBER (WfLaunchError)));
    case AS_FACTS:
      return wf_facts_dup_text (MEMBER (WfFacts));
    case AS_CHECKSUM:
      return g_strdup (wf_text_or_null (wf_checksum_format (MEMBER (guint32)).text));
    case AS_LOCATION:
      return wf_location_dup_text (MEMBER (WfLocation));
    default:
      return g_strdup (MEMBER (const char *));
    }
}

void
wf_report_column_write (const WfReportColumn *self, const WfLaunch *launch, WfRecords *records)
{
  g_autoptr (json_t) value = NULL;
  g_auto (GStrv) texts = NULL;
  g_autofree char *text = NULL;

  if (self->type == AS_FIELD)
    write_field (records, self->key, self->field, launch);
  else if (self->type == AS_FLAG)
    wf_records_add_flag (records, self->key, MEMBER (gboolean));
  else if (self->type == AS_COUNT || self->type == AS_POSITIVE)
    wf_records_add_count (records, self->key,
                          self->type == AS_COUNT || MEMBER (int) > 0 ? MEMBER (int) : WF_UNKNOWN);
  else if (self->type == AS_PERCENT)
    wf_records_add_number (records, self->key, MEMBER (double), 4);
  else if (self->type == AS_SOURCES)
    wf_records_add_texts (records, self->key,
                          (const char *const *)(texts = wf_launch_dup_sources (launch)));
  else if (self->type == AS_SPILL_SITES && wf_records_get_kind (records) != WF_RECORDS_CSV)
    wf_records_add_value (records, self->key,
                          value = wf_spill_sites_to_json (MEMBER (const char *)));
  else if (self->type == AS_CONSTANTS && wf_records_get_kind (records) != WF_RECORDS_CSV)
    wf_records_add_value (records, self->key,
                          value = wf_constant_values_to_json (MEMBER (const char *)));
  else if (self->type == AS_TUNING)
    wf_records_add_value (records, self->key,
                          value
                          = launch->tuning != NULL ? wf_tuning_to_json (launch->tuning) : NULL);
  else if (self->type != AS_RESULT)
    wf_records_add_text (records, self->key, text = dup_text (self, launch));
}

void
wf_records_add_launch (WfRecords *self, const WfLaunch *launch)
{
  for (const WfReportColumn *column = wf_report_columns; column->key != NULL; column++)
    wf_report_column_write (column, launch, self);
}

/* For the types that are one value in JSON too. The error does not name the column. */
static gboolean
parse_stored (const WfReportColumn *self, WfLaunch *launch, const char *text, GError **error)
{
  gint64 count;
  WfCode code;

  switch (self->type)
    {
    case AS_FLAG:
      MEMBER (gboolean) = g_ascii_strcasecmp (text, "true") == 0;
      return MEMBER (gboolean) || g_ascii_strcasecmp (text, "false") == 0
             || wf_refuse (error, "expected true or false");
    case AS_COUNT:
    case AS_POSITIVE:
      if (!wf_parse_whole (text, WF_UNIT_NONE, 0, G_MAXINT, &count, error))
        return FALSE;
      MEMBER (int) = (int)count;
      return TRUE;
    case AS_PERCENT:
      return wf_parse_percent (text, 100, &MEMBER (double), error);
    case AS_CAPABILITY:
      if (!wf_code_parse (text, &code))
        return wf_refuse (error, "expected an architecture such as sm_86");
      MEMBER (int) = code.cc;
      return TRUE;
    case AS_LAUNCH_ERROR:
      MEMBER (WfLaunchError) = wf_launch_error_parse (text);
      return TRUE;
    case AS_FACTS:
      MEMBER (WfFacts) = wf_facts_parse (text);
      return TRUE;
    case AS_CHECKSUM:
      MEMBER (guint32) = wf_checksum_parse (text);
      return TRUE;
    case AS_PTX_TARGETS:
      MEMBER (const char *) = wf_ptx_targets_parse (text);
      return MEMBER (const char *) != NULL
             || wf_refuse (error, "expected targets such as compute_90, or " WF_NO_PTX);
    default:
      MEMBER (const char *) = text;
      return TRUE;
    }
}

/* Reads "tiled.cu:43" or "tiled.cu". */
static WfLocation
parse_location (const char *text, WfLaunchList *list)
{
  const char *colon = strrchr (text, ':');
  guint64 line = 0;
  g_autofree char *file
      = colon != NULL && g_ascii_string_to_unsigned (colon + 1, 10, 1, G_MAXINT, &line, NULL)
            ? g_strndup (text, colon - text)
            : g_strdup (text);

  return list != NULL ? (WfLocation){ wf_launch_list_intern (list, file), (int)line }
                      : (WfLocation){ 0 };
}

/* Takes @files. */
static void
set_sources (WfLaunch *launch, GStrv files, WfLaunchList *list)
{
  g_autofree char *lines = g_strv_length (files) > 1 ? g_strjoinv ("\n", files) : NULL;

  launch->sources = wf_launch_list_intern (list, lines);
  g_strfreev (files);
}

gboolean
wf_report_column_parse (const WfReportColumn *self, WfLaunch *launch, const char *text,
                        WfLaunchList *list, const WfCatalog *catalog, GError **error)
{
  if (*text == '\0' || !wf_report_column_is_read (self))
    return TRUE;
  if (self->field == WF_FIELD_NAME && strlen (text) > WF_MAX_NAME_BYTES)
    return wf_refuse (error, "name: longer than the limit of %s bytes",
                      WF_COUNT (WF_MAX_NAME_BYTES));
  if (self->type == AS_FIELD)
    return wf_field_parse (self->field, launch, text, catalog, error);
  if (self->type == AS_TUNING)
    {
      g_autoptr (json_t) value = wf_json_parse_object (text, strlen (text), error);

      return value != NULL && wf_report_column_read (self, launch, value, list, catalog, error);
    }
  if (self->type == AS_SOURCES)
    {
      /* A cell that equals the row's file is one name, which may itself contain a semicolon. */
      if (g_strcmp0 (text, launch->location.file) != 0)
        set_sources (launch, g_strsplit (text, ";", -1), list);
      return TRUE;
    }
  if (self->type == AS_LOCATION)
    {
      MEMBER (WfLocation) = parse_location (text, list);
      return TRUE;
    }
  if (parse_stored (self, launch, text, error))
    return TRUE;
  g_prefix_error (error, "%s: ", self->key);
  return FALSE;
}

static gboolean
read_nested (const WfReportColumn *self, WfLaunch *launch, const json_t *value, WfLaunchList *list,
             GError **error)
{
  g_autoptr (WfTuning) tuning = NULL;
  g_autofree char *text = NULL;

  if (self->type == AS_SOURCES)
    set_sources (launch, wf_json_dup_texts (value), list);
  else if (self->type == AS_SPILL_SITES)
    MEMBER (const char *) = wf_launch_list_intern (list, text = wf_spill_sites_from_json (value));
  else if (self->type == AS_CONSTANTS)
    MEMBER (const char *)
        = wf_launch_list_intern (list, text = wf_constant_values_from_json (value));
  else if ((tuning = wf_tuning_new_from_json (value, error)) != NULL)
    launch->tuning = wf_launch_list_keep_tuning (list, tuning);
  return self->type != AS_TUNING || tuning != NULL;
}

gboolean
wf_report_column_read (const WfReportColumn *self, WfLaunch *launch, const json_t *value,
                       WfLaunchList *list, const WfCatalog *catalog, GError **error)
{
  const gboolean is_borrowed = self->type == AS_TEXT || self->field == WF_FIELD_NAME;
  const char *text = json_is_boolean (value) ? (json_is_true (value) ? "true" : "false")
                                             : json_string_value (value);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (value == NULL || json_is_null (value) || !wf_report_column_is_read (self))
    return TRUE;
  if (self->type >= AS_SOURCES)
    return list == NULL || read_nested (self, launch, value, list, error);

  if (json_is_integer (value))
    g_snprintf (digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value (value));
  else if (json_is_real (value))
    g_ascii_formatd (digits, sizeof digits, "%.15g", json_real_value (value));
  if (text == NULL && (is_borrowed || !json_is_number (value)))
    return wf_refuse (error, "%s: expected %s", self->key,
                      is_borrowed ? "a string" : "a single value");
  return wf_report_column_parse (self, launch, text != NULL ? text : digits, list, catalog, error);
}

/* Only rows read from compiled code had no line number, and those had their launch bounds read. A
 * row with a cluster is excluded, because the cluster may have come from the code or the user. */
void
wf_launch_migrate_bounds (WfLaunch *launch)
{
  launch->build.bounds_known = launch->location.file != NULL && launch->location.line == 0
                               && launch->build.registers != WF_UNKNOWN
                               && launch->config.cluster == WF_UNKNOWN
                               && !wf_launch_was_measured (launch);
}
