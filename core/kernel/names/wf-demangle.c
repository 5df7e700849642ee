#include "kernel/names/wf-demangle.h"

#include "base/wf-text.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

/* The demangler's stack use grows with the symbol's length, so longer symbols are not demangled. */
#define MAX_SYMBOL_BYTES 8192

/* Back-references let a short symbol stand for an astronomically long name. */
#define MAX_NAME_BYTES 65536

#define ABI_TAG "[abi:"

typedef struct
{
  GString *name;
  jmp_buf too_long;
} Sink;

static void
on_text (const char *text, size_t length, void *data)
{
  Sink *sink = data;

  if (sink->name->len + length > MAX_NAME_BYTES)
    longjmp (sink->too_long, 1);
  g_string_append_len (sink->name, text, length);
}

/* The callback form allocates nothing, so jumping out of it leaks nothing. */
static gboolean
demangle_into (Sink *sink, const char *symbol)
{
  if (setjmp (sink->too_long) != 0)
    return FALSE;
  return cplus_demangle_v3_callback (symbol, DMGL_PARAMS | DMGL_TYPES | DMGL_NO_RECURSE_LIMIT,
                                     on_text, sink);
}

/* Numba gives each kernel an ABI tag of about a hundred characters, and before that it added a
 * serial number, as in "scale$241". Neither is part of the name in the source. */
static void
remove_tags (GString *name)
{
  const gboolean is_of_numba = g_str_has_prefix (name->str, "cudapy::");
  char *kept = name->str;

  for (const char *p = name->str, *end; *p != '\0';)
    if (*p == '[' && g_str_has_prefix (p, ABI_TAG) && *(end = p + 1 + strcspn (p + 1, "[]")) == ']')
      p = end + 1;
    else if (*p == '$' && is_of_numba && g_ascii_isdigit (p[1]))
      p += 1 + strspn (p + 1, G_CSET_DIGITS);
    else
      *kept++ = *p++;
  g_string_truncate (name, kept - name->str);
}

/* Of __nv_static_N_TEXT_SYMBOL, where N is the length of TEXT, this returns the SYMBOL part. */
static const char *
skip_static_prefix (const char *symbol)
{
  char *rest;
  guint64 length;

  if (!g_str_has_prefix (symbol, WF_STATIC_PREFIX))
    return symbol;
  length = g_ascii_strtoull (symbol + strlen (WF_STATIC_PREFIX), &rest, 10);
  return length < strlen (rest) && strlen (rest) - length > 2 ? rest + length + 2 : symbol;
}

char *
wf_demangle (const char *symbol)
{
  const char *inner = skip_static_prefix (symbol);
  const gboolean is_mangled = g_str_has_prefix (inner, "_Z");
  Sink sink;

  if (is_mangled ? strlen (inner) > MAX_SYMBOL_BYTES
                 : inner == symbol && strstr (inner, ABI_TAG) == NULL)
    return NULL;
  sink.name = g_string_new (is_mangled ? NULL : inner);
  if (is_mangled && !demangle_into (&sink, inner))
    return g_string_free (sink.name, TRUE);
  remove_tags (sink.name);
  return g_string_free (sink.name, sink.name->len == 0);
}

/* The length without a final parameter list. */
static gsize
measure_head (const char *name)
{
  const gsize length = strlen (name);
  int depth = 0;

  if (length == 0 || name[length - 1] != ')')
    return length;
  for (gsize i = length; i-- > 1;)
    {
      depth += (name[i] == ')') - (name[i] == '(');
      if (depth == 0)
        return i;
    }
  return length;
}

const char *
wf_name_get_parameters (const char *demangled)
{
  return demangled + measure_head (demangled);
}

/* Only a template's demangled name includes a return type. For a kernel that is void, or an
 * expression of any complexity that yields void, so the name is found by scanning back from
 * @end. */
static const char *
skip_return_type (const char *name, const char *end)
{
  const char *p = end;
  int depth = 0;

  if (g_str_has_prefix (name, "void "))
    return name + strlen ("void ");
  if (end == name || end[-1] != '>')
    return name;
  while (--p > name && (depth > 0 || *p != ' '))
    depth += (*p == '>' || *p == ')') - (*p == '<' || *p == '(');
  return p > name && (*end == '(' || memchr (name, '<', p - name) != NULL) ? p + 1 : name;
}

const char *
wf_name_skip_constraint (const char *demangled)
{
  return g_str_has_prefix (demangled, "void ")
             ? demangled
             : skip_return_type (demangled, wf_name_get_parameters (demangled));
}

char *
wf_name_dup_parts (const char *demangled, WfNameParts parts)
{
  static const char anonymous[] = "(anonymous namespace)::";
  const char *end = wf_name_get_parameters (demangled);
  GString *name = g_string_sized_new (end - demangled);
  gsize word = 0; /* Where the identifier being copied began. */
  int depth = 0;

  for (const char *p = skip_return_type (demangled, end); p < end; p++)
    {
      depth += *p == '<';
      if (*p == '(' && g_str_has_prefix (p, anonymous))
        p += sizeof anonymous - 2;
      else if (depth > 0 && !(parts & WF_NAME_TEMPLATES))
        depth -= *p == '>';
      else if (p[0] == ':' && p[1] == ':' && !(parts & WF_NAME_SCOPES) && word < name->len)
        {
          g_string_truncate (name, word);
          p++;
        }
      else
        {
          depth -= *p == '>' && depth > 0;
          g_string_append_c (name, *p);
          if (!g_ascii_isalnum (*p) && *p != '_')
            word = name->len;
        }
    }
  if (name->len == 0)
    g_string_assign (name, demangled);
  return g_string_free (name, FALSE);
}

char *
wf_name_dup_short (const char *demangled, gsize max_chars)
{
  g_autofree char *name = wf_name_dup_parts (demangled, WF_NAME_TEMPLATES);

  return wf_text_dup_line (name, max_chars);
}
