#pragma once

#include "kernel/wf-launch-list.h"

#define WF_DATABASE_NAME "compile_commands.json"

/* Presets put builds two or three folders down, as in out/build/release. */
#define WF_MAX_BUILD_DEPTH 3

typedef struct
{
  WfCode target;                 /* For the files whose flags name no architecture; may be zero. */
  const char *build_target;      /* Take only the files of this CMake or meson target; or NULL. */
  const char *const *more_flags; /* The user's own, for every file; or NULL. */
  gboolean is_trusted;           /* The user allows its commands to run any program. */
  gboolean shows_absolute_paths;
} WfDatabaseOptions;

/* Whether text starts as a compilation database does. */
gboolean wf_database_sniff (const char *text, gsize length);

/* Whether @folder has the top file of a CMake or meson project. */
gboolean wf_folder_is_project_top (const char *folder);

/* The compilation database that @path is, or holds if it is a folder; or NULL. For a project's top
 * folder, it is that of the build folder which was configured last. */
char *wf_database_find (const char *path);

/* The WfTranslationUnits that the database at @path compiles as CUDA. An entry that cannot be used
 * becomes a gap in @list. It fails only if the whole file is of no use. */
GPtrArray *wf_database_read (const char *path, const WfDatabaseOptions *options, WfLaunchList *list,
                             GError **error);

/* The unit of a file that the user named, with the @flags that they gave, which may be NULL. */
WfTranslationUnit *wf_translation_unit_new_for_file (const char *path, const char *const *flags,
                                                     WfCode target, GError **error);
