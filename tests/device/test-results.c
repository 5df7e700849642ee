/* The calls that the window makes, on recordings from a real H100. */

#include "base/wf-error.h"
#include "output/wf-views.h"
#include "validate/wf-validation-load.h"
#include "validate/wf-validation-summary.h"

#include <string.h>

static GStrv
dup_lines (const char *name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", "recordings", name, NULL);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return g_strsplit (g_strchomp (text), "\n", -1);
}

static void
feed (WfValidation *results, const char *line)
{
  g_autoptr (GError) error = NULL;

  wf_validation_feed (results, line, &error);
  g_assert_no_error (error);
}

static void
assert_summary_starts (const WfValidation *results, const char *start)
{
  g_autofree char *summary = wf_validation_dup_summary (results);
  g_autofree char *head = g_strndup (summary, strlen (start));

  g_assert_cmpstr (head, ==, start);
}

static void
test_stream (void)
{
  g_auto (GStrv) lines = dup_lines ("h100-curve.jsonl");
  g_autoptr (WfValidation) results = wf_validation_new ();
  WfMeasurement launch;

  feed (results, " ");
  assert_summary_starts (results, "No results");
  feed (results, lines[0]);
  g_assert_cmpuint (results->expected, ==, 32);
  g_assert_cmpint (results->device.sm_count, ==, 132);

  for (guint i = 1; i <= 32; i++)
    {
      g_assert_false (wf_validation_feed (results, "{\"verdict\": \"match\"}", NULL));
      feed (results, lines[i]);
      g_assert_cmpuint (wf_validation_get_n_rows (results), ==, i);
    }
  assert_summary_starts (results, "The stream was cut");
  feed (results, lines[33]);
  assert_summary_starts (results, "The device confirms the prediction in each of 32 launches.");
  g_assert_false (wf_validation_feed (results, lines[33], NULL));

  launch = wf_validation_get_measurement (results, 7);
  g_assert_cmpint (launch.threads, ==, 256);
  g_assert_cmpint (wf_measurement_get_warps (&launch, launch.measured_blocks), ==, 24);
  g_assert_cmpint (wf_measurement_get_warps (&launch, WF_UNKNOWN), ==, WF_UNKNOWN);
}

static void
test_lost_row (void)
{
  g_auto (GStrv) lines = dup_lines ("h100-curve.jsonl");
  g_autoptr (WfValidation) results = wf_validation_new ();

  for (gsize i = 0; lines[i] != NULL; i++)
    if (i != 5)
      feed (results, lines[i]);
  assert_summary_starts (results, "The stream was cut after 31 of 32 results.");
}

static void
test_unfinished_series (void)
{
  g_auto (GStrv) lines = dup_lines ("h100-latency.jsonl");
  g_autoptr (WfValidation) results = wf_validation_new ();
  g_autoptr (GArray) points = NULL;
  g_autoptr (GArray) series = NULL;

  for (gsize i = 0; i <= 20; i++)
    feed (results, lines[i]);
  points = wf_validation_dup_points (results);
  series = wf_latency_series_new (points);
  g_assert_cmpuint (series->len, ==, 2);
  g_assert_nonnull (g_array_index (series, WfLatencySeries, 0).enough);
  g_assert_null (g_array_index (series, WfLatencySeries, 1).enough);
}

/* 2^53 + 1, which a double cannot hold. */
#define LONG_NS G_GINT64_CONSTANT (9007199254740993)

#define HEADER                                                                                     \
  "{\"schema\": 1, \"validation\": \"launches\", \"device\": \"G\", \"device_arch\": \"sm_90\", "  \
  "\"device_sms\": 2, \"device_warps_per_sm\": 64, \"expected\": 2, \"host\": \"b\"}\n"
#define ROW "{\"name\": \"123\", \"verdict\": \"not_measured\", \"later_ns\": 9007199254740993}\n"

static WfValidation *
load (const char *text)
{
  g_autoptr (GError) error = NULL;
  WfValidation *results = wf_validation_load (text, strlen (text), &error);

  g_assert_no_error (error);
  g_assert_true (wf_validation_sniff (text, strlen (text)));
  return results;
}

static char *
dup_saved (const char *lines, WfFormat format)
{
  g_autoptr (WfValidation) results = load (lines);
  GString *text = g_string_new (NULL);

  wf_export_validation (text, results, format, NULL);
  return g_string_free (text, FALSE);
}

static void
test_saved (gconstpointer format)
{
  g_autofree char *text
      = dup_saved (HEADER ROW ROW "{\"summary\": \"complete\"}\n", GPOINTER_TO_UINT (format));
  g_autoptr (WfValidation) results = load (text);
  const WfMembers last = wf_validation_get_row (results, 1);

  g_assert_cmpint (results->state, ==, WF_VALIDATION_COMPLETE);
  g_assert_cmpuint (wf_validation_get_n_rows (results), ==, 2);
  g_assert_cmpint (wf_members_get_count (last, "later_ns"), ==, LONG_NS);
  g_assert_cmpstr (wf_members_get_text (last, "name"), ==, "123");
  /* Equal values are held once. */
  g_assert_true (wf_members_get (wf_validation_get_row (results, 0), "name")
                 == wf_members_get (last, "name"));
}

static void
test_stopped (void)
{
  g_autoptr (WfValidation) results = load (HEADER ROW "{\"summary\": \"stopped\"}\n");

  g_assert_cmpint (results->state, ==, WF_VALIDATION_STOPPED);
}

static void
test_later_keys (void)
{
  static const char lines[]
      = HEADER "{\"verdict\": \"not_measured\", \"best\": {\"grid\": [1, 2], \"gain\": 1.375}}\n";
  g_autofree char *text = dup_saved (lines, WF_FORMAT_JSONL);

  g_assert_cmpstr (text, ==, lines);
}

typedef struct
{
  const char *path;
  WfVerdict verdict;
  int predicted, runtime, measured;
  const char *text;
} Sentence;

static const Sentence sentences[] = {
  { "/sentence/match", WF_VERDICT_MATCH, 1, 1, 1, "1 block per SM ran, as predicted." },
  { "/sentence/api", WF_VERDICT_MATCH, 32, 8, 32,
    "32 blocks per SM ran, as predicted. The CUDA occupancy API says 8." },
  { "/sentence/refused", WF_VERDICT_MATCH, 0, 0, 0, "The driver refused it (E), as predicted." },
  { "/sentence/fewer", WF_VERDICT_MISMATCH, 4, 3, 3,
    "3 blocks per SM ran, but the prediction is 4." },
  { "/sentence/launched", WF_VERDICT_MISMATCH, 0, 3, 3,
    "3 blocks per SM ran, but it was predicted not to launch." },
  { "/sentence/above", WF_VERDICT_ABOVE_DOCUMENTED, 8, WF_UNKNOWN, 16,
    "16 blocks per SM ran, more than the documented 8." },
  { "/sentence/unpredicted", WF_VERDICT_INCONCLUSIVE, WF_UNKNOWN, 2, 2,
    "2 blocks per SM ran, with no prediction to compare." },
  { "/sentence/disturbed", WF_VERDICT_INCONCLUSIVE, 4, 4, WF_UNKNOWN, "Inconclusive." },
  { "/sentence/unmeasured", WF_VERDICT_WRONG_ARCH, 4, WF_UNKNOWN, WF_UNKNOWN, "Not measured." },
};

static void
test_sentence (gconstpointer data)
{
  const Sentence *c = data;
  g_autofree char *text
      = wf_measurement_dup_text (&(WfMeasurement){ .verdict = c->verdict,
                                                   .predicted_blocks = c->predicted,
                                                   .runtime_blocks = c->runtime,
                                                   .measured_blocks = c->measured,
                                                   .refusal = "E" });

  g_assert_cmpstr (text, ==, c->text);
}

static void
test_other_text (void)
{
  static const char *const texts[] = {
    "", "{", "[]", "name,threads\nk,32\n", "{\"schema\": 1, \"kernels\": []}", "{\"devices\": []}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_false (wf_validation_sniff (texts[i], strlen (texts[i])));
      g_assert_null (wf_validation_load (texts[i], strlen (texts[i]), &error));
      g_assert_error (error, WF_ERROR, WF_ERROR_INPUT);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/results/stream", test_stream);
  g_test_add_func ("/results/lost-row", test_lost_row);
  g_test_add_func ("/results/unfinished-series", test_unfinished_series);
  g_test_add_data_func ("/results/saved/jsonl", GUINT_TO_POINTER (WF_FORMAT_JSONL), test_saved);
  g_test_add_data_func ("/results/saved/json", GUINT_TO_POINTER (WF_FORMAT_JSON), test_saved);
  g_test_add_data_func ("/results/saved/csv", GUINT_TO_POINTER (WF_FORMAT_CSV), test_saved);
  g_test_add_func ("/results/stopped", test_stopped);
  g_test_add_func ("/results/later-keys", test_later_keys);
  g_test_add_func ("/results/other-text", test_other_text);
  for (gsize i = 0; i < G_N_ELEMENTS (sentences); i++)
    g_test_add_data_func (sentences[i].path, &sentences[i], test_sentence);
  return g_test_run ();
}
