#include "advice/wf-size-sweep.h"

#include <string.h>

WfSizeSweep
wf_size_sweep_compare (const WfRow *before, const WfRow *after)
{
  const int limit = MIN (wf_row_get_thread_limit (before), wf_row_get_thread_limit (after));
  WfSizeSweep self = { 0 };

  /* Most kernels of a large library are unchanged. */
  if (before->target.arch == after->target.arch
      && memcmp (&before->demand, &after->demand, sizeof (WfDemand)) == 0)
    return self;

  /* A bound that is not a whole number of warps stands for the size that it rounds up to. */
  for (int n = 0; n < WF_MAX_SWEPT_SIZES && n * WF_WARP_SIZE < limit; n++)
    {
      const int threads = MIN ((n + 1) * WF_WARP_SIZE, limit);
      const int old_blocks = wf_row_at (before, threads).occupancy.blocks;
      const int new_blocks = wf_row_at (after, threads).occupancy.blocks;

      self.worse |= (WfSizes)(new_blocks < old_blocks) << n;
      self.better |= (WfSizes)(new_blocks > old_blocks) << n;
      self.lost |= (WfSizes)(new_blocks == 0 && old_blocks > 0) << n;
      self.gained |= (WfSizes)(old_blocks == 0 && new_blocks > 0) << n;
    }
  return self;
}

gsize
wf_sizes_list (WfSizes self, int *out)
{
  gsize length = 0;

  for (int n = 0; n < WF_MAX_SWEPT_SIZES; n++)
    if (self >> n & 1)
      out[length++] = (n + 1) * WF_WARP_SIZE;
  return length;
}

int
wf_sizes_find_nearest (WfSizes self, int threads)
{
  int sizes[WF_MAX_SWEPT_SIZES], nearest = 0;
  const gsize length = wf_sizes_list (self, sizes);

  for (gsize i = 0; i < length; i++)
    if (nearest == 0 || ABS (sizes[i] - threads) < ABS (nearest - threads))
      nearest = sizes[i];
  return nearest;
}

char *
wf_sizes_dup_text (WfSizes self)
{
  int sizes[WF_MAX_SWEPT_SIZES];
  const gsize length = wf_sizes_list (self, sizes);
  GString *text = g_string_new (NULL);

  for (gsize first = 0, last = 0; first < length; first = ++last)
    {
      while (last + 1 < length && sizes[last + 1] == sizes[last] + WF_WARP_SIZE)
        last++;
      if (first > 0)
        g_string_append (text, last + 1 < length ? ", " : " and ");
      g_string_append_printf (text, "%d", sizes[first]);
      if (last > first)
        g_string_append_printf (text, "–%d", sizes[last]);
    }
  return g_string_free (text, FALSE);
}
