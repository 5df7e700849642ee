#include "kernel/wf-cuda-error.h"

#include "base/wf-limits.h"
#include "hardware/wf-launch-error.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/wf-launch-config.h"

#include <string.h>

#define MAX_SENTENCES 7
#define MAX_SHOWN_CHARS 200

/* An error seldom names its GPU. Every one since sm_70 has this one's limits on a block's threads
 * and registers, and on a grid. */
#define TYPICAL_CC 80

#define FLAGS (G_REGEX_CASELESS | G_REGEX_DUPNAMES | G_REGEX_OPTIMIZE)

#define SIDES "\\d{1,10}(?: ?[x,] ?\\d{1,10}){2}"
#define BEFORE_SIDES "(?:[ _]?(?:size|dim\\w*))?[ =:]{0,3}[[({<]? ?"

static const struct
{
  const char *pattern;
  WfRemedy remedy;
  const char *sentences[MAX_SENTENCES + 1];
} errors[] = {
#define ERROR(pattern, remedy, ...) { pattern, WF_REMEDY_##remedy, { __VA_ARGS__ } },
#include "kernel/wf-cuda-errors.def"
};

/* What programs print beside an error. */
static const struct
{
  const char *group, *pattern;
} surroundings[] = {
  { "cc", "(?:compute|cuda) capability:? (?:sm_)?(?<cc>\\d{1,2}\\.?\\d)\\b" },
  { "grid", "\\bgrid" BEFORE_SIDES "(?<grid>" SIDES ")" },
  { "block", "\\bblock" BEFORE_SIDES "(?<block>" SIDES
             ")|\\bthreads[ =:]{1,3}(?<block>\\d{2,4})\\b(?![x,.]\\d)" },
};

/* The first and the last toolkit for each range of architectures, as CUDA numbers its versions. */
static const struct
{
  int last_cc, first_cuda, last_cuda;
} toolkits[] = {
  { 21, 0, 8000 }, { 32, 0, 10020 }, { 37, 0, 11080 }, { 72, 0, 12090 }, { 75, 10000 },
  { 80, 11000 },   { 86, 11010 },    { 87, 11040 },    { 90, 11080 },    { 101, 12080 },
  { 103, 12090 },  { 107 },          { 110, 13000 },   { 120, 12080 },   { 121, 12090 },
};

typedef struct
{
  const char *text;
  const GMatchInfo *match;
  const WfCatalog *catalog;
  const WfArch *arch; /* NULL without a catalog. */
  gboolean is_lacking;
} Explanation;

static char *
dup_group (const Explanation *self, const char *group)
{
  char *value = wf_match_dup_group (self->match, group);

  for (gsize i = 0; i < G_N_ELEMENTS (surroundings) && value == NULL; i++)
    if (g_str_equal (group, surroundings[i].group))
      {
        g_autoptr (GRegex) regex = g_regex_new (surroundings[i].pattern, FLAGS, 0, NULL);
        g_autoptr (GMatchInfo) match = NULL;

        if (g_regex_match (regex, self->text, 0, &match))
          value = wf_match_dup_group (match, group);
      }
  return value;
}

/* "128", "16, 16, 1" or "16x16x1". Unlike a user's, it may have a side of 0. */
static WfShape
read_shape (const char *text)
{
  int sides[3] = { 1, 1, 1 };

  for (int axis = 0; axis < 3 && *text != '\0'; axis++)
    {
      char *end;
      const guint64 side = g_ascii_strtoull (text, &end, 10);

      sides[axis] = (int)MIN (side, G_MAXINT);
      text = end + strcspn (end, G_CSET_DIGITS);
    }
  return (WfShape){ sides[0], sides[1], sides[2] };
}

static gint64
read_number (const char *text)
{
  if (g_regex_match_simple ("^0x[[:xdigit:]]+$", text, G_REGEX_CASELESS, 0))
    return g_ascii_strtoll (text, NULL, 16);
  return strpbrk (text, "xX,") != NULL ? wf_shape_get_volume (read_shape (text))
                                       : g_ascii_strtoll (text, NULL, 10);
}

static int
find_largest_block (const WfArch *arch, gint64 registers)
{
  return wf_demand_find_largest_block (arch,
                                       &WF_DEMAND (.registers = (int)MIN (registers, G_MAXINT)));
}

/* The most registers with which a block of @threads launches, or 0. */
static int
find_cap (const WfArch *arch, gint64 threads)
{
  int registers = arch->max_registers_per_thread;

  while (registers > 0 && find_largest_block (arch, registers) < threads)
    registers--;
  return registers;
}

/* "97 to 128": the registers with which the largest block has just @threads. */
static char *
dup_register_range (const WfArch *arch, gint64 threads)
{
  const int least = find_cap (arch, threads + 1) + 1, most = find_cap (arch, threads);

  return least > 1 && least <= most ? g_strdup_printf ("%d to %d", least, most) : NULL;
}

static char *
dup_fitting (const WfCatalog *catalog, gint64 bytes)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < wf_catalog_get_n_archs (catalog); i++)
    {
      const WfArch *arch = wf_catalog_get_arch (catalog, i);

      if (arch->optin_max_shared_per_block >= bytes && !arch->provisional)
        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "That much fits on ",
                                arch->name);
    }
  g_string_append (text, text->len > 0 ? "." : "No GPU allows a block that much.");
  return g_string_free (text, bytes <= WF_SMEM_WITHOUT_OPT_IN);
}

static char *
dup_shape_fault (const char *what, WfShape shape, const int *limits, gint64 max_volume)
{
  if (wf_shape_get_volume (shape) == 0)
    return g_strdup_printf ("The %s of %dx%dx%d is empty.", what, shape.x, shape.y, shape.z);
  if (wf_shape_get_volume (shape) > max_volume)
    return g_strdup_printf ("No GPU allows a %s of %s threads.", what,
                            WF_COUNT (wf_shape_get_volume (shape)));
  for (int axis = 0; axis < 3; axis++)
    if (wf_shape_get_side (shape, axis) > limits[axis])
      return g_strdup_printf ("The %s of %s is too long: %c ends at %s.", what,
                              wf_shape_format (shape).text, "xyz"[axis], WF_COUNT (limits[axis]));
  return NULL;
}

static char *
dup_toolkit (WfCode code)
{
  for (gsize i = 0; i < G_N_ELEMENTS (toolkits); i++)
    if (code.cc <= toolkits[i].last_cc)
      {
        const int first = toolkits[i].first_cuda, last = toolkits[i].last_cuda;

        return first + last > 0
                   ? g_strdup_printf ("%s needs CUDA %s or %s.", wf_code_format (code).text,
                                      wf_word_cuda_version (first + last).text,
                                      last > 0 ? "earlier" : "later")
                   : NULL;
      }
  return NULL;
}

/* From PTX 7.0 and CUDA 11.0 on, the two count up together, except that CUDA 12.6 kept PTX 8.5. */
static char *
dup_ptx_version (const char *version)
{
  const int major = (int)CLAMP (g_ascii_strtoll (version, NULL, 10), 0, 99);
  const int minor = (int)CLAMP (g_ascii_strtoll (strchr (version, '.') + 1, NULL, 10), 0, 99);

  if (major < 7 || major > 9)
    return g_strdup_printf ("%d.%d", major, minor);
  return g_strdup_printf ("%d.%d (CUDA %d.%d)", major, minor, major + 4,
                          minor + (major == 8 && minor > 5));
}

static char *
dup_positive (gint64 number)
{
  return number > 0 ? g_strdup (WF_COUNT (number)) : NULL;
}

/* The styles that apply the occupancy rules. */
static char *
dup_by_rules (const Explanation *self, const char *style, const char *value)
{
  const WfArch *arch = self->arch;

  if (g_str_equal (style, "cap"))
    return dup_positive (find_cap (arch, read_number (value)) % arch->max_registers_per_thread);
  if (g_str_equal (style, "registers"))
    return dup_register_range (arch, read_number (value));
  if (g_str_equal (style, "threads"))
    return dup_positive (find_largest_block (arch, read_number (value)));
  if (g_str_equal (style, "fits"))
    return dup_fitting (self->catalog, read_number (value));
  if (g_str_equal (style, "grid"))
    return dup_shape_fault (style, read_shape (value), arch->max_grid, G_MAXINT64);
  return dup_shape_fault (style, read_shape (value), arch->max_block, arch->max_threads_per_block);
}

static char *
dup_styled (const Explanation *self, const char *style, const char *value)
{
  g_autofree char *need = wf_match_dup_group (self->match, "need");
  g_autofree char *demangled = wf_demangle (value);
  WfCode code = { 0 };

  wf_code_parse (value, &code);
  if (*style == '\0')
    return g_strdup (WF_COUNT (read_number (value)));
  if (g_str_equal (style, "plain"))
    return g_strdup_printf ("%" G_GINT64_FORMAT, read_number (value));
  if (g_str_equal (style, "text"))
    return wf_text_dup_line (value, MAX_SHOWN_CHARS);
  if (g_str_equal (style, "name"))
    return wf_name_dup_short (demangled != NULL ? demangled : value, WF_SHOWN_NAME_CHARS);
  if (g_str_equal (style, "excess"))
    return dup_positive (read_number (need) - read_number (value));
  if (g_str_equal (style, "warps"))
    return dup_positive (read_number (value) / WF_WARP_SIZE);
  if (g_str_equal (style, "ptx"))
    return dup_ptx_version (value);
  if (g_str_equal (style, "digits"))
    return code.cc > 0 ? g_strdup_printf ("%d", code.cc) : NULL;
  if (g_str_equal (style, "version"))
    return code.cc > 0 ? g_strdup_printf ("%d.%d", code.cc / 10, code.cc % 10) : NULL;
  if (g_str_equal (style, "toolkit"))
    return code.cc > 0 ? dup_toolkit (code) : NULL;
  return self->arch != NULL ? dup_by_rules (self, style, value) : NULL;
}

static gboolean
fill_in (const GMatchInfo *placeholder, GString *sentence, gpointer data)
{
  Explanation *self = data;
  g_autofree char *group = g_match_info_fetch (placeholder, 1),
                  *style = g_match_info_fetch (placeholder, 2);
  g_autofree char *value = dup_group (self, group);
  g_autofree char *styled = value != NULL ? dup_styled (self, style, value) : NULL;

  self->is_lacking = styled == NULL;
  g_string_append (sentence, styled != NULL ? styled : "");
  return self->is_lacking;
}

static char *
dup_sentences (Explanation *self, const char *const *templates)
{
  g_autoptr (GRegex) placeholder = g_regex_new ("\\{(\\w+) ?(\\w*)\\}", 0, 0, NULL);
  GString *text = g_string_new (NULL);

  for (; *templates != NULL; templates++)
    {
      g_autofree char *sentence = NULL;

      self->is_lacking = FALSE;
      sentence = g_regex_replace_eval (placeholder, *templates, -1, 0, 0, fill_in, self, NULL);
      if (!self->is_lacking)
        g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentence);
    }
  return g_string_free (text, FALSE);
}

/* A terminal or a bug report may have wrapped the message anywhere. */
static char *
dup_unwrapped (const char *text)
{
  char *unwrapped = g_strdup (text), *end = unwrapped;

  for (const char *p = text; *p != '\0'; p++)
    if ((guchar)*p > ' ')
      *end++ = *p;
    else if (end > unwrapped && end[-1] != ' ')
      *end++ = ' ';
  *end = '\0';
  return unwrapped;
}

char *
wf_cuda_error_dup_explanation (const char *text, const WfCatalog *catalog, WfRemedy *out_remedy)
{
  g_autofree char *unwrapped = dup_unwrapped (text);

  for (gsize i = 0; i < G_N_ELEMENTS (errors); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (errors[i].pattern, FLAGS, 0, NULL);
      g_autoptr (GMatchInfo) match = NULL;

      if (!g_regex_match (regex, unwrapped, 0, &match))
        continue;
      if (out_remedy != NULL)
        *out_remedy = errors[i].remedy;
      return dup_sentences (
          &(Explanation){ unwrapped, match, catalog,
                          catalog != NULL ? wf_catalog_lookup (catalog, TYPICAL_CC) : NULL },
          errors[i].sentences);
    }
  return NULL;
}
