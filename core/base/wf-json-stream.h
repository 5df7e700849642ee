#pragma once

#include "base/wf-json.h"

/* Parses a large JSON document piece by piece, because a tree of all of it would take eight times
 * the memory of its text. Embed this as the first member of a struct with what `take` needs. */
typedef struct WfJsonStream WfJsonStream;

struct WfJsonStream
{
  const char *next, *end; /* After a failure, `next` is where it went wrong. */

  /* The members whose arrays may be long. They are left out of the result, and `take` gets their
   * items one by one, with the members that came before them. An array among the items comes as
   * an empty one, followed by its own items. A document that is an array counts as the first key.
   */
  const char *const *keys;
  gboolean (*take) (WfJsonStream *self, const json_t *before, const char *key, const json_t *item,
                    GError **error);

  gboolean is_broken; /* The failure was in the JSON, and not that of `take`. */
};

/* Moves over white space. FALSE if nothing else is left. */
gboolean wf_json_stream_has_more (WfJsonStream *self);

/* Parses the next object or array, and returns an object of its other members. */
json_t *wf_json_stream_parse (WfJsonStream *self, GError **error);
