/* The window's document, without a display. */

#include "document/wf-listing.h"
#include "document/wf-workspace.h"
#include "hardware/wf-arch-table.h"
#include "input/wf-input.h"

#include <string.h>

#define HEADER "name,arch,threads,registers,total_threads,grid_shape,launches,time_ns\n"
#define SCAN "scan,sm_90,128,64,1280,10,1,50\nscan,sm_90,256,64,5120,20,2,70\n"
#define KERNELS HEADER "fill,sm_90,256,32,,,1,100\n" SCAN "sort,sm_90,256,128,,,,\n"

typedef struct
{
  WfCatalog *catalog;
  WfDocument *document;
  WfListing *list;
  GString *events; /* What the document has signalled since the last check. */
} Fixture;

static void
on_notify (Fixture *f, GParamSpec *property)
{
  g_string_append_printf (f->events, "%s ", property->name);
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
  g_autoptr (WfLaunchList) launches
      = wf_input_read_bytes ("table", table, strlen (table), &options, NULL);
  g_autoptr (WfSource) source = wf_source_new_for_text ("table", NULL);

  wf_document_load (f->document, launches, source, WF_COMPARE_WITH_SHOWN);
}

static void
set_up (Fixture *f, gconstpointer unused)
{
  f->catalog = wf_catalog_new ();
  f->document = wf_document_new (f->catalog);
  f->list = wf_listing_new (f->document, FALSE);
  f->events = g_string_new (NULL);
  load (f, KERNELS);
  g_signal_connect_swapped (f->document, "notify", G_CALLBACK (on_notify), f);
}

static void
tear_down (Fixture *f, gconstpointer unused)
{
  g_assert_finalize_object (f->list);
  g_assert_finalize_object (f->document);
  wf_catalog_free (f->catalog);
  g_string_free (f->events, TRUE);
}

/* A selected line is in brackets. A group has its size, and a launch its number. */
static void
assert_names (WfListing *listing, const char *expected)
{
  const WfOutline *outline = wf_listing_get_outline (listing);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < outline->lines->len; i++)
    {
      const WfLine *line = wf_outline_get_line (outline, i);
      const gboolean is_selected
          = gtk_selection_model_is_selected (GTK_SELECTION_MODEL (listing), i);

      g_string_append_printf (names, "%s%s", i > 0 ? " " : "", is_selected ? "[" : "");
      if (line->kind == WF_LINE_KERNEL)
        g_string_append (names, outline->evaluation->summaries[line->kernels[0]].label.text);
      else
        g_string_append_printf (names, line->kind == WF_LINE_GROUP ? "x%u" : "#%u",
                                line->kind == WF_LINE_GROUP ? line->n_kernels : line->launch);
      g_string_append (names, is_selected ? "]" : "");
    }
  g_assert_cmpstr (names->str, ==, expected);
}

static const WfLaunchConfig *
get_launch (const Fixture *f)
{
  return &wf_document_get_row (f->document)->launch->config;
}

static const WfKernel *
get_kernel (const Fixture *f)
{
  return wf_item_get_kernel (wf_document_get_current (f->document));
}

static void
test_launches (Fixture *f, gconstpointer unused)
{
  g_autofree char *first = wf_kernel_dup_launch (get_kernel (f), get_kernel (f)->rows[0]);

  assert_names (f->list, "[scan] fill sort");
  /* Neither launch of `scan` takes as long as `fill`, but together they do. */
  g_assert_cmpstr (wf_item_get_short_name (wf_document_get_current (f->document)), ==, "scan");
  g_assert_cmpstr (first, ==, "20 blocks of 256 threads · 70 ns (58.3%)");
  g_assert_cmpint (get_launch (f)->threads, ==, 256);

  wf_document_show_row (f->document, get_kernel (f)->rows[1]);
  wf_document_show_row (f->document, get_kernel (f)->rows[1]);
  assert_events (f, "row");
  g_assert_cmpint (get_launch (f)->threads, ==, 128);
}

static void
test_only_what_changed_is_notified (Fixture *f, gconstpointer unused)
{
  wf_document_show_kernel (f->document, 2);
  assert_events (f, "current row");
  g_object_set (f->document, "shows-warps", TRUE, "opt-in", FALSE, NULL);
  assert_events (f, "shows-warps");
  wf_document_set_opt_in (f->document, TRUE);
  assert_events (f, "current opt-in report row");

  wf_document_move (f->document, WF_AXIS_REGISTERS, 64);
  assert_events (f, "modified row");
  /* 65,536 registers over 256 threads of 64. */
  g_assert_cmpint (wf_document_get_row (f->document)->occupancy.blocks, ==, 4);
  wf_document_move (f->document, WF_AXIS_REGISTERS, 72);
  wf_document_move (f->document, WF_AXIS_REGISTERS, 72);
  assert_events (f, "row");
  wf_document_mark_saved (f->document, wf_document_get_revision (f->document, WF_WORK_ALL));
  assert_events (f, "modified");
}

static void
test_a_rebuild_keeps_the_place (Fixture *f, gconstpointer unused)
{
  gtk_selection_model_select_item (GTK_SELECTION_MODEL (f->list), 2, FALSE);
  wf_document_show_row (f->document, get_kernel (f)->rows[1]);
  wf_document_move (f->document, WF_AXIS_THREADS, 64);
  assert_events (f, "modified row row");

  load (f,
        HEADER "fill,sm_90,256,32,,,1,100\nnew,sm_90,32,32,,,,\n" SCAN "sort,sm_90,256,168,,,,\n");
  assert_events (f, "current report row source");
  assert_names (f->list, "[scan] fill [sort] new");
  g_assert_cmpint (wf_document_get_evaluation (f->document)->summaries[3].change->kind, ==,
                   WF_CHANGE_REGRESSED);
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

  wf_document_show_row (f->document, get_kernel (f)->rows[1]);
  wf_document_move (f->document, WF_AXIS_REGISTERS, 40);
  saved = wf_workspace_serialize (f->document);
  wf_document_reset (f->document, WF_FIELD_BIT (WF_FIELD_REGISTERS));
  wf_document_show_calculator (f->document);

  wf_workspace_restore (wf_workspace_parse (g_bytes_get_data (saved, NULL),
                                            g_bytes_get_size (saved), f->catalog, NULL),
                        f->document);
  assert_names (f->list, "[scan] fill sort");
  g_assert_cmpint (get_launch (f)->grid_shape.x, ==, 10);
  g_assert_cmpint (wf_document_get_row (f->document)->demand.registers, ==, 40);
  g_assert_cmpint (wf_document_get_unsaved (f->document), ==, WF_WORK_NONE);
}

static void
test_workspace_keeps_an_unlisted_gpu (Fixture *f, gconstpointer unused)
{
  g_autoptr (WfCatalog) fresh = wf_catalog_new ();
  WfArch future = *wf_catalog_lookup (f->catalog, 90);
  g_autoptr (GBytes) saved = NULL;
  WfWorkspace *reopened;

  wf_arch_set_cc (&future, 190);
  future.max_warps_per_sm = 96;
  wf_catalog_adopt (f->catalog, &future);
  wf_document_set_target (f->document,
                          (WfTarget){ wf_catalog_lookup (f->catalog, 190), NULL, WF_UNKNOWN });
  saved = wf_workspace_serialize (f->document);

  reopened
      = wf_workspace_parse (g_bytes_get_data (saved, NULL), g_bytes_get_size (saved), fresh, NULL);
  g_assert_nonnull (reopened);
  g_assert_cmpint (reopened->target.arch->max_warps_per_sm, ==, 96);
  wf_workspace_free (reopened);
}

static void
test_sort_and_search (Fixture *f, gconstpointer unused)
{
  wf_listing_sort (f->list, WF_BY_REGISTERS, FALSE);
  assert_names (f->list, "sort [scan] fill");
  wf_listing_search (f->list, "L SM_90");
  assert_names (f->list, "fill");
  wf_listing_search (f->list, "fill sm_80");
  assert_names (f->list, "");
  wf_listing_search (f->list, "sc");
  assert_names (f->list, "[scan]");
  wf_listing_search (f->list, "");

  /* `sort` has no time, so it is last both ways. */
  wf_listing_sort (f->list, WF_BY_TIME, TRUE);
  assert_names (f->list, "fill [scan] sort");
}

static void
test_tree (Fixture *f, gconstpointer unused)
{
  g_autoptr (WfListing) tree = wf_listing_new (f->document, TRUE);
  g_autoptr (GtkBitset) chosen = NULL;

  load (f, HEADER SCAN "void k<1>(int),sm_90,64,32,,,1,70\nvoid k<2>(int),sm_90,64,32,,,1,80\n");
  assert_names (tree, "x2 [scan]"); /* 70 and 80 together are more than 120. */
  wf_listing_sort (tree, WF_BY_TIME, TRUE);
  assert_names (tree, "[scan] x2");
  wf_listing_sort (tree, WF_BY_TIME, FALSE);
  wf_listing_set_open (tree, 1, TRUE);
  wf_listing_choose (tree, 3);
  assert_names (tree, "x2 scan #0 [#1]");
  g_assert_cmpint (get_launch (f)->threads, ==, 128);

  wf_listing_choose (tree, 0);
  chosen = wf_listing_dup_kernels (tree);
  g_assert_cmpuint (gtk_bitset_get_size (chosen), ==, 2);
  assert_names (f->list, "scan [k<2>] k<1>");
  wf_listing_search (tree, "k<");
  assert_names (tree, "[x2] k<2> k<1>");
  wf_listing_set_groups (tree, FALSE);
  assert_names (tree, "[k<2>] k<1>");
}

static char *
dup_long_table (int registers)
{
  GString *table = g_string_new (HEADER);

  for (int i = 0; i < 3000; i++)
    g_string_append_printf (table, "k%d,sm_90,256,%d,,,,\n", i, i == 1234 ? registers : 32);
  return g_string_free (table, FALSE);
}

static void
test_a_long_list_is_evaluated_apart (Fixture *f, gconstpointer unused)
{
  g_autofree char *first = dup_long_table (64), *second = dup_long_table (128);

  load (f, first);
  assert_names (f->list, "[scan] fill sort");
  load (f, second);
  while (wf_document_get_row (f->document)->launch->build.registers != 128
         || g_list_model_get_n_items (G_LIST_MODEL (f->list)) != 3000)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpstr (wf_item_get_short_name (wf_document_get_current (f->document)), ==, "k1234");
}

static void
test_the_last_load_stays (Fixture *f, gconstpointer unused)
{
  g_autofree char *table = dup_long_table (64);
  const guint n_references = G_OBJECT (f->document)->ref_count;

  load (f, table);
  load (f, HEADER SCAN);
  g_assert_cmpuint (G_OBJECT (f->document)->ref_count, >, n_references);
  while (G_OBJECT (f->document)->ref_count > n_references) /* The thread's task holds it. */
    g_main_context_iteration (NULL, FALSE);
  assert_names (f->list, "[scan]");
}

/* The model grows by batches only while something holds its last item, as a view's row does. */
static void
test_batches (Fixture *f, gconstpointer unused)
{
  g_autofree char *table = dup_long_table (64);
  g_autoptr (GPtrArray) held = g_ptr_array_new_with_free_func (g_object_unref);
  GListModel *model = G_LIST_MODEL (f->list);

  load (f, table);
  while (held->len < 500)
    {
      while (held->len < g_list_model_get_n_items (model))
        g_ptr_array_add (held, g_list_model_get_item (model, held->len));
      g_main_context_iteration (NULL, TRUE);
      g_assert_cmpuint (g_list_model_get_n_items (model), <, held->len + 100);
    }
  while (g_list_model_get_n_items (model) < held->len + 100)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpuint (g_list_model_get_n_items (model), ==, 3000);
}

static void
on_item_changed (WfLineItem *item, GString *positions)
{
  g_string_append_printf (positions, "%u", item->position);
}

static void
test_items_tell_of_changes (Fixture *f, gconstpointer unused)
{
  g_autoptr (WfLineItem) current = g_list_model_get_item (G_LIST_MODEL (f->list), 0);
  g_autoptr (WfLineItem) other = g_list_model_get_item (G_LIST_MODEL (f->list), 2);
  g_autoptr (WfLineItem) again = NULL;
  g_autoptr (GString) positions = g_string_new (NULL);

  g_signal_connect (current, "changed", G_CALLBACK (on_item_changed), positions);
  g_signal_connect (other, "changed", G_CALLBACK (on_item_changed), positions);
  wf_document_move (f->document, WF_AXIS_REGISTERS, 40);
  g_assert_cmpstr (positions->str, ==, "0");

  wf_listing_sort (f->list, WF_BY_NAME, FALSE);
  g_assert_true (g_str_equal (positions->str, "002") || g_str_equal (positions->str, "020"));
  again = g_list_model_get_item (G_LIST_MODEL (f->list), 2);
  g_assert_true (again == other);

  /* An item whose line is gone has nothing to show. */
  g_string_truncate (positions, 0);
  wf_listing_search (f->list, "fill");
  g_assert_cmpstr (positions->str, ==, "0");
}

static void
on_selection_changed (GString *ranges, guint position, guint n_items)
{
  g_string_append_printf (ranges, "%u+%u ", position, n_items);
}

static void
test_only_selected_lines_change (Fixture *f, gconstpointer unused)
{
  g_autoptr (GString) ranges = g_string_new (NULL);

  g_signal_connect_swapped (f->list, "selection-changed", G_CALLBACK (on_selection_changed),
                            ranges);
  wf_listing_choose (f->list, 2);
  g_assert_cmpstr (ranges->str, ==, "0+1 2+1 ");

  g_string_truncate (ranges, 0);
  wf_listing_sort (f->list, WF_BY_REGISTERS, FALSE);
  assert_names (f->list, "[sort] scan fill");
  g_assert_cmpstr (ranges->str, ==, "0+1 2+1 ");
}

static void
test_common_notes (Fixture *f, gconstpointer unused)
{
  static const struct
  {
    const char *rows, *expected;
  } cases[] = {
    { "a,sm_90,,64,32,\nb,sm_90,,64,32,\n",
      "The input states no dynamic shared memory, so none is assumed." },
    { "a,sm_90,,64,32,\nb,sm_90,,64,32,0\n", "" },
    { "a,sm_90,,64,32,\n", "" },
    { "a,,H100,64,32,0\nb,,H100,64,32,0\n",
      "The SM count of “H100” is not known, or differs among the products of that name." },
    { "a,,H100,64,32,0\nb,,RTX 3080,64,32,0\n", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *table
          = g_strconcat ("name,arch,gpu,threads,registers,dynamic_smem\n", cases[i].rows, NULL);
      g_autoptr (GString) notes = g_string_new (NULL);

      load (f, table);
      WF_FOREACH_PTR (const char, note, wf_document_get_evaluation (f->document)->notes)
        g_string_append (notes, note);
      g_assert_cmpstr (notes->str, ==, cases[i].expected);
    }
}

#define ADD(path, test) g_test_add ("/document/" path, Fixture, NULL, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD ("launches", test_launches);
  ADD ("notifications", test_only_what_changed_is_notified);
  ADD ("rebuild", test_a_rebuild_keeps_the_place);
  ADD ("grid", test_a_what_if_resizes_the_grid);
  ADD ("workspace", test_workspace);
  ADD ("unlisted-gpu", test_workspace_keeps_an_unlisted_gpu);
  ADD ("order", test_sort_and_search);
  ADD ("tree", test_tree);
  ADD ("thread", test_a_long_list_is_evaluated_apart);
  ADD ("last-load", test_the_last_load_stays);
  ADD ("batches", test_batches);
  ADD ("items", test_items_tell_of_changes);
  ADD ("selection", test_only_selected_lines_change);
  ADD ("common-notes", test_common_notes);
  return g_test_run ();
}
