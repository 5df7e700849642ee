/* Our JSON values against those of jansson's own parser, and the streaming of long lists. */

#include "base/wf-json.h"

#include <string.h>

static const char *const texts[] = {
  "{\"a\": [1, -2, 2.5, 1e3, -0, true, false, null], \"b\": {\"a\": {}}, \"\": [[], [[]]]}",
  "{\"twice\": 1, \"other\": 2, \"twice\": 3}",
  "[\"\\u00e9\\ud83d\\ude00\\n\\\"\", \"ядро\", 9223372036854775807, -9223372036854775808]",
  " 12 ",
  "12",
  "true",
  "\"text\"",
  /* The rest are not JSON. */
  "",
  "12 threads",
  "16x16",
  "012",
  "1e999",
  "[1, 2",
  "[1, 2,]",
  "[1 2]",
  "{\"a\" 1}",
  "{\"a\": 1} {}",
  "{a: 1}",
  "[NaN]",
  "[1] // comment",
  "[\"caf\xE9\"]",
  "{\"caf\xE9\": 1}",
  "[\"a\\u0000b\"]",
  "[\"two\nlines\"]",
};

static void
test_agrees_with_jansson (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (json_t) ours = wf_json_parse (texts[i], strlen (texts[i]), NULL, &error);
      g_autoptr (json_t) theirs = json_loads (texts[i], JSON_DECODE_ANY, NULL);

      g_test_message ("Text %zu", i);
      g_assert_true (theirs != NULL ? json_equal (ours, theirs) : ours == NULL);
      g_assert_true ((error != NULL) == (theirs == NULL));
    }
}

static void
test_error_line (void)
{
  static const char text[] = "{\n\"a\": 1,\n\"b\": ?\n}";
  int line = 0;

  g_assert_null (wf_json_parse (text, strlen (text), &line, NULL));
  g_assert_cmpint (line, ==, 3);
}

typedef struct
{
  WfJsonStream stream;
  GString *seen;
} Listener;

static gboolean
take (WfJsonStream *stream, const json_t *before, const char *key, const json_t *item,
      GError **error)
{
  g_autofree char *text = json_dumps (item, JSON_ENCODE_ANY | JSON_COMPACT);

  g_string_append_printf (((Listener *)stream)->seen, "%s/%zu=%.20s ", key,
                          json_object_size (before), text);
  return TRUE;
}

/* Gives one more byte. */
static gboolean
refill (WfJsonStream *stream)
{
  return *stream->end != '\0' && stream->end++ != NULL;
}

static const char *const lists[] = { "rows", "runs", NULL };

static void
test_lists_a_byte_at_a_time (void)
{
  static const char text[] = "{\"v\": 10, \"rows\": [{\"rows\": [1]}, 22], \"kept\": [3],"
                             " \"runs\": [[{\"a\": 1}, [4]], []]} [55]";
  g_autoptr (GString) seen = g_string_new (NULL);
  Listener listener = { { text, text, lists, take, refill }, seen };
  g_autoptr (json_t) first = wf_json_stream_parse (&listener.stream, NULL);
  g_autoptr (json_t) second = wf_json_stream_parse (&listener.stream, NULL);
  g_autofree char *rest = json_dumps (first, JSON_COMPACT);

  g_assert_cmpstr (seen->str, ==,
                   "rows/1={\"rows\":[1]} rows/1=22 runs/2=[] runs/2={\"a\":1} runs/2=[4] "
                   "runs/2=[] rows/0=55 ");
  g_assert_cmpstr (rest, ==, "{\"v\":10,\"kept\":[3]}");
  g_assert_true (json_is_object (second));
  g_assert_false (wf_json_stream_has_more (&listener.stream));
}

static void
test_limit_of_a_row (void)
{
  static const struct
  {
    const char *start, *end;
    gboolean fits;
  } cases[] = {
    { "{\"rows\": [", "0]}", TRUE },
    { "{\"rows\": [{\"a\": [", "0]}]}", FALSE },
    { "{\"other\": [", "0]}", FALSE },
  };
  g_autofree char *mib = g_strnfill (1 << 20, 'x');

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (int n_mib = 3; n_mib <= 5; n_mib += 2)
      {
        g_autoptr (GString) text = g_string_new (cases[i].start);
        g_autoptr (GString) seen = g_string_new (NULL);
        g_autoptr (json_t) root = NULL;
        Listener listener;

        for (int j = 0; j < n_mib; j++)
          g_string_append_printf (text, "\"%s\",", mib);
        g_string_append (text, cases[i].end);
        listener = (Listener){ { text->str, text->str + text->len, lists, take }, seen };
        root = wf_json_stream_parse (&listener.stream, NULL);
        g_assert_cmpint (root != NULL, ==, cases[i].fits || n_mib < 4);
        g_assert_cmpint (listener.stream.is_beyond_limit, ==, root == NULL);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/agrees-with-jansson", test_agrees_with_jansson);
  g_test_add_func ("/json/error-line", test_error_line);
  g_test_add_func ("/json/lists", test_lists_a_byte_at_a_time);
  g_test_add_func ("/json/limit", test_limit_of_a_row);
  return g_test_run ();
}
