#pragma once

#include "base/wf-json.h"
#include "kernel/tuning/wf-tuning.h"

/* A tuning as the object that data/report.schema.json describes. */

#define WF_TUNING_KEY "tuning"

json_t *wf_tuning_to_json (const WfTuning *self);

/* The error names the member that is wrong. */
WfTuning *wf_tuning_new_from_json (const json_t *object, GError **error);

/* A copy made by writing and reading the JSON, so its stage is WF_STAGE_ENDED. */
WfTuning *wf_tuning_dup_ended (const WfTuning *self);
