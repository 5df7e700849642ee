#include "replay/wf-closeness.h"

#include "base/wf-statistics.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define MAX_MAGNITUDES 255
#define OWN_DIFFERENCE_FACTOR 4

typedef struct
{
  WfFloats type;
  gsize bytes;

  /* Reading memory as this type hides errors in `narrower` floats: one that lies in the low bits
   * may be all wrong while the wide number seems close. So if the kernel also stores such floats,
   * the tolerance is at most `wary_limit`. */
  WfFloats narrower;
  double wary_limit;
} Reading;

static const Reading readings[] = {
  { WF_FLOAT_SINGLE, 4, WF_FLOAT_HALF | WF_FLOAT_BRAIN, 0x1p-20 },
  { WF_FLOAT_DOUBLE, 8, WF_FLOAT_HALF | WF_FLOAT_BRAIN | WF_FLOAT_SINGLE, 0x1p-42 },
  { WF_FLOAT_HALF, 2 },
  { WF_FLOAT_BRAIN, 2 },
};

static double
read_half (guint16 bits)
{
  const int exponent = bits >> 10 & 0x1F, fraction = bits & 0x3FF;
  const double magnitude = exponent == 0x1F ? NAN
                           : exponent == 0  ? ldexp (fraction, -24)
                                            : ldexp (fraction + 0x400, exponent - 25);

  return bits & 0x8000 ? -magnitude : magnitude;
}

/* Integers and addresses look like denormal floats or NaNs, and must never count as close. So those
 * are read as NAN, which fails every comparison. */
static double
read_number (const char *bytes, WfFloats type)
{
  guint32 bits = 0;
  double wide;
  float single;

  if (type == WF_FLOAT_DOUBLE)
    {
      memcpy (&wide, bytes, sizeof wide);
      return isnormal (wide) || wide == 0 ? wide : NAN;
    }
  memcpy (&bits, bytes, type == WF_FLOAT_SINGLE ? 4 : 2);
  if (type == WF_FLOAT_HALF)
    return read_half ((guint16)bits);
  bits <<= type == WF_FLOAT_BRAIN ? 16 : 0;
  memcpy (&single, &bits, sizeof single);
  return isnormal (single) || single == 0 ? single : NAN;
}

static gboolean
differs (const char *a, const char *b, gsize bytes)
{
  return bytes == 4   ? memcmp (a, b, 4) != 0
         : bytes == 8 ? memcmp (a, b, 8) != 0
                      : memcmp (a, b, 2) != 0;
}

static double
find_scale (const char *got, const char *expected, gsize length, const Reading *reading)
{
  double magnitudes[MAX_MAGNITUDES];
  gsize n = 0;

  for (gsize i = 0; i < length && n < MAX_MAGNITUDES; i += reading->bytes)
    if (differs (got + i, expected + i, reading->bytes))
      magnitudes[n++] = fmax (fabs (read_number (expected + i, reading->type)), 0);
  /* One or two numbers give no scale, because the larger of two would excuse an error in the
   * smaller. An even count drops its last number, so that the median is never a mean of two. */
  return n > 2 ? wf_median (magnitudes, n - (n % 2 == 0)) : 0;
}

static double
measure (const char *got, const char *expected, gsize length, const Reading *reading, double limit)
{
  const gsize whole = length - length % reading->bytes;
  const double scale = fmax (find_scale (got, expected, whole, reading), DBL_MIN);
  double worst = DBL_MIN;

  if (memcmp (got + whole, expected + whole, length - whole) != 0)
    return INFINITY;
  for (gsize i = 0; i < whole; i += reading->bytes)
    if (differs (got + i, expected + i, reading->bytes))
      {
        const double a = read_number (got + i, reading->type);
        const double b = read_number (expected + i, reading->type);
        const double difference = fabs (a - b) / MAX (MAX (fabs (a), fabs (b)), scale);

        if (!(difference <= limit))
          return INFINITY;
        worst = MAX (worst, difference);
      }
  return worst;
}

double
wf_closeness_measure (const char *got, const char *expected, gsize length, WfFloats floats,
                      double limit)
{
  double best = INFINITY;

  if (memcmp (got, expected, length) == 0)
    return 0;
  for (gsize i = 0; i < G_N_ELEMENTS (readings) && limit > 0; i++)
    if (floats & readings[i].type)
      {
        const double wary = floats & readings[i].narrower ? readings[i].wary_limit : limit;

        best = fmin (
            best, measure (got, expected, length, &readings[i], fmin (fmin (wary, limit), best)));
      }
  return best;
}

double
wf_closeness_allow_for (double difference)
{
  return difference > 0 ? pow (10, ceil (log10 (fmax (OWN_DIFFERENCE_FACTOR * difference, 1e-15))))
                        : 0;
}
