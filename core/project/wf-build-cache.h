#pragma once

#include "base/wf-json.h"
#include "kernel/wf-translation-unit.h"

/* What translation units compiled to, kept in the user's cache folder. An entry counts only while
 * every file that the compiler read has the same content. Any thread may use it. A cache that
 * cannot be read or written is simply empty. */
typedef struct WfBuildCache WfBuildCache;

/* It looks at each file once, so make a new one for each reading of a project. */
/* If @folder is NULL, it is in the user's cache. */
WfBuildCache *wf_build_cache_new (const char *folder);
void wf_build_cache_free (WfBuildCache *self);

/* The key of @unit, with its file as it is now and the edits of @patch, which may be NULL. */
char *wf_build_cache_dup_key (WfBuildCache *self, const WfTranslationUnit *unit,
                              const GPtrArray *patch);

/* Both NULL if there is no valid entry. */
json_t *wf_build_cache_load (WfBuildCache *self, const char *key, GStrv *out_included);

/* @own_files are those that wf_own_files_new() finds among the @included. */
void wf_build_cache_save (WfBuildCache *self, const char *key, const WfTranslationUnit *unit,
                          const char *const *included, const char *const *own_files,
                          json_t *content);
