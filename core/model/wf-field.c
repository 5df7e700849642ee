#include "model/wf-field.h"

#include "base/wf-error.h"
#include "model/wf-parse.h"

#include <string.h>

#define MAX_SHOWN_CHARS 40

typedef enum
{
  TEXT,
  SHAPE,
  CACHE,
  /* The kinds from here on are written as numbers. */
  COUNT,
  BYTES,
  PERCENT,
  THREADS,
  PROBLEM_SIZE,
} Kind;

#define FIELD(member) G_STRINGIFY (member), G_STRUCT_OFFSET (WfKernel, member)

static const struct
{
  const char *key;
  gsize offset;
  Kind kind;
  const char *label, *help;
} fields[WF_N_FIELDS] = {
  { FIELD (name), TEXT, "Name", "The kernel's name" },
  { FIELD (arch), TEXT, "Architecture", "Architecture: sm_86, sm_90a or 8.6" },
  { FIELD (gpu), TEXT, "GPU", "A product, such as “rtx 4090”" },
  { FIELD (threads), THREADS, "Threads per block", "Threads per block: 256 or 16x16" },
  { FIELD (block_shape), SHAPE, "Block shape", "The block's dimensions: 16x16" },
  { FIELD (registers), COUNT, "Registers per thread", "Registers per thread" },
  { FIELD (barriers), COUNT, "Barriers", "Barriers per block" },
  { FIELD (static_smem), BYTES, "Static shared memory", "Static shared memory: 4096 or 4K" },
  { FIELD (dynamic_smem), BYTES, "Dynamic shared memory", "Dynamic shared memory per block" },
  { FIELD (smem_per_thread), BYTES, "Shared memory per thread",
    "Dynamic shared memory that each thread adds" },
  { FIELD (carveout_percent), PERCENT, "Carve-out percent", "Preferred carve-out: 0 to 100" },
  { FIELD (cache), CACHE, "Cache preference", "Cache preference: none, shared, l1 or equal" },
  { FIELD (carveout_bytes), BYTES, "Shared memory per SM",
    "The SM's shared memory size, stated outright" },
  { FIELD (cluster), COUNT, "Blocks per cluster", "Blocks per cluster" },
  { FIELD (max_threads), THREADS, "Launch bound", "The kernel's launch bound" },
  { FIELD (required_threads), THREADS, "Required block size",
    "The one block size that the kernel accepts" },
  { FIELD (required_shape), SHAPE, "Required block shape", "That block's dimensions" },
  { FIELD (total_threads), PROBLEM_SIZE, "Total threads",
    "The problem's size, for grid size and waves" },
  { FIELD (stack), BYTES, "Stack frame", "Bytes of stack frame" },
  { FIELD (spill_stores), BYTES, "Spill stores", "Bytes of spill stores" },
  { FIELD (spill_loads), BYTES, "Spill loads", "Bytes of spill loads" },
};

static const char *const cache_names[] = { "none", "shared", "l1", "equal" };

#define MEMBER(type, kernel, field) G_STRUCT_MEMBER (type, kernel, fields[field].offset)

/* A shape follows its count in the table. */
static gboolean
has_shape (WfField field)
{
  return field + 1 < WF_N_FIELDS && fields[field + 1].kind == SHAPE;
}

const char *
wf_field_get_key (WfField field)
{
  return fields[field].key;
}

const char *
wf_field_get_label (WfField field)
{
  return fields[field].label;
}

const char *
wf_field_get_help (WfField field)
{
  return fields[field].help;
}

gboolean
wf_field_is_number (WfField field)
{
  return fields[field].kind >= COUNT;
}

gint64
wf_field_get_number (WfField field, const WfKernel *kernel)
{
  return MEMBER (const gint64, kernel, field);
}

gboolean
wf_field_is_stated (WfField field, const WfKernel *kernel)
{
  if (fields[field].kind == TEXT)
    return MEMBER (const char *const, kernel, field) != NULL;
  if (fields[field].kind == SHAPE)
    return MEMBER (const WfShape, kernel, field).x != 0;
  return wf_field_get_number (field, kernel) != WF_UNKNOWN;
}

void
wf_field_clear (WfField field, WfKernel *kernel)
{
  if (fields[field].kind == TEXT)
    MEMBER (const char *, kernel, field) = NULL;
  else if (fields[field].kind == SHAPE)
    MEMBER (WfShape, kernel, field) = (WfShape){ 0 };
  else
    MEMBER (gint64, kernel, field) = WF_UNKNOWN;
  if (has_shape (field))
    MEMBER (WfShape, kernel, field + 1) = (WfShape){ 0 };
}

void
wf_field_copy (WfField field, const WfKernel *from, WfKernel *to)
{
  if (fields[field].kind == SHAPE)
    field--;
  if (fields[field].kind == TEXT)
    MEMBER (const char *, to, field) = MEMBER (const char *const, from, field);
  else
    MEMBER (gint64, to, field) = wf_field_get_number (field, from);
  if (has_shape (field))
    MEMBER (WfShape, to, field + 1) = MEMBER (const WfShape, from, field + 1);
  if (field == WF_FIELD_NAME)
    to->demangled = from->demangled;
}

gboolean
wf_field_equal (WfField field, const WfKernel *a, const WfKernel *b)
{
  WfWord first, second;

  if (fields[field].kind >= CACHE)
    return wf_field_get_number (field, a) == wf_field_get_number (field, b);
  return g_strcmp0 (wf_field_format (field, a, &first), wf_field_format (field, b, &second)) == 0;
}

guint
wf_kernel_fill (WfKernel *kernel, const WfKernel *defaults)
{
  guint filled = 0;

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (fields[field].kind != SHAPE && wf_field_is_stated (field, defaults)
        && !wf_field_is_stated (field, kernel))
      {
        wf_field_copy (field, defaults, kernel);
        filled |= 1U << field;
      }
  return filled;
}

WfWord
wf_shape_format (WfShape shape)
{
  WfWord word;

  if (shape.z > 1)
    g_snprintf (word.text, sizeof word.text, "%dx%dx%d", shape.x, shape.y, shape.z);
  else
    g_snprintf (word.text, sizeof word.text, "%dx%d", shape.x, shape.y);
  return word;
}

const char *
wf_field_format (WfField field, const WfKernel *kernel, WfWord *scratch)
{
  if (!wf_field_is_stated (field, kernel))
    return NULL;
  if (fields[field].kind == TEXT)
    return MEMBER (const char *const, kernel, field);
  if (fields[field].kind == CACHE)
    return cache_names[kernel->cache];

  if (fields[field].kind == SHAPE)
    *scratch = wf_shape_format (MEMBER (const WfShape, kernel, field));
  else
    g_snprintf (scratch->text, sizeof scratch->text, "%" G_GINT64_FORMAT,
                wf_field_get_number (field, kernel));
  return scratch->text;
}

static gboolean
parse_arch (WfKernel *kernel, const char *text, const WfCatalog *catalog, GError **error)
{
  /* A spreadsheet saves 9.0 as 9. 10 to 13 stay refused here: sm_12 and 12.0 both exist. */
  const char version[] = { text[0], '.', '0', '\0' };
  WfCode code;

  if (g_ascii_isdigit (text[0]) && text[1] == '\0')
    text = version;
  else if (text[0] == '1' && text[1] >= '0' && text[1] <= '3' && text[2] == '\0')
    return wf_refuse (error, "“%s” is ambiguous: write sm_%s0 for %s.0, or sm_%s for 1.%c", text,
                      text, text, text, text[1]);

  if (catalog != NULL && wf_catalog_find_arch (catalog, text, error) == NULL)
    return FALSE;
  if (!wf_code_parse (text, &code))
    return wf_refuse (error, "expected an architecture such as sm_86");
  kernel->arch = g_intern_string (wf_code_format (code).text);
  return TRUE;
}

static gboolean
parse_gpu (WfKernel *kernel, const char *text, const WfCatalog *catalog, GError **error)
{
  WfTarget target = { .gpu = text };

  if (catalog != NULL && !wf_catalog_find_gpu (catalog, text, &target, error))
    return FALSE;
  kernel->gpu = g_intern_string (target.gpu);
  return TRUE;
}

static gboolean
parse_cache (WfKernel *kernel, const char *text, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cache_names); i++)
    if (g_ascii_strcasecmp (text, cache_names[i]) == 0)
      {
        kernel->cache = i;
        return TRUE;
      }
  return wf_refuse (error, "expected none, shared, l1 or equal");
}

static gboolean
parse_block (WfField field, WfKernel *kernel, const char *text, GError **error)
{
  const gboolean is_shape = fields[field].kind == SHAPE;
  const WfField count_field = is_shape ? field - 1 : field;
  const gint64 stated = wf_field_get_number (count_field, kernel);
  WfShape shape;
  gint64 count;

  if (!wf_parse_block (text, &count, &shape, error))
    return FALSE;
  if (is_shape && stated != WF_UNKNOWN && stated != count)
    return wf_refuse (error, "that is %s threads, but %s is %s", WF_COUNT (count),
                      fields[count_field].key, WF_COUNT (stated));

  MEMBER (gint64, kernel, count_field) = count;
  if (has_shape (count_field))
    MEMBER (WfShape, kernel, count_field + 1) = shape;
  return TRUE;
}

static gboolean
parse_value (WfField field, WfKernel *kernel, const char *text, GError **error)
{
  gint64 *number = &MEMBER (gint64, kernel, field);

  switch (fields[field].kind)
    {
    case CACHE:
      return parse_cache (kernel, text, error);
    case SHAPE:
    case THREADS:
      return parse_block (field, kernel, text, error);
    case BYTES:
      return wf_parse_whole (text, WF_UNIT_BYTES, 0, G_MAXINT, number, error);
    case PERCENT:
      return wf_parse_whole (text, WF_UNIT_PERCENT, 0, 100, number, error);
    case PROBLEM_SIZE:
      return wf_parse_whole (text, WF_UNIT_NONE, 1, G_MAXINT64, number, error);
    default:
      return wf_parse_whole (text, WF_UNIT_NONE, 0, G_MAXINT, number, error);
    }
}

gboolean
wf_field_parse (WfField field, WfKernel *kernel, const char *text, const WfCatalog *catalog,
                GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  g_autofree char *shown = NULL;

  if (*trimmed == '\0')
    {
      /* An empty block_shape column must not undo the shape that threads gave. */
      if (fields[field].kind != SHAPE)
        wf_field_clear (field, kernel);
      return TRUE;
    }
  if (field == WF_FIELD_NAME)
    {
      kernel->name = text;
      return TRUE;
    }
  if (fields[field].kind == TEXT)
    {
      if ((field == WF_FIELD_ARCH ? parse_arch : parse_gpu) (kernel, trimmed, catalog, error))
        return TRUE;
      g_prefix_error (error, "%s: ", fields[field].key);
      return FALSE;
    }
  if (parse_value (field, kernel, trimmed, error))
    return TRUE;

  shown = wf_text_dup_line (trimmed, MAX_SHOWN_CHARS);
  g_prefix_error (error, "%s is “%s”: ", fields[field].key, shown);
  return FALSE;
}
