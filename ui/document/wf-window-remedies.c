#include "document/wf-window-remedies.h"

const WfRemedies wf_window_remedies = { {
    [WF_REMEDY_CHOOSE_TARGET] = "Choose a GPU or an architecture (Ctrl+G).",
    [WF_REMEDY_ADD_ARCH] = "To add an architecture, start warpfit-gui with --arch-file.",
    [WF_REMEDY_COPY_ARCH_TABLE] = "“warpfit list archs --format csv” prints a table to start from.",
    [WF_REMEDY_NAME_ENCODING] = "If the file is not UTF-8, choose its encoding.",
    [WF_REMEDY_GIVE_SIZES]
    = "Export a launch table, fill in the real sizes, and add it as an input.",
    [WF_REMEDY_CHOOSE_KERNEL] = "Export a selection to get all of it for one.",
} };
