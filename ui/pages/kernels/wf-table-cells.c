#include "pages/kernels/wf-table-cells.h"

#include "advice/wf-problems.h"
#include "advice/wf-size-advice.h"
#include "kernel/wf-freedom.h"
#include "output/wf-row-text.h"
#include "widgets/wf-change-marks.h"
#include "widgets/wf-line-factory.h"
#include "widgets/wf-widget.h"

#include <math.h>
#include <string.h>

#define MAX_NAME_CHARS 100

/* What a cell is about, and what it says. */
typedef struct
{
  const WfEvaluation *evaluation;
  const WfLine *line;

  /* For a group, these are those of the member that choose_member() picked. */
  const WfKernel *kernel;
  const WfKernelSummary *summary;
  const WfRow *real, *row; /* `row` has the what-if applied. */

  GString *text, *longer;
  WfListTextContents contents;
} Cell;

static const WfKernel *
get_member (const Cell *self, guint index)
{
  return wf_report_get_kernel (self->evaluation->report, self->line->kernels[index]);
}

/* "soft<128, float>, <256, float>". If that is too long for any window, it has only the first. */
static void
list_instances (Cell *self, gsize head)
{
  for (guint i = 0; i < self->line->n_kernels && self->longer->len <= MAX_NAME_CHARS; i++)
    {
      const char *name = self->evaluation->summaries[self->line->kernels[i]].label.text;
      const char *part = name + (i > 0 ? MIN (head, strlen (name)) : 0);

      if (strstr (self->longer->str, part) == NULL)
        g_string_append_printf (self->longer, "%s%s", i > 0 ? ", " : "", part);
    }
  if (self->longer->len > MAX_NAME_CHARS)
    g_string_printf (self->longer, "%s and %u more", self->summary->label.text,
                     self->line->n_kernels - 1);
}

static void
write_name (Cell *self)
{
  const WfLabel label = self->summary->label;
  const gsize head = strcspn (label.text, "<");

  self->contents.depth = self->line->depth;
  self->contents.arrow = !self->line->can_open ? WF_ARROW_BLANK
                         : self->line->is_open ? WF_ARROW_OPEN
                                               : WF_ARROW_CLOSED;
  if (self->line->kind == WF_LINE_GROUP)
    {
      g_string_printf (self->text, "%.*s<…> ×%u", (int)head, label.text, self->line->n_kernels);
      list_instances (self, head);
      self->contents.label = wf_label_keep_end ((WfLabel){ self->text->str, label.telling });
    }
  else if (self->line->kind == WF_LINE_LAUNCH)
    {
      const WfTiming *timing = &self->real->launch->timing;

      g_string_printf (self->text, "Configuration %u", self->line->launch + 1);
      if (timing->launches > 0)
        g_string_append_printf (self->text, ", %s", WF_PLURAL (timing->launches, "launch"));
      self->contents.tone = WF_TONE_DIM;
    }
  else
    {
      g_autofree char *longer = wf_row_dup_longer_label (self->real, 2 * MAX_NAME_CHARS);

      if (longer != NULL)
        g_string_assign (self->longer,
                         longer + (self->line->is_in_group ? strcspn (longer, "<") : 0));
      self->contents.label
          = wf_label_skip (label, self->line->is_in_group && label.text[head] != '\0' ? head : 0);
      self->contents.tip = wf_launch_get_title (self->real->launch);
    }
}

static void
write_arch (Cell *self)
{
  g_string_assign (self->text, self->row->target.arch != NULL ? self->row->target.arch->name : "");
}

/* WF_UNKNOWN if nothing on the line was timed. */
static gint64
get_time_ns (const Cell *self)
{
  double total = WF_UNKNOWN;

  if (self->line->kind == WF_LINE_LAUNCH)
    return self->real->launch->timing.time_ns;
  for (guint i = 0; i < self->line->n_kernels; i++)
    if (get_member (self, i)->timing.time_ns != WF_UNKNOWN)
      total = fmax (total, 0) + (double)get_member (self, i)->timing.time_ns;
  return (gint64)fmin (total, 0x1p62);
}

static void
write_share (Cell *self)
{
  const gint64 time_ns = get_time_ns (self);

  if (time_ns == WF_UNKNOWN || self->evaluation->gain.time_ns == 0)
    return;
  self->contents.bar = (double)time_ns / self->evaluation->gain.time_ns;
  g_string_assign (self->text, wf_word_share (100 * self->contents.bar).text);
}

static void
write_time (Cell *self)
{
  const gint64 time_ns = get_time_ns (self);

  g_string_assign (self->text, time_ns != WF_UNKNOWN ? wf_word_duration (time_ns).text : "");
}

/* A block size that the input does not give is shown with its origin, as in "256, bound". */
static void
write_launch (Cell *self)
{
  const WfLaunchConfig *config = &self->row->launch->config;

  if (config->grid_shape.x > 0)
    g_string_printf (self->text, "%s × ", wf_shape_format_short (config->grid_shape).text);
  if (config->threads != WF_UNKNOWN)
    g_string_append (self->text, config->block_shape.x > 0
                                     ? wf_shape_format_short (config->block_shape).text
                                     : WF_COUNT (config->threads));
  else if (wf_row_get_threads (self->row) != WF_UNKNOWN)
    {
      if (self->row->recommendation.basis == WF_SIZE_UNKNOWN)
        g_string_append (self->text, "not given");
      else
        g_string_append_printf (self->text, "%s, %s", WF_COUNT (self->row->demand.threads),
                                wf_row_get_size_origin (self->row));
      self->contents.tone = WF_TONE_GUESS;
    }
}

/* "32", or for a group "32–64". @get gives a negative number for one that is not known. */
static void
write_range (Cell *self, double (*get) (const WfRow *row), const char *unit)
{
  double low = INFINITY, high = -1;

  for (guint i = 0; i < self->line->n_kernels; i++)
    {
      const double number
          = get (self->line->kind == WF_LINE_GROUP ? get_member (self, i)->rows[0] : self->row);

      low = number >= 0 ? fmin (low, number) : low;
      high = fmax (high, number);
    }
  if (high > low)
    g_string_append_printf (self->text, "%s–", WF_COUNT ((gint64)round (low)));
  if (high > low || (high >= 0 && *unit == '\0'))
    g_string_append_printf (self->text, "%s%s", WF_COUNT ((gint64)round (high)), unit);
  else if (high >= 0)
    g_string_append (self->text, WF_PERCENT (high));
  self->contents.tone = high == 0 ? WF_TONE_DIM : WF_TONE_PLAIN;
}

static double
get_registers (const WfRow *row)
{
  return (double)row->launch->build.registers;
}

static double
get_shared (const WfRow *row)
{
  return (double)wf_row_get_shared (row);
}

static double
get_percent (const WfRow *row)
{
  return row->evaluated ? wf_row_get_percent (row) : WF_UNKNOWN;
}

static void
write_registers (Cell *self)
{
  write_range (self, get_registers, "");
}

static void
write_shared (Cell *self)
{
  const char *dash;

  /* A whole range would not fit in the column, so only its upper end is shown. */
  write_range (self, get_shared, "");
  dash = strstr (self->text->str, "–");
  if (dash != NULL)
    g_string_prepend (g_string_erase (self->text, 0, dash - self->text->str + strlen ("–")), "≤ ");
}

static void
write_occupancy (Cell *self)
{
  const char *failure = wf_row_get_failure_label (self->row);

  /* A group shows its range while any of its kernels can run. */
  for (guint i = 0; self->line->kind == WF_LINE_GROUP && i < self->line->n_kernels; i++)
    if (wf_row_get_failure_label (get_member (self, i)->rows[0]) == NULL)
      failure = NULL;
  g_string_assign (self->text, self->row->evaluated && self->row->fit != WF_FIT_RUNS ? "≈ " : "");
  write_range (self, get_percent, "%");
  if (failure != NULL)
    {
      g_string_assign (self->text, failure);
      self->contents.tone = WF_TONE_ERROR;
    }
}

/* A compiler's log gives spills in bytes, and a binary gives them in instructions. */
static void
write_spills (Cell *self)
{
  const WfBuild *build = &self->row->launch->build;
  const gint64 bytes = wf_launch_get_spill_bytes (self->row->launch);
  gboolean are_known = TRUE;
  guint n_spilling = 0;

  for (guint i = 0; i < self->line->n_kernels; i++)
    {
      n_spilling += wf_launch_spills (get_member (self, i)->rows[0]->launch);
      are_known &= wf_launch_knows_spills (get_member (self, i)->rows[0]->launch);
    }
  self->contents.tone = WF_TONE_WARNING;
  if (n_spilling > 0 && self->line->kind == WF_LINE_GROUP)
    g_string_printf (self->text, "in %s", WF_COUNT (n_spilling));
  else if (bytes > 0)
    g_string_printf (self->text, "%s B", WF_COUNT (bytes));
  else if (build->spill_instructions > 0)
    g_string_printf (self->text, "%s ops", WF_COUNT (build->spill_instructions));
  else
    {
      g_string_assign (self->text, are_known ? "0" : "?");
      self->contents.tone = WF_TONE_DIM;
    }
}

static void
write_limiter (Cell *self)
{
  g_autofree char *limiters = wf_row_dup_limiters (self->row);

  g_string_assign (self->text, limiters);
  g_string_replace (self->text, " memory", "", 0);
  g_string_replace (self->text, " and ", ", ", 0);
}

static void
write_freedom (Cell *self)
{
  const WfFreedom freedom = wf_build_get_freedom (&self->row->launch->build);

  g_string_assign (self->text, freedom != WF_FREEDOM_UNKNOWN ? wf_freedom_get_key (freedom) : "");
}

static void
write_findings (Cell *self)
{
  const gboolean is_one_row = self->line->kind == WF_LINE_LAUNCH || self->row != self->real;
  guint problems = is_one_row ? wf_row_get_problems (self->row) : 0;
  g_autofree char *labels = NULL;

  for (guint i = 0; !is_one_row && i < self->line->n_kernels; i++)
    problems |= self->evaluation->summaries[self->line->kernels[i]].problems;
  labels = wf_problems_dup_labels (problems, wf_launch_was_refused (self->row->launch));
  g_string_assign (self->text, labels);
  self->contents.tone = problems & (1U << WF_RULE_CANNOT_LAUNCH | 1U << WF_RULE_CANNOT_LOAD)
                            ? WF_TONE_ERROR
                            : WF_TONE_WARNING;
}

static void
write_gain (Cell *self)
{
  const WfTuning *tuning = self->line->kind == WF_LINE_LAUNCH ? self->real->launch->tuning
                                                              : wf_kernel_get_tuning (self->kernel);

  if (tuning == NULL)
    return;
  g_string_printf (self->text, "%s%s",
                   self->line->kind == WF_LINE_GROUP && tuning->outcome == WF_TUNING_FASTER ? "≤ "
                                                                                            : "",
                   wf_tuning_format_gain (tuning).text);
  self->contents.tone = wf_tuning_get_tone (tuning);
}

static void
write_change (Cell *self)
{
  const WfKernelChange *change = self->summary->change;

  if (change == NULL || self->line->kind == WF_LINE_LAUNCH)
    return;
  g_string_assign (self->text, wf_kernel_change_format (change).text);
  self->contents.tone = wf_kernel_change_get_tone (change);
  self->contents.tip = wf_text_or_null (change->text);
}

/* What a group shows of its members. */
typedef enum
{
  ALL,     /* The cell computes a sum or a range over all members. */
  COMMON,  /* The first member's value, if all members have the same. */
  NOTABLE, /* The value of the member that this column would sort first. */
  NOTHING,
} Aggregate;

static const struct
{
  const char *title;
  int max_chars;
  gboolean is_number;
  void (*write) (Cell *self);
  Aggregate aggregate;
} columns[WF_N_COLUMNS] = {
  [WF_BY_NAME] = { "Kernel", 28, FALSE, write_name, ALL },
  [WF_BY_ARCH] = { "Arch", 8, FALSE, write_arch, COMMON },
  [WF_BY_SHARE] = { "Share", 6, TRUE, write_share, ALL },
  [WF_BY_TIME] = { "Time", 7, TRUE, write_time, ALL },
  [WF_BY_GAIN] = { "Tuned", 9, TRUE, write_gain, NOTABLE },
  [WF_BY_CHANGE] = { "Change", 15, FALSE, write_change, NOTABLE },
  [WF_BY_LAUNCH] = { "Grid × block", 20, TRUE, write_launch, NOTHING },
  [WF_BY_REGISTERS] = { "Regs", 7, TRUE, write_registers, ALL },
  [WF_BY_SHARED] = { "Shared", 8, TRUE, write_shared, ALL },
  [WF_BY_SPILLS] = { "Spills", 7, TRUE, write_spills, ALL },
  [WF_BY_OCCUPANCY] = { "Occupancy", 8, TRUE, write_occupancy, ALL },
  [WF_BY_LIMITER] = { "Limited by", 14, FALSE, write_limiter, COMMON },
  [WF_BY_FREEDOM] = { "Block size", 5, FALSE, write_freedom, COMMON },
  [WF_BY_FINDINGS] = { "Findings", 16, FALSE, write_findings, ALL },
};

/* The index of the kernel whose value the cell shows, or WF_UNKNOWN if the cell stays empty. */
static int
choose_member (const WfEvaluation *evaluation, const WfLine *line, WfColumn column)
{
  const Aggregate aggregate = line->kind == WF_LINE_GROUP ? columns[column].aggregate : ALL;
  double least = 0;
  int chosen = aggregate == NOTHING ? WF_UNKNOWN : (int)line->kernels[0];

  for (guint i = 0; (aggregate == COMMON || aggregate == NOTABLE) && i < line->n_kernels; i++)
    {
      const guint index = line->kernels[i];
      const double key = wf_column_get_key (
          column, wf_report_get_kernel (evaluation->report, index), &evaluation->summaries[index]);

      if (i > 0 && aggregate == COMMON && key != least)
        return WF_UNKNOWN;
      if (i == 0 || key < least)
        {
          chosen = (int)index;
          least = key;
        }
    }
  return chosen;
}

static GtkWidget *
make_cell (int column)
{
  WfListText *cell = g_object_new (WF_TYPE_LIST_TEXT, NULL);

  wf_list_text_set_shape (cell, columns[column].max_chars, 1, columns[column].is_number);
  return GTK_WIDGET (cell);
}

static void
fill_cell (GtkWidget *widget, int column, const WfDocument *document, const WfOutline *outline,
           const WfLine *line)
{
  const WfEvaluation *evaluation = outline->evaluation;
  const int member = choose_member (evaluation, line, column);
  g_autoptr (GString) text = g_string_new (NULL), longer = g_string_new (NULL);
  Cell cell = { evaluation, line, .text = text, longer };

  if (member != WF_UNKNOWN)
    {
      cell.kernel = wf_report_get_kernel (evaluation->report, member);
      cell.summary = &evaluation->summaries[member];
      cell.real = cell.kernel->rows[line->launch];
      cell.row = line->kind == WF_LINE_GROUP ? cell.real
                                             : wf_document_get_tried_row (document, cell.real);
      columns[column].write (&cell);
    }
  if (cell.contents.label.text == NULL)
    cell.contents.label.text = text->str;
  cell.contents.longer = wf_text_or_null (longer->str);
  if (cell.row != cell.real && column == WF_BY_OCCUPANCY)
    cell.contents = (WfListTextContents){ cell.contents.label, WF_TONE_ACCENT, "With a what-if" };
  wf_list_text_set (WF_LIST_TEXT (widget), &cell.contents);
}

GtkColumnViewColumn *
wf_table_append_column (GtkColumnView *table, WfColumn index)
{
  static const WfLineView view = { make_cell, fill_cell };
  g_autoptr (GtkColumnViewColumn) column
      = gtk_column_view_column_new (columns[index].title, wf_line_factory_new (&view, index));

  g_object_set (column, "visible", FALSE, "resizable", TRUE, "expand", index == WF_BY_NAME, NULL);
  gtk_column_view_append_column (table, column);
  if (columns[index].is_number)
    wf_column_view_align_last_title (table);
  return column;
}
