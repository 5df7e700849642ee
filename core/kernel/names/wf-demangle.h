#pragma once

#include <glib.h>

/* With -rdc, the symbol of a static kernel or of one in an anonymous namespace starts with this. */
#define WF_STATIC_PREFIX "__nv_static_"

/* The C++ name behind @symbol, without ABI tags; NULL if it will not demangle. A name that is
 * demangled already only loses its tags, and gives NULL if it has none. */
char *wf_demangle (const char *symbol);

typedef enum
{
  WF_NAME_SCOPES = 1 << 0,
  WF_NAME_TEMPLATES = 1 << 1,
} WfNameParts;

/* A demangled name without its return type and parameters, and with only the @parts asked for.
 * "void a::fwd<128, b::half>(int)" with WF_NAME_TEMPLATES gives "fwd<128, half>". */
char *wf_name_dup_parts (const char *demangled, WfNameParts parts);

/* The parameter list that ends @demangled, with its brackets; empty if it has none. */
const char *wf_name_get_parameters (const char *demangled);

/* The name with its template arguments, as one line of at most @max_chars: what lists show. */
char *wf_name_dup_short (const char *demangled, gsize max_chars);

/* Skips a return type that is only a roundabout way to write void, such as
 * std::enable_if<…>::type. */
const char *wf_name_skip_constraint (const char *demangled);
