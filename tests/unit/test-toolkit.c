/* api_blocks against the installed toolkit's cuda_occupancy.h. The build option -Dpeer_headers
 * names the folder of a newer header, for a second run as test-newer-toolkit. */

#include "wf-test-support.h"

#ifdef WF_HAVE_TOOLKIT
#include "wf-toolkit-peer.h"

#define LAUNCHES_PER_ARCH 600000

static WfDemand
make_launch (GRand *random, const WfArch *arch)
{
  WfDemand demand = wf_test_random_launch (random, arch);

  if (CUDA_VERSION >= 13000 && g_rand_int_range (random, 0, 8) == 0)
    demand.virtual_resources = g_rand_int_range (random, 1, 256);
  /* Older headers give these two more barrier slots than the newest, which we follow. */
  if (CUDA_VERSION < 13050 && (arch->cc == 103 || arch->cc == 107))
    demand.barriers = MIN (demand.barriers, 1);
  return demand;
}

static void
test_agreement (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) known = g_string_new (NULL);
  gint64 n_launches = 0;

  for (guint i = 0; i < wf_catalog_get_n_archs (wf_test_catalog ()); i++)
    {
      const WfArch *arch = wf_catalog_get_arch (wf_test_catalog (), i);
      const cudaOccDeviceProp device = wf_peer_describe_device (arch);
      const WfPeerLaunch plain = wf_peer_describe_launch (arch, &WF_DEMAND (.threads = 32));

      if (wf_peer_blocks (&device, &plain) == WF_UNKNOWN)
        continue;
      g_string_append_printf (known, " %s", arch->version);
      for (int n = 0; n < LAUNCHES_PER_ARCH; n++, n_launches++)
        {
          const WfDemand demand = make_launch (random, arch);
          const WfPeerLaunch same = wf_peer_describe_launch (arch, &demand);
          const int expected = wf_peer_blocks (&device, &same);
          WfOccupancy result;

          wf_occupancy_compute (arch, &demand, &result);
          if (result.api_blocks != expected)
            g_error (
                "%s, %d threads, %d registers, %d + %d bytes, %d barriers, carve-out %d, cache "
                "%d: %d blocks, but the toolkit says %d",
                arch->name, demand.threads, demand.registers, demand.static_smem,
                demand.dynamic_smem, demand.barriers, demand.carveout_percent, demand.cache,
                result.api_blocks, expected);
        }
    }
  g_test_message ("%s launches agree with CUDA %s, on%s", WF_COUNT (n_launches),
                  wf_word_cuda_version (CUDA_VERSION).text, known->str);
  g_assert_cmpint (n_launches, >=, 10000000);
}
#else
static void
test_agreement (void)
{
  g_test_skip ("needs the CUDA toolkit's cuda_occupancy.h");
}
#endif

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/toolkit/agreement", test_agreement);
  return g_test_run ();
}
