#include "base/wf-limits.h"

#include "base/wf-error.h"
#include "base/wf-text.h"

gboolean
wf_refuse_size (GError **error, guint64 limit_bytes, const char *what)
{
  const int mib = (int)(limit_bytes / WF_MIB);

  return wf_refuse (error, "larger than the limit of %s %s for %s",
                    WF_COUNT (mib % 1024 ? mib : mib / 1024), mib % 1024 ? "MiB" : "GiB", what);
}

gboolean
wf_limits_check_kernels (gsize n_kernels, guint64 string_bytes, GError **error)
{
  if (n_kernels > WF_MAX_KERNELS)
    return wf_refuse (error, "beyond the limit of %s kernels", WF_COUNT (WF_MAX_KERNELS));
  return string_bytes <= WF_MAX_STRING_BYTES
         || wf_refuse_size (error, WF_MAX_STRING_BYTES, "all names and messages together");
}
