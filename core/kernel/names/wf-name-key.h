#pragma once

#include <glib.h>

/* A kernel's C++ name, reduced to what the demanglers agree on. They print one kernel as
 *
 *   GNU      void a::(anonymous namespace)::sum<128u, true>(float const*)
 *   Nsight   void a::<unnamed>::sum<(unsigned int)128, (bool)1>(const float *)
 *   nvprof   void a::_GLOBAL__N__sum_cu::sum<unsigned int=128, bool=1>(float const *) */
typedef struct
{
  char *scoped;     /* "a::sum". */
  char *bare;       /* "sum". */
  char *instance;   /* "sum<128,1>". */
  char *parameters; /* "float*"; NULL if the name came without a list. */
} WfNameKey;

WfNameKey *wf_name_key_new (const char *demangled);
void wf_name_key_free (WfNameKey *self);

/* Whether @self has the same namespaces as @full, or only the innermost of them, since profilers
 * may drop the outer ones. */
gboolean wf_name_key_fits_scopes (const WfNameKey *self, const WfNameKey *full);

/* A demangled name without its anonymous namespaces, which nvcc names afresh in each build. */
char *wf_name_dup_stable (const char *demangled);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfNameKey, wf_name_key_free)
