#pragma once

#include "project/tree/wf-tree.h"

/* Copies the @tree that is under the prefix @from, which is empty for the user's own, to the prefix
 * @to. Files keep their times. Paths into the tree are moved with it in every text file, so that a
 * build folder of CMake still works. */
gboolean wf_tree_copy (const WfTree *tree, const char *from, const char *to,
                       const WfProgress *progress, GError **error);

/* @text, with @prefix put before each absolute path into the user's @tree. */
char *wf_tree_dup_moved (const WfTree *tree, const char *text, const char *prefix);

/* The reverse: @text without the @prefix. */
char *wf_text_dup_unmoved (const char *text, const char *prefix);
