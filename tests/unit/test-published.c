/* The model against published answers and against a real H100.
 *
 * residency-h100.csv was counted on an H100 80GB HBM3 with driver 580.178.04. NVIDIA's API is too
 * low in 136 of its launches, which have a carve-out or a cache preference. It is higher in 173
 * cluster launches, because the call is not told of the cluster. */

#include "base/wf-csv.h"
#include "kernel/wf-field.h"
#include "wf-test-support.h"

#include <stdlib.h>

static gboolean
is_header (const WfCsv *csv)
{
  return wf_csv_find_column (csv, "threads") >= 0;
}

static WfCsv *
open_table (const char *name, char **out_text)
{
  gsize length;

  g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "data", name, NULL),
                                      out_text, &length, NULL));
  return wf_csv_new (*out_text, length, is_header);
}

static const char *
cell (const WfCsv *csv, const char *title)
{
  return wf_csv_get_cell (csv, wf_csv_find_column (csv, title));
}

static WfOccupancy
evaluate_row (const WfCsv *csv, const WfArch *arch)
{
  WfOccupancy occupancy;
  WfLaunch launch;
  WfDemand demand;

  wf_launch_init (&launch);
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    g_assert_true (
        wf_field_parse (field, &launch, cell (csv, wf_field_get_key (field)), NULL, NULL));
  demand = wf_launch_get_demand (&launch);
  wf_occupancy_compute (arch, &demand, &occupancy);
  return occupancy;
}

static void
test_known_answers (void)
{
  g_autofree char *text = NULL;
  g_autoptr (WfCsv) csv = open_table ("known_answers.csv", &text);
  int rows = 0;

  for (; wf_csv_next (csv, NULL); rows++)
    {
      const WfArch *arch = wf_test_arch (cell (csv, "cc"));
      const WfOccupancy result = evaluate_row (csv, arch);

      if (*cell (csv, "blocks_per_sm") != '\0')
        g_assert_cmpint (result.blocks, ==, atoi (cell (csv, "blocks_per_sm")));
      /* The sources round or cut their percentages. */
      if (*cell (csv, "occupancy_percent") != '\0')
        g_assert_cmpfloat_with_epsilon (wf_occupancy_percent (arch, result.warps),
                                        g_ascii_strtod (cell (csv, "occupancy_percent"), NULL), 1);
    }
  g_assert_cmpint (rows, ==, 31);
}

static void
test_residency (void)
{
  g_autofree char *text = NULL;
  g_autoptr (WfCsv) csv = open_table ("residency-h100.csv", &text);
  int rows = 0;

  for (; wf_csv_next (csv, NULL); rows++)
    {
      const WfOccupancy result = evaluate_row (csv, wf_test_arch ("9.0"));

      g_assert_cmpint (result.blocks, ==, atoi (cell (csv, "measured_blocks")));
      g_assert_cmpint (result.api_blocks, ==, atoi (cell (csv, "api_blocks")));
      g_assert_cmpint (result.error != WF_LAUNCH_OK, ==, *cell (csv, "launch_error") != '\0');
    }
  g_assert_cmpint (rows, ==, 8000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/published/known-answers", test_known_answers);
  g_test_add_func ("/published/h100-residency", test_residency);
  return g_test_run ();
}
