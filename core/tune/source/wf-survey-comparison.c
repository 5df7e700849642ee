#include "tune/source/wf-survey-comparison.h"

#include "base/wf-arrays.h"
#include "replay/wf-closeness.h"
#include "toolchain/wf-ptx-footprint.h"

#include <math.h>
#include <string.h>

/* An allocation or a variable that a launch uses. */
typedef struct
{
  guint region;
  guint64 length, touched_bytes;
  gboolean is_written, is_paired;
} Buffer;

typedef struct
{
  const WfLaunchSurvey *survey;
  GArray *buffers;
  char before[WF_PIECE_BYTES], after[WF_PIECE_BYTES];
} Side;

typedef struct
{
  Side got, wanted;
  const WfSurveyTolerance *tolerance;
  gboolean has_footprints;
  guint64 compared_bytes; /* Of what the original writes or, without footprints, changes. */
  WfSurveyComparison out;
} Comparer;

static const guint8 *
get_bits (const Side *side, WfPlane plane, WfRegionPart part)
{
  const WfCapture *capture = side->survey->capture;

  return (const guint8 *)g_bytes_get_data (side->survey->footprint, NULL)
         + (plane * capture->memory_bytes + wf_capture_locate (capture, part)) / 8;
}

/* The bits of byte @index of the bitmap that lie within @part. */
static guint8
get_mask (WfRegionPart part, gsize index)
{
  return part.length - 8 * index >= 8 ? 0xFF : (1 << part.length % 8) - 1;
}

static void
count_touched (const Side *side, Buffer *buffer)
{
  const WfRegionPart whole = { buffer->region, 0, buffer->length };
  const guint8 *written = get_bits (side, WF_PLANE_WRITTEN, whole),
               *input = get_bits (side, WF_PLANE_INPUT, whole);

  for (gsize i = 0; 8 * i < whole.length; i++)
    {
      const guint8 touched = (written[i] | input[i]) & get_mask (whole, i);

      buffer->is_written |= (written[i] & touched) != 0;
      buffer->touched_bytes += touched == 0xFF ? 8 : __builtin_popcount (touched);
    }
}

static void
init_side (Side *self, const WfLaunchSurvey *survey, gboolean has_footprints)
{
  const WfCapture *capture = survey->capture;

  self->survey = survey;
  self->buffers = g_array_new (FALSE, FALSE, sizeof (Buffer));
  for (guint i = 0; i < capture->header.n_regions; i++)
    {
      Buffer buffer = { i, capture->regions[i].length };

      buffer.is_written = wf_capture_has_change (capture, (WfRegionPart){ i, 0, buffer.length });
      if (has_footprints)
        count_touched (self, &buffer);
      if (buffer.is_written || buffer.touched_bytes > 0)
        g_array_append_val (self->buffers, buffer);
    }
}

/* A variant may read more than the original, as a larger tile does at an edge, but not less. */
static const char *
compare_footprints (Comparer *self, WfRegionPart got, WfRegionPart wanted)
{
  const guint8 *written = get_bits (&self->got, WF_PLANE_WRITTEN, got),
               *input = get_bits (&self->got, WF_PLANE_INPUT, got),
               *own_written = get_bits (&self->wanted, WF_PLANE_WRITTEN, wanted),
               *own_input = get_bits (&self->wanted, WF_PLANE_INPUT, wanted);
  gboolean *reads_vary = &self->tolerance->reads_vary[wanted.region];

  for (gsize i = 0; 8 * i < got.length; i++)
    {
      const guint8 mask = get_mask (got, i);

      if (own_written[i] & ~written[i] & mask)
        return "leaves a part of its output unwritten";
      *reads_vary |= self->tolerance->values.learns && ((own_input[i] ^ input[i]) & mask);
      if ((own_input[i] & ~input[i] & mask) && !*reads_vary)
        return "leaves a part of its input unread";
      if (written[i] & ~own_written[i] & mask)
        return "writes memory that the original does not";
      self->compared_bytes += own_written[i] != 0 ? 8 : 0;
    }
  return NULL;
}

static gboolean
read_part (Side *self, WfRegionPart part)
{
  return wf_capture_read (self->survey->capture, part, WF_BEFORE_LAUNCH, self->before)
         && wf_capture_read (self->survey->capture, part, WF_AFTER_LAUNCH, self->after);
}

/* What neither launch writes may be left from anything, so it is made equal. */
static void
ignore_unwritten (Comparer *self, WfRegionPart wanted)
{
  const guint8 *written
      = self->has_footprints ? get_bits (&self->wanted, WF_PLANE_WRITTEN, wanted) : NULL;
  Side *got = &self->got;

  for (gsize i = 0; i < wanted.length; i++)
    {
      const gboolean is_changed = self->wanted.before[i] != self->wanted.after[i];

      self->compared_bytes += is_changed && written == NULL;
      if (!is_changed && got->before[i] == got->after[i]
          && !(written != NULL && (written[i / 8] >> i % 8 & 1)))
        got->after[i] = self->wanted.after[i];
    }
}

static const char *
compare_values (Comparer *self, WfRegionPart got, WfRegionPart wanted)
{
  const WfTolerance *tolerance = &self->tolerance->values;
  gboolean *varies = &tolerance->varies[wanted.region];
  const double limit
      = fmax (tolerance->everywhere, *varies || tolerance->learns ? tolerance->where_varied : 0);
  double difference;

  if (!read_part (&self->got, got) || !read_part (&self->wanted, wanted))
    return "has a capture that cannot be read";
  if (self->has_footprints && memcmp (self->got.after, self->wanted.after, got.length) == 0)
    return NULL;
  ignore_unwritten (self, wanted);
  difference = wf_closeness_measure (self->got.after, self->wanted.after, got.length,
                                     tolerance->floats, fmax (limit, WF_NEAR_MISS_LIMIT));
  *varies |= tolerance->learns && difference > 0;
  self->out.difference = fmax (self->out.difference, difference);
  return difference > limit ? "writes other values" : NULL;
}

static void
compare_buffers (Comparer *self, const Buffer *got, const Buffer *wanted)
{
  for (guint64 start = 0; start < got->length && self->out.fault == NULL; start += WF_PIECE_BYTES)
    {
      const gsize length = MIN (got->length - start, WF_PIECE_BYTES);
      const WfRegionPart own = { got->region, start, length },
                         other = { wanted->region, start, length };

      if (self->has_footprints)
        self->out.fault = compare_footprints (self, own, other);
      if (self->out.fault == NULL && (got->is_written || wanted->is_written))
        self->out.fault = compare_values (self, own, other);
    }
}

static Buffer *
find_partner (const Comparer *self, const Buffer *wanted)
{
  WF_FOREACH (Buffer, got, self->got.buffers)
    if (!got->is_paired && got->length == wanted->length && got->is_written == wanted->is_written)
      return got;
  return NULL;
}

static double
count_touched_bytes (const Side *side)
{
  double n_bytes = 0;

  WF_FOREACH (const Buffer, buffer, side->buffers)
    n_bytes += (double)buffer->touched_bytes;
  return n_bytes;
}

static void
compare_all (Comparer *self)
{
  if (self->got.buffers->len != self->wanted.buffers->len)
    self->out.fault = "does not use the same buffers";
  WF_FOREACH (const Buffer, wanted, self->wanted.buffers)
    {
      Buffer *got = find_partner (self, wanted);

      self->out.has_resized_output |= got == NULL && wanted->is_written;
      if (got == NULL)
        continue;
      got->is_paired = TRUE;
      compare_buffers (self, got, wanted);
    }
  if (count_touched_bytes (&self->wanted) > 0)
    self->out.bytes_ratio = count_touched_bytes (&self->got) / count_touched_bytes (&self->wanted);
}

/* Without a footprint only changes show, so there must be a changed byte for each thread. */
static gboolean
is_blind (const Comparer *self)
{
  const WfCaptureHeader *header = &self->wanted.survey->capture->header;
  double n_threads = 1;

  for (int axis = 0; axis < 3; axis++)
    n_threads *= (double)header->grid[axis] * header->block[axis];
  return self->has_footprints ? self->compared_bytes == 0 && !self->out.has_resized_output
                              : (double)self->compared_bytes < n_threads;
}

WfSurveyComparison
wf_launch_survey_compare (const WfLaunchSurvey *self, const WfLaunchSurvey *original,
                          const WfSurveyTolerance *tolerance)
{
  g_autofree Comparer *comparer = g_new0 (Comparer, 1);
  WfSurveyComparison *out = &comparer->out;

  *out = (WfSurveyComparison){ .bytes_ratio = 1, .operations_ratio = 1 };
  if (original->was_replayed && (!self->was_replayed || self->is_stray > original->is_stray))
    out->fault = self->is_stray ? "writes outside its allocations" : "fails when it is replayed";
  if (original->operations > 0)
    out->operations_ratio = (double)self->operations / (double)original->operations;
  comparer->tolerance = tolerance;
  comparer->has_footprints = self->footprint != NULL && original->footprint != NULL;
  init_side (&comparer->got, self, comparer->has_footprints);
  init_side (&comparer->wanted, original, comparer->has_footprints);
  if (out->fault == NULL)
    compare_all (comparer);
  out->is_blind = is_blind (comparer);
  g_array_unref (comparer->got.buffers);
  g_array_unref (comparer->wanted.buffers);
  return *out;
}
