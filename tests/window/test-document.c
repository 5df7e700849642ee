/* The window's document, without a display. */

#include "document/wf-item-filter.h"
#include "document/wf-item-sorter.h"
#include "document/wf-workspace.h"
#include "input/wf-input.h"

#include <string.h>

#define HEADER "name,arch,threads,registers,total_threads,grid_shape,launches,time_ns\n"
#define SCAN "scan,sm_90,128,64,1280,10,1,50\nscan,sm_90,256,64,5120,20,2,70\n"
#define KERNELS HEADER "fill,sm_90,256,32,,,1,100\n" SCAN "sort,sm_90,256,128,,,,\n"

typedef struct
{
  WfCatalog *catalog;
  WfDocument *document;
  GListModel *kernels;
  GString *events; /* What the document and its list have signalled since the last check. */
} Fixture;

static void
on_notify (Fixture *f, GParamSpec *property)
{
  g_string_append_printf (f->events, "%s ", property->name);
}

static void
on_items_changed (Fixture *f, guint position, guint n_removed, guint n_added)
{
  g_string_append_printf (f->events, "%u-%u+%u ", position, n_removed, n_added);
}

static int
compare_words (const void *a, const void *b)
{
  return strcmp (*(const char *const *)a, *(const char *const *)b);
}

/* GObject does not promise the order of notifications, so @expected is alphabetical. */
static void
assert_events (Fixture *f, const char *expected)
{
  g_auto (GStrv) words = g_strsplit (g_strchomp (f->events->str), " ", -1);
  g_autofree char *sorted = NULL;

  qsort (words, g_strv_length (words), sizeof *words, compare_words);
  sorted = g_strjoinv (" ", words);
  g_assert_cmpstr (sorted, ==, expected);
  g_string_truncate (f->events, 0);
}

static void
load (const Fixture *f, const char *table)
{
  const WfReadOptions options = { f->catalog };
  g_autoptr (WfUseList) uses = wf_input_read_bytes ("table", table, strlen (table), &options, NULL);
  g_autoptr (WfSource) source = wf_source_new_for_text ("table", NULL);

  wf_document_load (f->document, uses, source, WF_COMPARE_WITH_SHOWN);
}

static void
set_up (Fixture *f, gconstpointer unused)
{
  f->catalog = wf_catalog_new ();
  f->document = wf_document_new (f->catalog);
  f->kernels = wf_document_get_kernels (f->document);
  f->events = g_string_new (NULL);
  load (f, KERNELS);
  g_signal_connect_swapped (f->document, "notify", G_CALLBACK (on_notify), f);
  g_signal_connect_swapped (f->kernels, "items-changed", G_CALLBACK (on_items_changed), f);
}

static void
tear_down (Fixture *f, gconstpointer unused)
{
  g_assert_finalize_object (f->document);
  wf_catalog_free (f->catalog);
  g_string_free (f->events, TRUE);
}

static void
assert_names (GListModel *items, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (items); i++)
    {
      g_autoptr (WfItem) item = g_list_model_get_item (items, i);

      g_string_append_printf (names, "%s%s", i > 0 ? " " : "", wf_item_get_short_name (item));
    }
  g_assert_cmpstr (names->str, ==, expected);
}

static const WfLaunch *
get_launch (const Fixture *f)
{
  return &wf_document_get_row (f->document)->use->launch;
}

static void
test_launches (Fixture *f, gconstpointer unused)
{
  GtkStringList *launches = GTK_STRING_LIST (wf_document_get_launches (f->document));

  assert_names (f->kernels, "fill scan sort");
  /* Neither launch of `scan` takes as long as `fill`, but together they do. */
  g_assert_cmpstr (wf_item_get_short_name (wf_document_get_current (f->document)), ==, "scan");
  g_assert_cmpstr (gtk_string_list_get_string (launches, 0), ==,
                   "20 blocks of 256 threads · 70 ns (58.3%)");
  g_assert_cmpint (get_launch (f)->threads, ==, 256);

  wf_document_set_launch (f->document, 1);
  wf_document_set_launch (f->document, 1);
  assert_events (f, "row");
  g_assert_cmpint (get_launch (f)->threads, ==, 128);
}

static void
test_only_what_changed_is_notified (Fixture *f, gconstpointer unused)
{
  g_autoptr (WfItem) sort = g_list_model_get_item (f->kernels, 2);

  wf_document_set_current (f->document, sort);
  assert_events (f, "current row");
  g_object_set (f->document, "shows-warps", TRUE, "opt-in", FALSE, NULL);
  assert_events (f, "shows-warps");
  wf_document_set_opt_in (f->document, TRUE);
  assert_events (f, "opt-in report row");

  wf_document_move (f->document, WF_AXIS_REGISTERS, 64);
  assert_events (f, "modified row");
  /* 65,536 registers over 256 threads of 64. */
  g_assert_cmpint (wf_item_get_row (sort)->occupancy.blocks, ==, 4);
  wf_document_move (f->document, WF_AXIS_REGISTERS, 72);
  wf_document_move (f->document, WF_AXIS_REGISTERS, 72);
  assert_events (f, "row");
  wf_document_mark_saved (f->document, wf_document_get_revision (f->document));
  assert_events (f, "modified");
}

static void
test_a_rebuild_keeps_items (Fixture *f, gconstpointer unused)
{
  g_autoptr (WfItem) before = g_list_model_get_item (f->kernels, 2);
  g_autoptr (WfItem) after = NULL;

  wf_document_set_launch (f->document, 1);
  wf_document_move (f->document, WF_AXIS_THREADS, 64);
  assert_events (f, "modified row row");

  load (f,
        HEADER "fill,sm_90,256,32,,,1,100\nnew,sm_90,32,32,,,,\n" SCAN "sort,sm_90,256,168,,,,\n");
  assert_events (f, "1-0+1 report row source");
  after = g_list_model_get_item (f->kernels, 3);
  g_assert_true (after == before);
  g_assert_cmpint (wf_item_get_change (after), ==, WF_CHANGE_REGRESSED);
  g_assert_cmpint (get_launch (f)->threads, ==, 64);
}

static void
test_a_what_if_resizes_the_grid (Fixture *f, gconstpointer unused)
{
  wf_document_move (f->document, WF_AXIS_THREADS, 128);
  g_assert_cmpint (get_launch (f)->grid_shape.x, ==, 0);
  g_assert_cmpint (wf_row_get_grid (wf_document_get_row (f->document)).blocks, ==, 40);

  wf_document_move (f->document, WF_AXIS_REGISTERS, 32);
  wf_document_reset (f->document, WF_FIELD_BIT (WF_FIELD_THREADS));
  g_assert_cmpint (get_launch (f)->grid_shape.x, ==, 20);
  wf_document_move (f->document, WF_AXIS_REGISTERS, 64);
  g_assert_cmpuint (wf_document_get_what_ifs (f->document)->len, ==, 0);
}

static void
test_workspace (Fixture *f, gconstpointer unused)
{
  g_autoptr (GBytes) saved = NULL;

  wf_document_set_launch (f->document, 1);
  wf_document_move (f->document, WF_AXIS_REGISTERS, 40);
  saved = wf_workspace_serialize (f->document);
  wf_document_reset (f->document, WF_FIELD_BIT (WF_FIELD_REGISTERS));
  wf_document_show_calculator (f->document);

  wf_workspace_restore (wf_workspace_parse (g_bytes_get_data (saved, NULL),
                                            g_bytes_get_size (saved), f->catalog, NULL),
                        f->document);
  assert_names (f->kernels, "fill scan sort");
  g_assert_cmpint (get_launch (f)->grid_shape.x, ==, 10);
  g_assert_cmpint (wf_document_get_row (f->document)->demand.registers, ==, 40);
  g_assert_false (wf_document_get_modified (f->document));
}

static void
test_sort_and_search (Fixture *f, gconstpointer unused)
{
  GtkSortListModel *sorted
      = gtk_sort_list_model_new (g_object_ref (f->kernels), wf_item_sorter_new ("trouble"));
  WfItemFilter *filter = g_object_new (WF_TYPE_ITEM_FILTER, NULL);
  WfReport *report = wf_document_get_report (f->document);
  g_autoptr (GListModel) shown
      = G_LIST_MODEL (gtk_filter_list_model_new (G_LIST_MODEL (sorted), GTK_FILTER (filter)));
  g_autoptr (GtkSorter) by_registers = wf_item_sorter_new ("registers");

  assert_names (shown, "scan fill sort");
  gtk_sort_list_model_set_sorter (sorted, by_registers);
  assert_names (shown, "sort scan fill");
  wf_item_filter_search (filter, report, "L SM_90");
  assert_names (shown, "fill");
  wf_item_filter_search (filter, report, "fill sm_80");
  assert_names (shown, "");
  wf_item_filter_search (filter, report, "s");
  assert_names (shown, "sort scan fill");
  wf_item_filter_search (filter, report, "so");
  assert_names (shown, "sort");
  wf_item_filter_search (filter, report, "sc");
  assert_names (shown, "scan");
  wf_item_filter_search (filter, report, "");
  assert_names (shown, "sort scan fill");
}

#define ADD(path, test) g_test_add ("/document/" path, Fixture, NULL, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD ("launches", test_launches);
  ADD ("notifications", test_only_what_changed_is_notified);
  ADD ("rebuild", test_a_rebuild_keeps_items);
  ADD ("grid", test_a_what_if_resizes_the_grid);
  ADD ("workspace", test_workspace);
  ADD ("order", test_sort_and_search);
  return g_test_run ();
}
