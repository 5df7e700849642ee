#pragma once

#include "base/wf-unknown.h"

#include <glib.h>
#include <jansson.h>

/* Reading JSON, which another machine or a user's editor may have written. yajl parses all of it,
 * because it can stream, and jansson holds the values. wf-records.h writes JSON. */

/* The format version of everything that we save, and the newest that we can read. */
#define WF_SCHEMA_VERSION 1

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_t, json_decref)

/* Parses text that is one value. The error gives only the reason, for the caller to put in its
 * context, and @out_line, which may be NULL, then gets its line. */
json_t *wf_json_parse (const char *text, gsize length, int *out_line, GError **error);

/* Parses text that must be one object. */
json_t *wf_json_parse_object (const char *text, gsize length, GError **error);

/* Parses a large document piece by piece, because a tree of all of it would take eight times the
 * memory of its text. Embed this as the first member of a struct with what the callbacks need. */
typedef struct WfJsonStream WfJsonStream;

struct WfJsonStream
{
  const char *next, *end; /* After a failure, `next` is where it went wrong. */

  /* The keys of the members whose arrays may be long. These members are left out of the result.
   * Instead, `take` is called for each of their items, with the members parsed so far in `before`.
   * An item that is itself an array is passed as an empty array, followed by its own items. If the
   * whole document is an array, it is treated as the value of the first key. */
  const char *const *keys;
  gboolean (*take) (WfJsonStream *self, const json_t *before, const char *key, const json_t *item,
                    GError **error);

  /* Optional. Points `next` and `end` at more text, or returns FALSE if there is none. */
  gboolean (*refill) (WfJsonStream *self);
  /* Optional, and much faster where little is needed. With this no values are built, and `take`
   * only marks the end of an item. It gets each string and number inside an item, as written and
   * not terminated. That is value @index under @key, and @level is 1 for the item's own keys. */
  void (*visit) (WfJsonStream *self, const char *key, int level, int index, const char *text,
                 gsize length);

  /* Set if the JSON was at fault, as opposed to `take` failing; and if the fault was its size. */
  gboolean is_broken, is_beyond_limit;
};

/* Moves over white space. FALSE if nothing else is left. */
gboolean wf_json_stream_has_more (WfJsonStream *self);

/* Parses the next object or array, and returns an object with the members that are not in
 * `keys`. */
json_t *wf_json_stream_parse (WfJsonStream *self, GError **error);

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

/* Sets @index to the first below @count whose key, by @get_key, is the member's text, or else to
 * @count. */
#define WF_MEMBERS_FIND_KEY(index, members, member, get_key, count)                                \
  for ((index) = 0; (index) < (count)                                                              \
                    && g_strcmp0 (get_key (index), wf_members_get_text (members, member)) != 0;)   \
  (index)++

/* The strings of an array, without its other items. */
GStrv wf_json_dup_texts (const json_t *array);
#define wf_members_dup_texts(self, key) wf_json_dup_texts (wf_members_get (self, key))

/* Copies a text as one line without control characters. A missing one becomes empty. */
void wf_members_copy_line (WfMembers self, const char *key, char *out, gsize size);

/* Refuses a "schema" that is newer than ours, and a missing one if it @is_required. */
gboolean wf_members_check_schema (WfMembers self, gboolean is_required, GError **error);

/* New values, each null for what is not known. A number is rounded to @steps_per_unit. */
json_t *wf_json_new_count (gint64 count);
json_t *wf_json_new_number (double number, double steps_per_unit);
json_t *wf_json_new_text (const char *text);
