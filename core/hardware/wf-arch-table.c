#include "hardware/wf-arch-table.h"

#include "base/wf-csv.h"
#include "base/wf-error.h"
#include "base/wf-numbers.h"
#include "base/wf-parse.h"

#include <string.h>

/* Bounds that keep the model's arithmetic within an int, far above any real device. */
#define MAX_COUNT 4096
#define MAX_SIZE (1 << 24)

typedef enum
{
  CAPABILITY,
  TEXT,
  POSITIVE,
  POWER_OF_TWO,
  OPTIONAL, /* Empty means 0. */
  LIMIT,    /* Empty means 0, and it may be "unknown". */
  NUMBERS,
  CHOICE,
} Kind;

typedef struct
{
  const char *title;
  gsize offset;
  Kind kind;
  int max;
  const char *words[2]; /* For a CHOICE, the words for FALSE and TRUE. */
} Column;

#define AT(member) G_STRUCT_OFFSET (WfArch, member)
#define SAME(member) G_STRINGIFY (member), AT (member)

/* A new architecture needs the columns up to the reserved shared memory. */
#define N_REQUIRED 17

static const Column columns[] = {
  { SAME (cc), CAPABILITY },
  { SAME (family), TEXT },
  { SAME (max_warps_per_sm), POSITIVE, MAX_COUNT },
  { SAME (max_blocks_per_sm), POSITIVE, MAX_COUNT },
  { SAME (max_threads_per_block), POSITIVE, MAX_COUNT },
  { SAME (registers_per_sm), POSITIVE, MAX_SIZE },
  { SAME (max_registers_per_block), POSITIVE, MAX_SIZE },
  { SAME (max_registers_per_thread), POSITIVE, MAX_COUNT },
  { SAME (register_alloc_unit), POWER_OF_TWO, MAX_COUNT },
  { "register_alloc_by", AT (registers_by_block), CHOICE, 0, { "warp", "block" } },
  { SAME (warp_alloc_granularity), POWER_OF_TWO, 64 },
  { SAME (max_shared_per_sm), POSITIVE, MAX_SIZE },
  { SAME (selectable_shared_sizes), NUMBERS, MAX_SIZE },
  { SAME (default_max_shared_per_block), POSITIVE, MAX_SIZE },
  { SAME (optin_max_shared_per_block), POSITIVE, MAX_SIZE },
  { SAME (shared_alloc_unit), POWER_OF_TWO, MAX_COUNT },
  { SAME (reserved_shared_per_block), OPTIONAL, MAX_SIZE },
  { SAME (barrier_slots_per_sm), LIMIT, MAX_COUNT },
  { SAME (max_cluster_portable), OPTIONAL, MAX_COUNT },
  { SAME (max_cluster_nonportable), LIMIT, MAX_COUNT },
  { "max_block_x", AT (max_block[0]), POSITIVE, MAX_COUNT },
  { "max_block_y", AT (max_block[1]), POSITIVE, MAX_COUNT },
  { "max_block_z", AT (max_block[2]), POSITIVE, MAX_COUNT },
  { "max_grid_x", AT (max_grid[0]), POSITIVE, G_MAXINT },
  { "max_grid_y", AT (max_grid[1]), POSITIVE, G_MAXINT },
  { "max_grid_z", AT (max_grid[2]), POSITIVE, G_MAXINT },
  { SAME (exception_registers), NUMBERS, MAX_COUNT },
  { SAME (exception_alloc_unit), OPTIONAL, MAX_COUNT },
  { SAME (launch_warp_granularity), POWER_OF_TWO, 64 },
  { SAME (has_carveout), CHOICE, 0, { "no", "yes" } },
  { "cache_fallback", AT (falls_back_to_largest), CHOICE, 0, { "smallest", "largest" } },
  { SAME (measured), CHOICE, 0, { "no", "yes" } },
  { "carveout_rule", AT (carveout_grows), CHOICE, 0, { "documented", "grows" } },
  { SAME (max_cluster_blocks_per_sm), LIMIT, MAX_COUNT },
  { SAME (cubin_group), OPTIONAL, MAX_COUNT },
  { SAME (provisional), CHOICE, 0, { "no", "yes" } },
  { SAME (tensor_memory_per_sm), LIMIT, MAX_SIZE },
  { SAME (virtual_resources_per_sm), OPTIONAL, MAX_COUNT },
};

/* The defaults for columns that a new row leaves out. They follow recent GPU generations. */
static const WfArch recent = {
  .max_block = { 1024, 1024, 64 },
  .max_grid = { G_MAXINT, 65535, 65535 },
  .launch_warp_granularity = 1,
  .has_carveout = TRUE,
  .max_cluster_blocks_per_sm = WF_UNKNOWN,
  .tensor_memory_per_sm = WF_UNKNOWN,
};

void
wf_arch_set_cc (WfArch *arch, int cc)
{
  arch->cc = cc;
  g_snprintf (arch->name, sizeof arch->name, "sm_%d", cc);
  g_snprintf (arch->version, sizeof arch->version, "%d.%d", cc / 10, cc % 10);
}

static gboolean
read_number (const char *text, int min, int max, int *out, GError **error)
{
  gint64 number;

  if (!wf_parse_whole (text, WF_UNIT_NONE, min, max, &number, error))
    return FALSE;
  *out = (int)number;
  return TRUE;
}

static gboolean
read_numbers (const char *text, int max, WfNumbers *out, GError **error)
{
  g_auto (GStrv) words = g_strsplit (text, ";", G_N_ELEMENTS (out->items));

  for (out->length = 0; words[out->length] != NULL; out->length++)
    {
      const int min = out->length > 0 ? out->items[out->length - 1] + 1 : 0;

      if (!read_number (g_strstrip (words[out->length]), min, max, &out->items[out->length], NULL))
        return wf_refuse (error, "expected up to 16 ascending numbers, joined by “;”");
    }
  return TRUE;
}

static gboolean
read_cell (WfArch *arch, const Column *column, const char *text, GError **error)
{
  int *number = &G_STRUCT_MEMBER (int, arch, column->offset);
  g_autofree char *line = NULL;

  switch (column->kind)
    {
    case CAPABILITY:
      return TRUE;
    case TEXT:
      line = wf_text_dup_line (text, sizeof arch->family - 1);
      g_strlcpy (arch->family, line, sizeof arch->family);
      /* The copy may have stopped inside a character. */
      g_utf8_validate (arch->family, -1, &text);
      arch->family[text - arch->family] = '\0';
      return TRUE;
    case NUMBERS:
      return read_numbers (text, column->max, &G_STRUCT_MEMBER (WfNumbers, arch, column->offset),
                           error);
    case CHOICE:
      *number = g_ascii_strcasecmp (text, column->words[TRUE]) == 0;
      return *number || g_ascii_strcasecmp (text, column->words[FALSE]) == 0
             || wf_refuse (error, "expected %s or %s", column->words[0], column->words[1]);
    case POSITIVE:
      return read_number (text, 1, column->max, number, error);
    case POWER_OF_TWO:
      return read_number (text, 1, column->max, number, error)
             && (wf_is_power_of_two (*number) || wf_refuse (error, "expected a power of two"));
    default:
      *number = column->kind == LIMIT && g_ascii_strcasecmp (text, "unknown") == 0 ? WF_UNKNOWN : 0;
      return *number == WF_UNKNOWN || *text == '\0'
             || read_number (text, 0, column->max, number, error);
    }
}

static gboolean
check_row (const WfArch *arch, GError **error)
{
  const WfNumbers *sizes = &arch->selectable_shared_sizes;
  const int unit = arch->exception_alloc_unit;

  if (sizes->length == 0 || sizes->items[sizes->length - 1] != arch->max_shared_per_sm)
    return wf_refuse (error, "the last of selectable_shared_sizes must be max_shared_per_sm (%d)",
                      arch->max_shared_per_sm);
  if (arch->max_threads_per_block < WF_WARP_SIZE)
    return wf_refuse (error, "max_threads_per_block must be at least %d", WF_WARP_SIZE);
  if (arch->exception_registers.length > 0 && !wf_is_power_of_two (unit))
    return wf_refuse (error, "exception_registers needs a power of two in exception_alloc_unit");
  return TRUE;
}

static gboolean
read_row (GArray *archs, const WfCsv *csv, const int *positions, GError **error)
{
  const char *cc = wf_csv_get_cell (csv, positions[0]);
  /* A spreadsheet saves 9.0 as 9. */
  g_autofree char *version = strlen (cc) <= 2 && g_ascii_strtoull (cc, NULL, 10) < 20
                                 ? g_strconcat (cc, ".0", NULL)
                                 : g_strdup (cc);
  WfArch arch = recent;
  gboolean replaces;
  guint place = 0;
  WfCode code;

  if (!wf_code_parse (version, &code))
    return wf_refuse (error, "cc: “%.40s” is not a compute capability such as 8.6", cc);
  while (place < archs->len && g_array_index (archs, WfArch, place).cc < code.cc)
    place++;
  replaces = place < archs->len && g_array_index (archs, WfArch, place).cc == code.cc;
  if (replaces)
    arch = g_array_index (archs, WfArch, place);
  wf_arch_set_cc (&arch, code.cc);

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    {
      const char *text = wf_csv_get_cell (csv, positions[i]);

      if (positions[i] < 0 && !replaces && i < N_REQUIRED)
        return wf_refuse (error, "a new architecture needs the column %s", columns[i].title);
      if (positions[i] >= 0 && !read_cell (&arch, &columns[i], text, error))
        {
          g_prefix_error (error, "%s is “%.40s”: ", columns[i].title, text);
          return FALSE;
        }
    }
  arch.launch_warp_granularity = MAX (arch.launch_warp_granularity, arch.warp_alloc_granularity);
  if (!check_row (&arch, error))
    return FALSE;

  if (replaces)
    g_array_remove_index (archs, place);
  g_array_insert_val (archs, place, arch);
  return TRUE;
}

static gboolean
is_header (const WfCsv *csv)
{
  return wf_csv_find_column (csv, "cc") >= 0 && wf_csv_get_n_columns (csv) > 1;
}

/* Refuses a column that looks like a misspelling of @title. Other unknown columns are ignored, but
 * ignoring a misspelt limit would silently keep the old value. */
static gboolean
check_missing_column (const WfCsv *csv, const char *title, GError **error)
{
  g_autofree char *wanted = wf_text_dup_key (title);

  for (int i = 0; i < wf_csv_get_n_columns (csv); i++)
    {
      g_autofree char *key = wf_text_dup_key (wf_csv_get_title (csv, i));
      gboolean is_typo = strlen (key) > 8 && wf_text_distance (key, wanted) <= 2;

      for (gsize j = 0; j < G_N_ELEMENTS (columns) && is_typo; j++)
        is_typo = wf_csv_find_column (csv, columns[j].title) != i;
      if (is_typo)
        return wf_refuse (error, "unknown column “%s”. Did you mean %s?", wf_csv_get_title (csv, i),
                          title);
    }
  return TRUE;
}

gboolean
wf_arch_table_read (GArray *archs, const char *text, gsize length, GError **error)
{
  g_autoptr (WfCsv) csv = wf_csv_new (text, length, is_header);
  g_autoptr (GError) cause = NULL;
  int positions[G_N_ELEMENTS (columns)], n_rows = 0;

  if (csv == NULL)
    {
      wf_refuse (error, "no header with a cc column");
      return wf_error_suggest (error, WF_REMEDY_COPY_ARCH_TABLE);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    {
      positions[i] = wf_csv_find_column (csv, columns[i].title);
      if (positions[i] < 0 && !check_missing_column (csv, columns[i].title, error))
        return FALSE;
    }

  for (; wf_csv_next (csv, &cause); n_rows++)
    if (!read_row (archs, csv, positions, &cause))
      return wf_refuse (error, "line %d: %s", wf_csv_get_line (csv), cause->message);
  if (cause != NULL)
    return wf_refuse (error, "%s", cause->message);
  return n_rows > 0 || wf_refuse (error, "the table has no rows");
}

int
wf_arch_table_get_n_columns (void)
{
  return G_N_ELEMENTS (columns);
}

const char *
wf_arch_table_get_title (int column)
{
  return columns[column].title;
}

const WfNumbers *
wf_arch_table_get_numbers (const WfArch *arch, int column)
{
  return columns[column].kind == NUMBERS
             ? &G_STRUCT_MEMBER (const WfNumbers, arch, columns[column].offset)
             : NULL;
}

static char *
dup_numbers (const WfNumbers *numbers)
{
  GString *text = g_string_new (NULL);

  for (int i = 0; i < numbers->length; i++)
    g_string_append_printf (text, "%s%d", i > 0 ? ";" : "", numbers->items[i]);
  return g_string_free (text, FALSE);
}

char *
wf_arch_table_dup_cell (const WfArch *arch, int column)
{
  const Column *c = &columns[column];
  const int number = G_STRUCT_MEMBER (const int, arch, c->offset);

  switch (c->kind)
    {
    case CAPABILITY:
      return g_strdup (arch->version);
    case TEXT:
      return g_strdup (arch->family);
    case NUMBERS:
      return dup_numbers (wf_arch_table_get_numbers (arch, column));
    case CHOICE:
      return g_strdup (c->words[number != 0]);
    default:
      if (number == WF_UNKNOWN)
        return g_strdup ("unknown");
      return number == 0 && column >= N_REQUIRED ? g_strdup ("") : g_strdup_printf ("%d", number);
    }
}

char *
wf_arch_table_dup_csv (const WfArch *arch)
{
  const int n_columns = wf_arch_table_get_n_columns ();
  GString *out = g_string_new (NULL);

  for (int i = 0; i < n_columns; i++)
    g_string_append_printf (out, "%s%c", columns[i].title, i + 1 < n_columns ? ',' : '\n');
  for (int i = 0; i < n_columns; i++)
    {
      g_autofree char *cell = wf_arch_table_dup_cell (arch, i);

      wf_csv_append_text (out, cell);
      g_string_append_c (out, i + 1 < n_columns ? ',' : '\n');
    }
  return g_string_free (out, FALSE);
}
