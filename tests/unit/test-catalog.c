/* Finding architectures and products, and adding architectures. */

#include "base/wf-error.h"
#include "model/wf-arch-table.h"
#include "wf-test-support.h"

#include <string.h>

static void
test_find_gpu (void)
{
  static const struct
  {
    const char *text;
    int cc, sm_count;
  } found[] = {
    { "H100 80GB HBM3", 90, 132 },
    { "NVIDIA H100 PCIe", 90, 114 },
    { "h100", 90, WF_UNKNOWN },
    { "a100", 80, 108 },
    { "A10", 86, 72 },
    { "4090", 89, 128 },
    { "t4", 75, 40 },
    { "RTX 3080", 86, WF_UNKNOWN },
    { "rtx 3080 12gb", 86, 70 },
    { "3080ti", 86, 80 },
    { "agx orin 32 gb", 87, 14 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (found); i++)
    {
      WfTarget target, again;

      g_assert_true (wf_catalog_find_gpu (wf_test_catalog (), found[i].text, &target, NULL));
      g_assert_cmpint (target.arch->cc, ==, found[i].cc);
      g_assert_cmpint (target.sm_count, ==, found[i].sm_count);
      /* The name that goes into an export finds the same again. */
      g_assert_true (wf_catalog_find_gpu (wf_test_catalog (), target.gpu, &again, NULL));
      g_assert_cmpint (again.sm_count, ==, found[i].sm_count);
    }
}

static void
test_every_gpu_finds_itself (void)
{
  for (guint i = 0; i < wf_catalog_get_n_gpus (wf_test_catalog ()); i++)
    {
      const WfGpu *gpu = wf_catalog_get_gpu (wf_test_catalog (), i);
      WfTarget target;

      g_assert_true (wf_catalog_find_gpu (wf_test_catalog (), gpu->name, &target, NULL));
      g_assert_cmpstr (target.gpu, ==, gpu->name);
      g_assert_cmpint (target.arch->cc, ==, gpu->cc);
    }
}

static void
test_refusals (void)
{
  static const char *const refused[][3] = {
    { "sm_91", NULL, "Did you mean sm_90?" },
    { "hopper", NULL, "Did you mean sm_90?" },
    { "sn_86", NULL, "Did you mean sm_86?" },
    { NULL, "rtx 4099", "Did you mean NVIDIA GeForce RTX 4090?" },
    { NULL, "RTX 3050", "Did you mean NVIDIA GeForce RTX 3050 Laptop GPU?" },
    { NULL, "titan", "give more of its name" },
    { "sm_86", "rtx 4090", "conflict" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      g_autoptr (GError) error = NULL;
      WfTarget target;

      g_assert_false (wf_catalog_find_target (wf_test_catalog (), refused[i][0], refused[i][1],
                                              &target, &error));
      g_assert_error (error, WF_ERROR, WF_ERROR_INPUT);
      g_assert_nonnull (strstr (error->message, refused[i][2]));
    }
}

static void
test_add_and_replace (void)
{
  g_autoptr (WfCatalog) catalog = wf_catalog_new ();
  WfArch future = *wf_test_arch ("9.0");
  g_autofree char *row = NULL;

  wf_arch_set_cc (&future, 130);
  row = wf_arch_table_dup_csv (&future);
  g_assert_true (wf_catalog_read_archs (catalog, row, NULL));
  g_assert_cmpint (wf_catalog_lookup (catalog, 130)->optin_max_shared_per_block, ==, 232448);
  g_assert_cmpint (wf_catalog_lookup (catalog, 130)->selectable_shared_sizes.length, ==, 10);

  g_assert_true (
      wf_catalog_read_archs (catalog, "Mine\r\n\r\nMax Blocks per SM;CC\r\n7;9\r\n", NULL));
  g_assert_cmpint (wf_catalog_lookup (catalog, 90)->max_blocks_per_sm, ==, 7);
  g_assert_cmpint (wf_catalog_lookup (catalog, 90)->max_warps_per_sm, ==, 64);
  g_assert_cmpuint (wf_catalog_get_n_archs (catalog), ==, 33);
}

static void
test_bad_rows (void)
{
  static const char *const tables[][2] = {
    { "name,threads\n", "no header with a cc column" },
    { "cc,family\n", "no rows" },
    { "cc,max_block_per_sm\n9.0,4\n", "Did you mean max_blocks_per_sm?" },
    { "cc,family\nnew,x\n", "line 2: cc" },
    { "cc,family\n13.0,x\n", "needs the column max_warps_per_sm" },
    { "cc,max_warps_per_sm\n\n9.0,0\n", "line 3: max_warps_per_sm is “0”" },
    { "cc,shared_alloc_unit\n9.0,100\n", "power of two" },
    { "cc,selectable_shared_sizes\n9.0,8;4\n", "ascending" },
    { "cc,max_shared_per_sm\n9.0,1000\n", "last of selectable_shared_sizes" },
    { "cc,has_carveout\n9.0,maybe\n", "expected no or yes" },
    { "cc,exception_registers\n9.0,21\n", "exception_alloc_unit" },
    { "cc,family\n9.0,\"open\n", "line 2: a quote is never closed" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      g_autoptr (WfCatalog) catalog = wf_catalog_new ();
      g_autoptr (GError) error = NULL;

      g_assert_false (wf_catalog_read_archs (catalog, tables[i][0], &error));
      g_assert_nonnull (strstr (error->message, tables[i][1]));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/catalog/find-gpu", test_find_gpu);
  g_test_add_func ("/catalog/every-gpu-finds-itself", test_every_gpu_finds_itself);
  g_test_add_func ("/catalog/refusals", test_refusals);
  g_test_add_func ("/catalog/add-and-replace", test_add_and_replace);
  g_test_add_func ("/catalog/bad-rows", test_bad_rows);
  return g_test_run ();
}
