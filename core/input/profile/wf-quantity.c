#include "input/profile/wf-quantity.h"

#include "base/wf-error.h"
#include "base/wf-text.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define MAX_NUMBER_BYTES 48
#define MAX_SHOWN_CHARS 40
#define MAX_QUANTITY 0x1p62

typedef struct
{
  const char *name;
  double scale; /* 0: a power of the dialect's kilo. */
  int power;    /* 1 for kilobytes and 2 for megabytes; 0 for units that are treated as exact. */
} Unit;

static const Unit units[] = {
  { "", 1 },          { "b", 1 },           { "byte", 1 },         { "bytes", 1 },
  { "kb", 0, 1 },     { "mb", 0, 2 },       { "kbyte", 1e3, 1 },   { "mbyte", 1e6, 2 },
  { "kib", 1024, 1 }, { "mib", 0x1p20, 2 }, { "kibyte", 1024, 1 }, { "register", 1 },
  { "thread", 1 },    { "block", 1 },       { "ns", 1 },           { "nsecond", 1 },
  { "us", 1e3 },      { "µs", 1e3 },        { "μs", 1e3 },         { "usecond", 1e3 },
  { "ms", 1e6 },      { "msecond", 1e6 },   { "s", 1e9 },          { "second", 1e9 },
  { "sec", 1e9 },     { "nsec", 1 },        { "usec", 1e3 },       { "msec", 1e6 },
  { "sm", 1 },
};

/* "Kbyte/block" is a Kbyte. */
static const Unit *
find_unit (const char *text)
{
  const gsize length = strcspn (text, "/");

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (strlen (units[i].name) == length && g_ascii_strncasecmp (text, units[i].name, length) == 0)
      return &units[i];
  return NULL;
}

/* Whether the point or comma at @mark separates thousands. */
static gboolean
is_separator (const char *text, const char *mark, const char *thousands)
{
  return strspn (mark + 1, DIGITS) == 3 && mark > text && text[0] != '0'
         && (strpbrk (mark + 1, ".,") != NULL || memchr (text, *mark, mark - text) != NULL
             || (strchr (thousands, *mark) != NULL && strpbrk (text, ".,") == mark
                 && mark - text <= 3));
}

static gboolean
parse_decimal (const char *text, const char *thousands, double *out_number, int *out_decimals)
{
  char plain[MAX_NUMBER_BYTES], *out = plain, *end;
  const char *point;

  if (!g_ascii_isdigit (*text) || strlen (text) >= sizeof plain)
    return FALSE;
  for (const char *p = text; *p != '\0'; p++)
    if (*p == '.' || *p == ',')
      {
        if (!is_separator (text, p, thousands))
          *out++ = '.';
      }
    else if (strchr (DIGITS "eE+-", *p) != NULL)
      *out++ = *p;
    else if (strchr (" '\u00A0\u202F\u2019", *p) == NULL)
      return FALSE;
  *out = '\0';

  point = strchr (plain, '.');
  *out_decimals = point != NULL ? (int)strspn (point + 1, DIGITS) : 0;
  *out_number = g_ascii_strtod (plain, &end);
  return *end == '\0';
}

/* The number in the range that the largest power of two divides, which is the likeliest size. */
static gint64
find_roundest (gint64 low, gint64 high)
{
  while (high > 0 && (high & (high - 1)) >= low)
    high &= high - 1;
  return high;
}

gboolean
wf_quantity_parse (const char *text, const char *unit, const WfDialect *dialect, gint64 *out_number,
                   gboolean *out_is_rounded, GError **error)
{
  const Unit *known = find_unit (unit);
  g_autofree char *shown = NULL;
  double number, scale, margin;
  int decimals;

  if (known == NULL)
    {
      shown = wf_text_dup_line (unit, MAX_SHOWN_CHARS);
      return wf_refuse (error, "the unit “%s” is unknown", shown);
    }
  scale = known->scale > 0 ? known->scale : pow (dialect->kilo, known->power);

  /* Bytes, nanoseconds and counts have no fractions, so there both "." and "," may separate
   * thousands. */
  if (!parse_decimal (text, scale == 1 ? ".," : dialect->thousands, &number, &decimals)
      || number * scale >= MAX_QUANTITY)
    {
      shown = wf_text_dup_line (text, MAX_SHOWN_CHARS);
      return wf_refuse (error, "“%s” is not a number that fits here", shown);
    }

  number *= scale;
  margin = known->power > 0 ? scale / pow (10, MAX (decimals, dialect->decimals)) / 2 : 0;
  *out_is_rounded = margin > 0.5;
  *out_number = *out_is_rounded ? find_roundest (llround (ceil (MAX (number - margin, 0))),
                                                 llround (floor (number + margin)))
                                : llround (number);
  return TRUE;
}
