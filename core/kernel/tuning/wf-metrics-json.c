#include "kernel/tuning/wf-metrics-json.h"

#include "base/wf-text.h"
#include "base/wf-unknown.h"

static json_t *
new_curve (const WfMetrics *self)
{
  json_t *curve = json_array ();

  for (const WfCurvePoint *point = self->curve; point < self->curve + self->n_points; point++)
    json_array_append_new (curve, json_pack ("{si si so so}", "blocks_per_sm", point->blocks,
                                             "warps_per_sm", point->warps, "occupancy_percent",
                                             wf_json_new_number (point->occupancy_percent, 100),
                                             "median_ns", wf_json_new_count (point->median_ns)));
  return curve;
}

json_t *
wf_metrics_to_json (const WfMetrics *self, gint64 ns)
{
  json_t *object = json_object (), *busy = json_object ();

  for (WfSmUnit unit = 0; unit < WF_N_SM_UNITS; unit++)
    json_object_set_new (busy, wf_sm_unit_get_key (unit),
                         wf_json_new_number (self->busy_percent[unit], 10));
#define PUT(key, value) json_object_set_new (object, key, value)
  PUT ("curve", new_curve (self));
  PUT ("trend", wf_json_new_text (wf_trend_get_key (self->trend)));
  PUT ("flat_from_blocks",
       wf_json_new_count (self->n_points > 0 ? self->curve[self->knee].blocks : WF_UNKNOWN));
  PUT ("affordable_registers", wf_json_new_count (self->affordable_registers));
  PUT ("empty_ns", wf_json_new_count (self->empty_ns));
  PUT ("moved_bytes", wf_json_new_count (self->moved_bytes));
  PUT ("copy_ns", wf_json_new_count (self->copy_ns));
  PUT ("bandwidth_percent", wf_json_new_number (wf_metrics_get_bandwidth_percent (self, ns), 10));
  PUT ("fits_l2", json_boolean (self->fits_l2));
  PUT ("fetched_bytes", wf_json_new_count (self->fetched_bytes));
  PUT ("sector_percent", wf_json_new_number (self->sector_percent, 10));
  PUT ("sector_line", wf_json_new_text (wf_text_or_null (self->sector_line)));
  PUT ("atomics", wf_json_new_count (self->atomics));
  PUT ("busy_percent", busy);
  return object;
}

/* Each point must have fewer warps than the one before. */
static void
read_curve (WfMetrics *self, WfMembers members)
{
  const json_t *curve = wf_members_get (members, "curve");

  for (gsize i = 0; i < MIN (json_array_size (curve), WF_MAX_CURVE_POINTS); i++)
    {
      const WfMembers item = WF_MEMBERS (json_array_get (curve, i));
      const WfCurvePoint point
          = { wf_members_get_int (item, "blocks_per_sm"), wf_members_get_int (item, "warps_per_sm"),
              wf_members_get_number (item, "occupancy_percent"),
              wf_members_get_count (item, "median_ns") };

      if (!(point.blocks > 0 && point.warps > 0 && point.median_ns > 0
            && point.occupancy_percent > 0 && point.occupancy_percent <= 100)
          || (i > 0 && point.warps >= self->curve[i - 1].warps))
        return;
      if (point.blocks == wf_members_get_int (members, "flat_from_blocks"))
        self->knee = self->n_points;
      self->curve[self->n_points++] = point;
    }
}

WfMetrics
wf_metrics_read (WfMembers members)
{
  const WfMembers busy = WF_MEMBERS (wf_members_get (members, "busy_percent"));
  WfMetrics self = { .affordable_registers = wf_members_get_int (members, "affordable_registers"),
                     .empty_ns = wf_members_get_count (members, "empty_ns"),
                     .moved_bytes = wf_members_get_count (members, "moved_bytes"),
                     .copy_ns = wf_members_get_count (members, "copy_ns"),
                     .fits_l2 = wf_members_get_flag (members, "fits_l2"),
                     .fetched_bytes = wf_members_get_count (members, "fetched_bytes"),
                     .sector_percent = wf_members_get_number (members, "sector_percent"),
                     .atomics = wf_members_get_count (members, "atomics") };

  read_curve (&self, members);
  WF_MEMBERS_FIND_KEY (self.trend, members, "trend", wf_trend_get_key, WF_N_TRENDS);
  if (self.trend == WF_N_TRENDS || self.n_points == 0)
    self.trend = WF_TREND_UNKNOWN;
  wf_members_copy_line (members, "sector_line", self.sector_line, sizeof self.sector_line);
  for (WfSmUnit unit = 0; unit < WF_N_SM_UNITS; unit++)
    self.busy_percent[unit] = wf_members_get_number (busy, wf_sm_unit_get_key (unit));
  return self;
}
