#include "wf-test-support.h"

#include <string.h>

const WfCatalog *
wf_test_catalog (void)
{
  static WfCatalog *catalog;

  if (catalog == NULL)
    catalog = wf_catalog_new ();
  return catalog;
}

const WfArch *
wf_test_arch (const char *name)
{
  const WfArch *arch = wf_catalog_find_arch (wf_test_catalog (), name, NULL);

  g_assert (arch != NULL);
  return arch;
}

WfLaunch
wf_test_kernel (const char *fields)
{
  g_auto (GStrv) pairs = g_strsplit (fields, " ", -1);
  guint n_parsed = 0;
  WfLaunch launch;

  wf_launch_init (&launch);
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    for (gsize i = 0; pairs[i] != NULL; i++)
      {
        const gsize length = strlen (wf_field_get_key (field));

        if (g_str_has_prefix (pairs[i], wf_field_get_key (field)) && pairs[i][length] == '=')
          n_parsed += wf_field_parse (field, &launch, g_intern_string (pairs[i] + length + 1), NULL,
                                      NULL);
      }
  g_assert_cmpuint (n_parsed, ==, g_strv_length (pairs));
  return launch;
}

/* Small values as often as large ones, since most steps lie among them. */
static int
random_up_to (GRand *random, int most)
{
  return g_rand_int_range (random, 0, (most >> g_rand_int_range (random, 0, 6)) + 1);
}

WfDemand
wf_test_random_launch (GRand *random, const WfArch *arch)
{
  WfDemand demand = WF_DEMAND ();

  demand.threads = 1 + random_up_to (random, arch->max_threads_per_block + 40);
  demand.registers = random_up_to (random, arch->max_registers_per_thread);
  demand.barriers = random_up_to (random, WF_MAX_BARRIERS);
  if (g_rand_boolean (random))
    demand.static_smem = random_up_to (random, arch->default_max_shared_per_block);
  if (g_rand_boolean (random))
    demand.dynamic_smem = random_up_to (random, arch->optin_max_shared_per_block + 2048);
  if (g_rand_int_range (random, 0, 3) == 0)
    demand.carveout_percent = g_rand_int_range (random, 0, 101);
  if (g_rand_int_range (random, 0, 3) == 0)
    demand.cache = g_rand_int_range (random, WF_CACHE_SHARED, WF_CACHE_EQUAL + 1);
  return demand;
}
