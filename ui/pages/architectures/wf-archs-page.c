#include "pages/architectures/wf-archs-page.h"

#include "advice/wf-builds.h"
#include "widgets/wf-table-view.h"
#include "widgets/wf-widget.h"

struct _WfArchsPage
{
  WfPane parent_instance;
  GtkToggleButton *of_kernel, *of_limits;
  GtkLabel *hint;
  WfTableView *results, *limits, *units;
};

G_DEFINE_FINAL_TYPE (WfArchsPage, wf_archs_page, WF_TYPE_PANE)

#define LIMIT(title, member)                                                                       \
  {                                                                                                \
    title, G_STRUCT_OFFSET (WfArch, member)                                                        \
  }

static const struct
{
  const char *title;
  gsize offset;
} limit_columns[] = {
  LIMIT ("Warps\nper SM", max_warps_per_sm),
  LIMIT ("Blocks\nper SM", max_blocks_per_sm),
  LIMIT ("Threads\nper block", max_threads_per_block),
  LIMIT ("Registers\nper SM", registers_per_sm),
  LIMIT ("Registers\nper block", max_registers_per_block),
  LIMIT ("Registers\nper thread", max_registers_per_thread),
  LIMIT ("Shared\nper SM", max_shared_per_sm),
  LIMIT ("Shared\nper block", default_max_shared_per_block),
  LIMIT ("Shared with\nthe opt-in", optin_max_shared_per_block),
  LIMIT ("Reserved\nper block", reserved_shared_per_block),
  LIMIT ("Register\nunit", register_alloc_unit),
  LIMIT ("Warp\nunit", warp_alloc_granularity),
  LIMIT ("Shared\nunit", shared_alloc_unit),
  LIMIT ("Barriers\nper SM", barrier_slots_per_sm),
  LIMIT ("Blocks per\ncluster", max_cluster_portable),
};

#define N_LIMITS G_N_ELEMENTS (limit_columns)

/* The limits do not fit in one table, so the columns from this index on are in a second one. */
#define FIRST_UNIT 8

static char *
dup_arch_label (const WfArch *arch)
{
  return g_strdup_printf ("%s · %s%s", arch->name, arch->family, arch->provisional ? "*" : "");
}

static void
add_limits (const WfArchsPage *self, const WfArch *arch, const WfArch *target)
{
  g_autofree char *label = dup_arch_label (arch);
  g_autoptr (GString) sizes = g_string_new (NULL);
  const char *cells[N_LIMITS + 3] = { label };
  WfWord words[N_LIMITS];

  for (gsize i = 0; i < N_LIMITS; i++)
    {
      const int limit = G_STRUCT_MEMBER (const int, arch, limit_columns[i].offset);

      words[i] = wf_word_count (limit);
      cells[i + 1] = limit == WF_UNKNOWN ? "unknown" : limit == 0 ? NULL : words[i].text;
    }
  for (int i = 0; i < arch->selectable_shared_sizes.length; i++)
    g_string_append_printf (sizes, "%s%s", i > 0 ? ", " : "",
                            WF_NUMBER (arch->selectable_shared_sizes.items[i] / 1024.0, 2));
  cells[N_LIMITS + 1] = arch->registers_by_block ? "block" : "warp";
  cells[N_LIMITS + 2] = sizes->str;
  wf_table_view_add_row (self->limits, cells, 0, arch == target ? "current" : NULL);
  cells[FIRST_UNIT] = label;
  wf_table_view_add_row (self->units, cells + FIRST_UNIT, 0, arch == target ? "current" : NULL);
}

static char *
dup_basis (const WfRow *row, gboolean is_what_if)
{
  if (row->launch->build.arch == NULL && row->launch->config.gpu == NULL)
    return g_strdup ("As given");
  return g_strdup_printf ("%s %s%s", row->fit == WF_FIT_RUNS ? "Compiled for" : "Estimate from",
                          row->launch->build.arch != NULL ? row->launch->build.arch
                                                          : row->launch->config.gpu,
                          is_what_if ? ", what-if" : "");
}

static void
add_result (WfTableView *table, const WfRow *row, const WfArch *target, gboolean is_what_if)
{
  const gboolean is_estimate = row->fit != WF_FIT_RUNS, launches = wf_row_launches (row);
  g_autofree char *label = dup_arch_label (row->target.arch);
  g_autofree char *basis = dup_basis (row, is_what_if);
  g_autofree char *limiters = launches ? wf_row_dup_limiters (row) : wf_row_dup_summary (row);
  g_autofree char *percent
      = g_strconcat (is_estimate ? "≈ " : "", WF_PERCENT (wf_row_get_percent (row)), NULL);
  const WfWord registers = wf_word_count (row->launch->build.registers);
  const WfWord threads = wf_word_count (wf_row_get_threads (row));
  const WfWord blocks = wf_word_count (row->occupancy.blocks);
  const char *const cells[] = {
    label,
    row->evaluated ? percent : NULL,
    row->evaluated ? blocks.text : NULL,
    wf_row_get_threads (row) != WF_UNKNOWN ? threads.text : NULL,
    row->launch->build.registers != WF_UNKNOWN ? registers.text : NULL,
    basis,
    *limiters != '\0' ? limiters : NULL,
  };

  wf_table_view_add_row (table, cells, wf_row_get_percent (row) / 100,
                         is_estimate                  ? "estimate"
                         : row->target.arch == target ? "current"
                                                      : NULL);
}

/* Compiled figures come first and estimates after them, the newest architecture first in each. */
static void
show_results (WfTableView *table, const WfDocument *document)
{
  const WfCatalog *catalog = wf_document_get_catalog (document);
  const WfFields changed = wf_item_get_changed_fields (wf_document_get_current (document));
  g_autoptr (GArray) launches = wf_document_dup_builds (document);
  g_autoptr (GPtrArray) builds = g_ptr_array_new ();

  WF_FOREACH (WfLaunch, launch, launches)
    g_ptr_array_add (builds, launch);
  for (int estimates = 0; estimates <= 1; estimates++)
    for (guint i = wf_catalog_get_n_archs (catalog); i-- > 0;)
      {
        const WfTarget target = { wf_catalog_get_arch (catalog, i), NULL, WF_UNKNOWN };
        const WfLaunch *build = wf_builds_pick (builds, catalog, target.arch);
        const WfRow row
            = wf_row_evaluate (build, catalog, target, wf_document_get_opt_in (document));

        if ((row.fit != WF_FIT_RUNS) == estimates)
          add_result (table, &row, wf_document_get_row (document)->target.arch,
                      build == builds->pdata[0]
                          && (changed & wf_fields_with_role (WF_ROLES_COMPILED)) != 0);
      }
}

static void
wf_archs_page_update (WfPane *pane, WfDocument *document)
{
  const WfArchsPage *self = WF_ARCHS_PAGE (pane);
  const WfCatalog *catalog = wf_document_get_catalog (document);
  const gboolean of_kernel = gtk_toggle_button_get_active (self->of_kernel);
  const gboolean of_limits = gtk_toggle_button_get_active (self->of_limits);

  gtk_widget_set_visible (GTK_WIDGET (self->results), of_kernel);
  gtk_widget_set_visible (GTK_WIDGET (self->limits), of_limits);
  gtk_widget_set_visible (GTK_WIDGET (self->units), !of_kernel && !of_limits);
  wf_label_set (self->hint, of_kernel ? "≈ estimate: no build runs there    * provisional limits"
                                      : "Shared memory is in bytes    * provisional limits");
  if (of_kernel)
    show_results (self->results, document);
  else
    for (guint i = wf_catalog_get_n_archs (catalog); i-- > 0;)
      add_limits (self, wf_catalog_get_arch (catalog, i),
                  wf_document_get_row (document)->target.arch);
  wf_table_view_commit (of_kernel ? self->results : self->limits);
  wf_table_view_commit (self->units);
}

static void
wf_archs_page_class_init (WfArchsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  WF_PANE_CLASS (klass)->update = wf_archs_page_update;
  g_type_ensure (WF_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (
      widget_class, WF_RESOURCE ("pages/architectures/wf-archs-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfArchsPage, of_kernel);
  gtk_widget_class_bind_template_child (widget_class, WfArchsPage, of_limits);
  gtk_widget_class_bind_template_child (widget_class, WfArchsPage, units);
  gtk_widget_class_bind_template_child (widget_class, WfArchsPage, hint);
  gtk_widget_class_bind_template_child (widget_class, WfArchsPage, results);
  gtk_widget_class_bind_template_child (widget_class, WfArchsPage, limits);
  gtk_widget_class_bind_template_callback (widget_class, wf_pane_update);
}

static void
wf_archs_page_init (WfArchsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  wf_table_view_add_column (self->results, "Architecture", WF_COLUMN_TEXT);
  wf_table_view_add_column (self->results, "Occupancy", WF_COLUMN_BAR);
  wf_table_view_add_column (self->results, "Blocks", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->results, "Threads", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->results, "Registers", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->results, "Figures", WF_COLUMN_TEXT);
  wf_table_view_add_column (self->results, "Limited by", WF_COLUMN_WIDE_TEXT);

  wf_table_view_add_column (self->limits, "Architecture", WF_COLUMN_TEXT);
  wf_table_view_add_column (self->units, "Architecture", WF_COLUMN_TEXT);
  for (gsize i = 0; i < N_LIMITS; i++)
    wf_table_view_add_column (i < FIRST_UNIT ? self->limits : self->units, limit_columns[i].title,
                              WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->units, "Registers\ngo by", WF_COLUMN_TEXT);
  wf_table_view_add_column (self->units, "Shared sizes\nper SM, KiB", WF_COLUMN_TEXT);
}
