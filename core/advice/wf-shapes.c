#include "advice/wf-shapes.h"

/* A width of one warp reads whole cache lines. x is narrowed only until it divides @threads and
 * leaves each other side at least 2. */
WfShape
wf_shape_spread (int threads, int n_axes)
{
  int x = WF_WARP_SIZE, z = 1;

  if (n_axes == 1)
    return (WfShape){ threads, 1, 1 };
  while (x > 1 && (threads % x != 0 || threads / x < 1 << (n_axes - 1)))
    x /= 2;
  for (int side = 2; n_axes == 3 && side * side <= threads / x; side++)
    if (threads / x % side == 0)
      z = side;
  if (n_axes == 3 && z == 1 && x > 2)
    {
      x /= 2;
      z = 2;
    }
  return x > 1 ? (WfShape){ x, threads / x / z, z } : (WfShape){ 0 };
}
