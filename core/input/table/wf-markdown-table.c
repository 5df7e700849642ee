/* Such a table was written for people, so its titles and cells are read loosely, and its other
 * columns are passed over without a word. A cell that is in doubt is a gap, never a guess. */

#include "input/table/wf-markdown-table.h"

#include "base/wf-bytes.h"
#include "base/wf-limits.h"
#include "input/log/wf-log-clean.h"
#include "input/profile/wf-quantity.h"
#include "kernel/wf-field.h"

#include <math.h>
#include <string.h>

#define MAX_COLUMNS 256
#define MAX_SHOWN_CHARS 40

#define PER "(per)?(thread|block|cta)?"
#define BYTES "(usage|used|size)?" PER "(in)?(b|bytes|ki?b)?" PER "$"
#define SHARED "(shared(mem|memory)?|smem|shmem)"

/* A title is matched by its lower-case letters and digits. The first row that fits wins. */
static const struct
{
  const char *pattern;
  WfField field;
} titles[] = {
  { "^(cuda|gpu)?(kernels?|function|name|variant|version|implementation)(name|variant|version)?$",
    WF_FIELD_NAME },
  { "^(num|n)?reg(ister)?s?(count|used|usage)?((per)?thread)?$", WF_FIELD_REGISTERS },
  { "^(dyn(amic)?" SHARED "|" SHARED "dyn(amic)?)" BYTES, WF_FIELD_DYNAMIC_SMEM },
  { "^(static|total)?" SHARED "(static|total)?" BYTES, WF_FIELD_STATIC_SMEM },
  { "^(threads((per)?(block|cta))?|block(size|dim))$", WF_FIELD_THREADS },
  { "^spillloads?" BYTES, WF_FIELD_SPILL_LOADS },
  { "^(reg(ister)?)?spill(s|ed|stores?(loads?)?)?" BYTES, WF_FIELD_SPILL_STORES },
  { "^stack(frame)?" BYTES, WF_FIELD_STACK },
  { "^(arch|architecture)$", WF_FIELD_ARCH },
};

#define RULE_PATTERN "^[ >|:]*+-[ |:-]*+$"

/* Emphasis, links, code spans, escapes and tags. The group is the text that they mark. Cleaning
 * has turned each backtick into an apostrophe. */
#define MARKUP_PATTERN                                                                             \
  "(?|^\\*{1,2}([^*].*?)\\*{1,2}$|\\*\\*([^*]+)\\*\\*|\\[([^][]*)\\]\\([^()]*\\)|'([^']*)'|\\\\([" \
  "_*"                                                                                             \
  "<>])|()</?(?:br|b|code) ?/?>)"

#define SIZE_PATTERN                                                                               \
  "^(?<about>~|≈)? ?(?<number>\\d[\\d,.]*) ?(?<unit>[a-z]*)(?: ?/ ?(?:block|cta|thread))?"       \
  "(?: \\(?(?:(?<dynamic>dyn(?:amic)?)|static|smem)\\)?)?$"

typedef struct
{
  WfReader *reader;
  GRegex *markup, *size;
  int line;
  int places[WF_N_FIELDS]; /* The column of each field, or -1. */
  GStrv titles;
} Table;

static GStrv
dup_cells (const Table *self, const char *line)
{
  g_autoptr (GString) row = g_string_new (line + strspn (line, " >"));
  GStrv cells;

  /* An escaped bar does not end its cell. */
  g_string_replace (row, "\\|", "¦", 0);
  cells = g_strsplit (row->str + (*row->str == '|'), "|", MAX_COLUMNS);
  for (char **cell = cells; *cell != NULL; cell++)
    {
      /* Code may stand inside a link, inside emphasis. */
      for (int depth = 0; depth < 3; depth++)
        {
          g_autofree char *marked = g_strstrip (*cell);

          *cell = g_regex_replace (self->markup, marked, -1, 0, "\\1", 0, NULL);
          *cell = *cell != NULL ? *cell : g_steal_pointer (&marked);
        }
    }
  return cells;
}

/* Returns whether this is a table of kernels. Their names are in the first column, if no title
 * says otherwise. */
static gboolean
read_header (Table *self, const char *line)
{
  gboolean is_first_taken = FALSE;

  g_strfreev (self->titles);
  self->titles = dup_cells (self, line);
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    self->places[field] = -1;
  for (int column = 0; self->titles[column] != NULL; column++)
    {
      g_autofree char *key = wf_text_dup_key (self->titles[column]);
      gsize i = 0;

      while (i < G_N_ELEMENTS (titles)
             && !g_regex_match_simple (titles[i].pattern, key, G_REGEX_RAW, 0))
        i++;
      if (i == G_N_ELEMENTS (titles) || self->places[titles[i].field] >= 0)
        continue;
      self->places[titles[i].field] = column;
      is_first_taken |= column == 0;
    }
  if (self->places[WF_FIELD_NAME] < 0 && !is_first_taken)
    self->places[WF_FIELD_NAME] = 0;
  return self->places[WF_FIELD_NAME] >= 0 && self->places[WF_FIELD_REGISTERS] >= 0;
}

/* A column about shared memory that is not understood must not pass for none. */
static void
check_shared_title (const Table *self)
{
  for (char **title = self->titles; *title != NULL && self->places[WF_FIELD_STATIC_SMEM] < 0
                                    && self->places[WF_FIELD_DYNAMIC_SMEM] < 0;
       title++)
    if (g_regex_match_simple ("shared|smem|shmem", *title, G_REGEX_CASELESS, 0))
      {
        g_autofree char *shown = wf_text_dup_line (*title, MAX_SHOWN_CHARS);

        wf_reader_miss (
            self->reader, self->line - 1,
            "the column “%s” is not read; if it has a block's bytes, call it “Shared memory”",
            shown);
      }
}

/* Each table is an input of its own, so a kernel that two of them list is joined. */
static gboolean
start_table (Table *self, const char *header)
{
  if (!read_header (self, header))
    return FALSE;
  wf_reader_begin (self->reader, self->reader->file);
  check_shared_title (self);
  return TRUE;
}

/* People write KB for 1,024 bytes, but one that is no whole number of those was copied from a
 * profiler, for which it is 1,000. */
static gboolean
read_size (const Table *self, WfField field, const char *cell, WfLaunch *launch, gint64 *out_bytes)
{
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *number = NULL, *unit = NULL, *about = NULL, *dynamic = NULL, *title = NULL;
  const char *scale;
  gboolean is_rounded;

  if (!g_regex_match (self->size, cell, 0, &match))
    return FALSE;
  number = g_match_info_fetch_named (match, "number");
  unit = g_match_info_fetch_named (match, "unit");
  about = g_match_info_fetch_named (match, "about");
  dynamic = wf_match_dup_group (match, "dynamic");
  title = wf_text_dup_key (self->titles[self->places[field]]);
  scale = *unit != '\0'                   ? unit
          : strstr (title, "kib") != NULL ? "kib"
          : strstr (title, "kb") != NULL  ? "kb"
                                          : "";
  if (g_ascii_tolower (*scale) == 'k' && fmod (g_ascii_strtod (number, NULL) * 1024, 1) == 0
      && strchr (number, ',') == NULL)
    {
      *out_bytes = (gint64)fmin (g_ascii_strtod (number, NULL) * 1024, G_MAXINT);
      is_rounded = FALSE;
    }
  else if (!wf_quantity_parse (number, scale, &WF_DIALECT_JSON, out_bytes, &is_rounded, NULL)
           || *out_bytes > G_MAXINT)
    return FALSE;
  launch->smem_is_approximate
      |= !wf_field_has_role (field, WF_ROLE_LOCAL) && (is_rounded || *about != '\0');
  if (field == WF_FIELD_STATIC_SMEM && dynamic != NULL)
    launch->config.dynamic_smem = *out_bytes;
  return TRUE;
}

/* "0", "none", or the stores and the loads: "12 B / 16 B". */
static gboolean
read_spills (const Table *self, const char *cell, WfLaunch *launch)
{
  g_auto (GStrv) parts = g_strsplit (
      g_ascii_strcasecmp (cell, "none") == 0 || g_ascii_strcasecmp (cell, "no") == 0 ? "0" : cell,
      "/", 2);

  return read_size (self, WF_FIELD_SPILL_STORES, g_strstrip (parts[0]), launch,
                    &launch->build.spill_stores)
         && (parts[1] == NULL
             || read_size (self, WF_FIELD_SPILL_STORES, g_strstrip (parts[1]), launch,
                           &launch->build.spill_loads));
}

/* More shared memory than a kernel can declare must be dynamic, in part at least. */
static gboolean
read_shared (const Table *self, const char *cell, WfLaunch *launch)
{
  const gint64 dynamic = launch->config.dynamic_smem;
  gint64 bytes;

  if (!read_size (self, WF_FIELD_STATIC_SMEM, cell, launch, &bytes))
    return FALSE;
  if (launch->config.dynamic_smem != dynamic)
    return TRUE;
  launch->smem_is_total = bytes > WF_SMEM_WITHOUT_OPT_IN && self->places[WF_FIELD_DYNAMIC_SMEM] < 0;
  *(launch->smem_is_total ? &launch->config.dynamic_smem : &launch->build.static_smem) = bytes;
  return TRUE;
}

static gboolean
read_cell (const Table *self, WfField field, const char *cell, WfLaunch *launch)
{
  switch (field)
    {
    case WF_FIELD_STATIC_SMEM:
      return read_shared (self, cell, launch);
    case WF_FIELD_DYNAMIC_SMEM:
      return read_size (self, field, cell, launch, &launch->config.dynamic_smem);
    case WF_FIELD_SPILL_STORES:
      return read_spills (self, cell, launch);
    case WF_FIELD_SPILL_LOADS:
      return read_size (self, field, cell, launch, &launch->build.spill_loads);
    case WF_FIELD_STACK:
      return read_size (self, field, cell, launch, &launch->build.stack);
    default:
      return strlen (cell) <= WF_MAX_NAME_BYTES
             && wf_field_parse (field, launch, cell, self->reader->options->catalog, NULL);
    }
}

/* Empty, a dash or "n/a". */
static gboolean
is_blank (const char *cell)
{
  g_autofree char *key = wf_text_dup_key (cell);

  return *key == '\0' || g_str_equal (key, "na");
}

static void
read_row (const Table *self, const char *line)
{
  g_auto (GStrv) cells = dup_cells (self, line);
  const int n_cells = (int)g_strv_length (cells);
  WfLaunch launch = wf_reader_start_launch (self->reader, self->line);

  if (self->places[WF_FIELD_REGISTERS] >= n_cells
      || is_blank (cells[self->places[WF_FIELD_REGISTERS]]))
    return;
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    {
      const int place = self->places[field];
      g_autofree char *title = NULL, *shown = NULL;

      if (place < 0 || place >= n_cells || (field != WF_FIELD_NAME && is_blank (cells[place]))
          || read_cell (self, field, cells[place], &launch))
        continue;
      title = wf_text_dup_line (self->titles[place], MAX_SHOWN_CHARS);
      shown = wf_text_dup_line (cells[place], MAX_SHOWN_CHARS);
      wf_reader_miss (self->reader, self->line,
                      "%s is “%s”, which is not one figure, so %s is left out", title, shown,
                      field == WF_FIELD_REGISTERS ? "this row" : "it");
    }
  if (launch.build.registers != WF_UNKNOWN)
    wf_reader_add (self->reader, &launch, WF_ORIGIN_ROW);
}

gboolean
wf_markdown_tables_read (WfReader *reader, const char *text, gsize length, GError **error)
{
  static const char *const rule_parts[] = { "|-", "|:-", "| -", "| :-", NULL };
  g_autoptr (GRegex) rule = NULL;
  g_autoptr (GRegex) markup = NULL;
  g_autoptr (GRegex) size = NULL;
  g_autofree char *clean = NULL;
  const char *previous = "";
  gboolean is_in_table = FALSE, is_going = TRUE;
  Table self = { reader };

  if (!wf_bytes_contain_any (text, length, rule_parts))
    return TRUE;
  rule = g_regex_new (RULE_PATTERN, G_REGEX_RAW, 0, NULL);
  self.markup = markup = g_regex_new (MARKUP_PATTERN, 0, 0, NULL);
  self.size = size = g_regex_new (SIZE_PATTERN, G_REGEX_CASELESS, 0, NULL);
  clean = wf_log_dup_clean (text, length);
  for (char *rest = clean, *line; is_going && (line = strsep (&rest, "\n")) != NULL;
       previous = line)
    {
      self.line++;
      if (strchr (line, '|') == NULL)
        is_in_table = FALSE;
      else if (g_regex_match (rule, line, 0, NULL))
        is_in_table = start_table (&self, previous);
      else if (is_in_table)
        read_row (&self, line);
      is_going = !is_in_table || wf_reader_check (reader, error);
    }
  g_strfreev (self.titles);
  return is_going;
}
