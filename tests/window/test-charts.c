/* The charts without a window: their scales, their data, and the pixels that the painter sets. */

#include "chart/wf-launch-chart.h"
#include "chart/wf-map-chart.h"
#include "chart/wf-painter.h"

#include <math.h>

#define WIDTH 800
#define HEIGHT 400

typedef struct
{
  const char *path;
  WfScale scale;
  double max_intervals, step;
} TickCase;

static const TickCase tick_cases[] = {
  { "/ticks/threads-with-room", { 0, 1024, WF_TICKS_BINARY }, 8, 128 },
  { "/ticks/threads-just-short-of-room", { 0, 1024, WF_TICKS_BINARY }, 7.9, 256 },
  { "/ticks/never-half-a-barrier", { 0, 4, WF_TICKS_BINARY }, 9, 1 },
  { "/ticks/bytes", { 0, 232448, WF_TICKS_BYTES }, 4, 65536 },
  { "/ticks/quarters", { 0, 100, WF_TICKS_PERCENT }, 9, 25 },
  { "/ticks/halves", { 0, 100, WF_TICKS_PERCENT }, 3, 50 },
  { "/ticks/decimal", { 0, 3200, WF_TICKS_DECIMAL }, 8, 500 },
};

static void
test_ticks (gconstpointer data)
{
  const TickCase *c = data;

  g_assert_cmpfloat (wf_scale_get_tick_step (&c->scale, c->max_intervals), ==, c->step);
}

static void
test_stops (void)
{
  const WfScale threads = { .stops = { 32, 1024, 32 } };

  g_assert_cmpint (wf_scale_snap (&threads, 111), ==, 96);
  g_assert_cmpint (wf_scale_snap (&threads, 113), ==, 128);
  g_assert_cmpint (wf_scale_snap (&threads, -500), ==, 32);
  g_assert_cmpint (wf_scale_move (&threads, 100, 1), ==, 128);
  g_assert_cmpint (wf_scale_move (&threads, 100, -1), ==, 96);
  g_assert_cmpint (wf_scale_move (&threads, 1024, 1), ==, 1024);
  g_assert_cmpint (wf_scale_move (&threads, G_MAXINT, -1), ==, 1024);
}

/* On sm_86, a warp of 168 registers takes 5,376 of 65,536. So 12 warps fit: 25% of 48, and no block
 * above 384 threads. */
typedef struct
{
  WfCatalog *catalog;
  WfLaunch launch;
  WfRow row;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer unused)
{
  fixture->catalog = wf_catalog_new ();
  wf_launch_init (&fixture->launch);
  fixture->launch.build.arch = "sm_86";
  fixture->launch.config.threads = 128;
  fixture->launch.build.registers = 168;
  fixture->row = wf_row_evaluate (&fixture->launch, fixture->catalog, WF_NO_TARGET, FALSE);
}

static void
tear_down (Fixture *fixture, gconstpointer unused)
{
  wf_catalog_free (fixture->catalog);
}

static void
test_steps_are_exact (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (WfChart) chart = wf_curve_chart_new (&fixture->row, WF_AXIS_THREADS, WF_HEIGHT_WARPS);
  const WfSpan *spans = (const WfSpan *)chart->spans->data;
  const guint last = chart->spans->len - 1;

  g_assert_cmpfloat (spans[0].height, ==, 12);
  g_assert_true (spans[last].blocked);
  g_assert_cmpfloat (spans[last].left, ==, 384.5);
  for (guint i = 0; i < last; i++)
    {
      g_assert_false (spans[i].blocked);
      g_assert_cmpfloat (spans[i].right, ==, spans[i + 1].left);
    }
}

static void
test_readout (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (WfChart) chart
      = wf_curve_chart_new (&fixture->row, WF_AXIS_REGISTERS, WF_HEIGHT_PERCENT);
  const WfPlot plot = { 100, 0, 512, 100 };
  WfPoint at = wf_plot_pick (&plot, chart, (WfPoint){ 260, 7 });
  g_autofree char *text = wf_launch_chart_dup_readout (chart, &at);

  g_assert_true (g_str_has_prefix (text, "80 registers\n50% occupancy · 6 blocks"));
  g_assert_cmpfloat (at.y, ==, 50);
}

static WfRgb
get_painted_color (const WfChart *chart, WfPoint value)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (surface);
  PangoContext *context = pango_cairo_create_context (cr);
  g_auto (WfBrush) brush = { 0 };
  WfPlot plot;
  WfPoint pixel;
  WfRgb color;

  wf_brush_init (&brush, cr, context, wf_palette_get (FALSE, FALSE));
  plot = wf_paint_chart (&brush, chart, WIDTH, HEIGHT);
  pixel = wf_plot_to_pixel (&plot, chart, value);
  cairo_surface_flush (surface);
  color = ((const guint32 *)cairo_image_surface_get_data (
      surface))[lround (pixel.y) * WIDTH + lround (pixel.x)];
  g_object_unref (context);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return color & 0xffffff;
}

static void
test_curve_pixels (Fixture *fixture, gconstpointer unused)
{
  const WfPalette palette = wf_palette_get (FALSE, FALSE);
  g_autoptr (WfChart) chart
      = wf_curve_chart_new (&fixture->row, WF_AXIS_REGISTERS, WF_HEIGHT_PERCENT);

  g_assert_cmphex (get_painted_color (chart, (WfPoint){ 168, 25 }), ==, palette.current);
  g_assert_cmphex (get_painted_color (chart, (WfPoint){ 77, 50 }), ==, palette.curve);
  g_assert_cmphex (get_painted_color (chart, (WfPoint){ 77, 60 }), ==, 0);
}

static void
test_map_pixels (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (WfChart) chart
      = wf_map_chart_new (&fixture->row, WF_AXIS_REGISTERS, WF_COLORING_OCCUPANCY);

  g_assert_cmphex (get_painted_color (chart, (WfPoint){ 256, 4 }), ==, wf_rgb_for_fraction (1));
  g_assert_cmphex (get_painted_color (chart, (WfPoint){ 384, 164 }), ==,
                   wf_rgb_for_fraction (0.25));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (tick_cases); i++)
    g_test_add_data_func (tick_cases[i].path, &tick_cases[i], test_ticks);
  g_test_add_func ("/stops", test_stops);
  g_test_add ("/curve/steps-are-exact", Fixture, NULL, set_up, test_steps_are_exact, tear_down);
  g_test_add ("/curve/readout", Fixture, NULL, set_up, test_readout, tear_down);
  g_test_add ("/curve/pixels", Fixture, NULL, set_up, test_curve_pixels, tear_down);
  g_test_add ("/map/pixels", Fixture, NULL, set_up, test_map_pixels, tear_down);
  return g_test_run ();
}
