#pragma once

#include "base/wf-unknown.h"

#include <glib.h>
#include <jansson.h>

/* Reading JSON, which another machine or a user's editor may have written. wf-records.h writes it.
 */

/* The format version of everything that we save, and the newest that we can read. */
#define WF_SCHEMA_VERSION 1

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_t, json_decref)

/* Where parsing stopped: at the syntax error, or at the end of the value. */
typedef struct
{
  int line;
  gsize offset;
} WfJsonPlace;

/* @flags are jansson's. The error gives only the reason, for the caller to put in its context.
 * @out_place may be NULL. */
json_t *wf_json_parse (const char *text, gsize length, gsize flags, WfJsonPlace *out_place,
                       GError **error);

/* Parses text that must be one object. */
json_t *wf_json_parse_object (const char *text, gsize length, GError **error);

/* Values by key: the members of an object, or one row of a table whose rows share their keys. */
typedef struct
{
  const json_t *values;  /* The object, or the row's array. */
  const json_t *columns; /* For a row, an object that gives the index of each key; else NULL. */
} WfMembers;

#define WF_MEMBERS(object) ((WfMembers){ object, NULL })

/* NULL if there is no such member. */
const json_t *wf_members_get (WfMembers self, const char *key);

/* A member that is missing, negative, too large or of another type reads as WF_UNKNOWN, NAN, NULL
 * or FALSE. A count is exact up to 2^63 - 1. */
gint64 wf_members_get_count (WfMembers self, const char *key);
int wf_members_get_int (WfMembers self, const char *key);
double wf_members_get_number (WfMembers self, const char *key);
const char *wf_members_get_text (WfMembers self, const char *key);
gboolean wf_members_get_flag (WfMembers self, const char *key);

/* The strings of an array, without its other items. */
GStrv wf_json_dup_texts (const json_t *array);
#define wf_members_dup_texts(self, key) wf_json_dup_texts (wf_members_get (self, key))

/* Copies a text as one line without control characters. A missing one becomes empty. */
void wf_members_copy_line (WfMembers self, const char *key, char *out, gsize size);

/* Refuses a "schema" that is newer than ours, and a missing one if it @is_required. */
gboolean wf_members_check_schema (WfMembers self, gboolean is_required, GError **error);
