#include "widgets/wf-kernel-row.h"

#include "advice/wf-advice.h"
#include "widgets/wf-change-marks.h"

#define MAX_NAME_LINES 3

/* The children of a row, in their order. */
enum
{
  NAME,
  PERCENT,
  DETAILS,
  MARK,
  N_CELLS,
};

static GtkWidget *
make_row (int unused)
{
  static const struct
  {
    int n_chars, max_lines, column, line, span;
    const char *css_class;
  } shapes[N_CELLS] = {
    { 8, MAX_NAME_LINES, 0, 0, 2, "name" },
    { 6, 1, 1, 1, 1, "percent" },
    { 8, 1, 0, 1, 1, "caption" },
    { 8, 1, 0, 2, 2, "caption" },
  };
  GtkWidget *row = gtk_grid_new ();

  for (int i = 0; i < N_CELLS; i++)
    {
      GtkWidget *cell = g_object_new (WF_TYPE_LIST_TEXT, "hexpand", i != PERCENT, NULL);

      wf_list_text_set_shape (WF_LIST_TEXT (cell), shapes[i].n_chars, shapes[i].max_lines,
                              i == PERCENT);
      gtk_widget_add_css_class (cell, shapes[i].css_class);
      gtk_grid_attach (GTK_GRID (row), cell, shapes[i].column, shapes[i].line, shapes[i].span, 1);
    }
  return row;
}

static void
append_detail (GString *text, const char *detail)
{
  if (detail != NULL && *detail != '\0')
    g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", detail);
}

static void
show_details (WfListText *cell, const WfKernel *kernel, const WfRow *row)
{
  g_autofree char *sources
      = kernel->is_disputed ? wf_launch_dup_sources_text (row->launch, TRUE) : NULL;
  const guint problems = wf_row_get_problems (row);
  g_autofree char *findings = wf_problems_join_labels (problems, " · ");
  g_autofree char *limiters = wf_row_launches (row) ? wf_row_dup_limiters (row) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (kernel->timing.time_ns != WF_UNKNOWN)
    append_detail (text, wf_word_duration (kernel->timing.time_ns).text);
  append_detail (text, sources);
  append_detail (text, findings);
  append_detail (text, limiters);
  append_detail (text, row->launch->build.arch != NULL ? row->launch->build.arch
                                                       : row->launch->config.gpu);
  g_string_prepend (text, problems != 0 ? "⚠ " : "");
  wf_list_text_set (
      cell, &(WfListTextContents){ { text->str }, problems != 0 ? WF_TONE_WARNING : WF_TONE_DIM });
}

static void
show_mark (WfListText *cell, const WfKernel *kernel, const WfKernelChange *change,
           const WfItem *item)
{
  const WfTuning *tuning = wf_kernel_get_tuning (kernel);
  const gboolean has_change = change != NULL && change->kind != WF_CHANGE_NONE;
  g_autoptr (GString) text
      = g_string_new (has_change ? wf_kernel_change_format (change).text : NULL);
  g_autofree char *gain = NULL;

  if (tuning != NULL)
    gain = g_strconcat (wf_tuning_format_gain (tuning).text,
                        tuning->outcome == WF_TUNING_FASTER ? " if tuned" : "", NULL);
  append_detail (text, gain);
  if (item != NULL && wf_item_has_what_if (item))
    append_detail (text, "what-if");
  wf_list_text_set (cell, &(WfListTextContents){ { text->str },
                                                 has_change ? wf_kernel_change_get_tone (change)
                                                 : tuning != NULL ? wf_tuning_get_tone (tuning)
                                                                  : WF_TONE_ACCENT });
  gtk_widget_set_visible (GTK_WIDGET (cell), text->len > 0);
}

static void
fill_row (GtkWidget *widget, int unused, const WfDocument *document, const WfOutline *outline,
          const WfLine *line)
{
  const WfKernelSummary *summary = &outline->evaluation->summaries[line->kernels[0]];
  const WfKernel *kernel = wf_report_get_kernel (outline->evaluation->report, line->kernels[0]);
  const WfItem *item = wf_document_find_item (document, line->kernels[0]);
  const WfRow *row = item != NULL ? wf_item_get_row (item) : kernel->rows[0];
  g_autofree char *percent
      = g_strconcat (row->evaluated && row->fit != WF_FIT_RUNS ? "≈ " : "",
                     row->evaluated ? WF_PERCENT (wf_row_get_percent (row)) : "–", NULL);
  WfListText *cells[N_CELLS];

  for (int i = 0; i < N_CELLS; i++)
    cells[i] = WF_LIST_TEXT (i == 0 ? gtk_widget_get_first_child (widget)
                                    : gtk_widget_get_next_sibling (GTK_WIDGET (cells[i - 1])));
  wf_list_text_set (cells[NAME], &(WfListTextContents){ summary->label,
                                                        .tip = wf_launch_get_title (row->launch) });
  wf_list_text_set (cells[PERCENT], &(WfListTextContents){ { percent }, WF_TONE_STRONG });
  show_details (cells[DETAILS], kernel, row);
  show_mark (cells[MARK], kernel, summary->change, item);
}

const WfLineView wf_kernel_row_view = { make_row, fill_row };
