/* A run of a kind that is not validation: its rows are not counted in advance, and hold times. */

#include "base/wf-error.h"
#include "output/wf-views.h"
#include "run/wf-run-load.h"
#include "run/wf-stream.h"

/* 2^53 + 1, which a double cannot hold. */
#define LONG_NS G_GINT64_CONSTANT (9007199254740993)
#define N_ROWS 3

static gboolean
accept_header (WfRun *self, WfMembers header, GError **error)
{
  return wf_members_get_text (header, "program") != NULL || wf_refuse (error, "no program");
}

static gboolean
accept_row (WfRun *self, WfMembers row, GError **error)
{
  return wf_members_get_count (row, "time_ns") != WF_UNKNOWN || wf_refuse (error, "no time");
}

static void
accept_summary (WfRun *self, WfMembers summary)
{
}

static const char *
get_rows_key (const WfRun *self)
{
  return "times";
}

static WfCsvType
get_csv_type (const char *key)
{
  return g_str_equal (key, "name") ? WF_CSV_TEXT : WF_CSV_GUESSED;
}

static const char *const header_keys[] = { "schema", "version", "program", NULL };
static const char *const summary_keys[] = { "summary", "seconds", "rows", NULL };
static const WfRunKind kind
    = { "program",  header_keys,    summary_keys, NULL,        accept_header,
        accept_row, accept_summary, get_rows_key, get_csv_type };

static void
record (WfRun *run, gboolean is_finished)
{
  g_auto (WfStream) stream = { run };

  wf_run_init (run, &kind);
  wf_records_add_text (wf_stream_begin_header (&stream), "program", "./app");
  g_assert_true (wf_stream_end_line (&stream, NULL));
  for (int i = 0; i < N_ROWS; i++)
    {
      WfRecords *row = wf_stream_begin_row (&stream);

      wf_records_add_text (row, "name", "123");
      wf_records_add_count (row, "time_ns", LONG_NS + i);
      g_assert_true (wf_stream_end_line (&stream, NULL));
    }
  wf_stream_begin_summary (&stream, is_finished);
  g_assert_true (wf_stream_end_line (&stream, NULL));
}

static GString *
save (const WfRun *run, WfFormat format)
{
  GString *text = g_string_new (NULL);
  g_autoptr (WfRecords) records = wf_export_new_records (text, format);

  wf_export_run (records, run);
  return text;
}

static void
test_saved (gconstpointer data)
{
  g_autoptr (GString) text = NULL;
  WfRun run;

  record (&run, TRUE);
  text = save (&run, GPOINTER_TO_UINT (data));
  wf_run_clear (&run);

  wf_run_init (&run, &kind);
  g_assert_true (wf_run_sniff (&kind, text->str, text->len));
  g_assert_false (wf_validation_sniff (text->str, text->len));
  g_assert_true (wf_run_load (&run, text->str, text->len, NULL));
  g_assert_cmpint (run.state, ==, WF_RUN_COMPLETE);
  g_assert_cmpint (run.expected, ==, WF_UNKNOWN);
  g_assert_cmpuint (wf_run_get_n_rows (&run), ==, N_ROWS);
  g_assert_cmpint (wf_members_get_count (wf_run_get_row (&run, 2), "time_ns"), ==, LONG_NS + 2);
  g_assert_cmpstr (wf_members_get_text (wf_run_get_row (&run, 2), "name"), ==, "123");
  /* Equal values are held once. */
  g_assert_true (wf_members_get (wf_run_get_row (&run, 0), "name")
                 == wf_members_get (wf_run_get_row (&run, 2), "name"));
  wf_run_clear (&run);
}

static void
test_stopped (void)
{
  WfRun run;

  record (&run, FALSE);
  g_assert_cmpint (run.state, ==, WF_RUN_STOPPED);
  wf_run_clear (&run);
}

static void
test_lost_row (void)
{
  WfRun run;

  wf_run_init (&run, &kind);
  g_assert_true (wf_run_feed (&run, "{\"schema\": 1, \"program\": \"a\"}", NULL));
  g_assert_true (wf_run_feed (&run, "{\"time_ns\": 1}", NULL));
  g_assert_false (wf_run_feed (&run, "{\"time_ns\": -1}", NULL));
  g_assert_true (wf_run_feed (&run, "{\"summary\": \"complete\", \"rows\": 2}", NULL));
  g_assert_cmpint (run.state, ==, WF_RUN_OPEN);
  wf_run_clear (&run);
}

static void
test_later_keys (void)
{
  static const char lines[] = "{\"schema\": 1, \"program\": \"a\", \"host\": \"b\"}\n"
                              "{\"time_ns\": 1, \"best\": {\"grid\": [1, 2], \"gain\": 1.375}}\n";
  g_autoptr (GString) text = NULL;
  WfRun run;

  wf_run_init (&run, &kind);
  g_assert_true (wf_run_load (&run, lines, sizeof lines - 1, NULL));
  text = save (&run, WF_FORMAT_JSONL);
  g_assert_cmpstr (text->str, ==, lines);
  wf_run_clear (&run);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/run/saved/jsonl", GUINT_TO_POINTER (WF_FORMAT_JSONL), test_saved);
  g_test_add_data_func ("/run/saved/json", GUINT_TO_POINTER (WF_FORMAT_JSON), test_saved);
  g_test_add_data_func ("/run/saved/csv", GUINT_TO_POINTER (WF_FORMAT_CSV), test_saved);
  g_test_add_func ("/run/stopped", test_stopped);
  g_test_add_func ("/run/lost-row", test_lost_row);
  g_test_add_func ("/run/later-keys", test_later_keys);
  return g_test_run ();
}
