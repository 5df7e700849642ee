/* The job protocol, with shell scripts as the servers. */

#include "base/wf-error.h"
#include "job/wf-device.h"

#include <glib/gstdio.h>
#include <string.h>

#define HEADER "echo 'warpfit:header {\"version\": \"" WF_VERSION "\"}'; "
#define DEVICE                                                                                     \
  "echo 'warpfit:device {\"device\": \"G\", \"device_arch\": \"sm_90\", \"device_sms\": 2, "       \
  "\"device_warps_per_sm\": 64}'; "
#define SUMMARY "echo 'warpfit:summary {\"fault\": null}'; "

typedef struct
{
  const char *path, *script;
  const char *message; /* A part of the error, or NULL if one device is found. */
  WfError code;
} Case;

static const Case cases[] = {
  { "/job/complete", HEADER DEVICE SUMMARY },
  { "/job/talkative-shell", "echo 'warpfit: hi'; printf Welcome; " HEADER DEVICE SUMMARY DEVICE },
  { "/job/cut", HEADER DEVICE, "ended with status 0 before", WF_ERROR_UNAVAILABLE },
  { "/job/crash", HEADER "kill -KILL $$", "crashed: Killed", WF_ERROR_UNAVAILABLE },
  { "/job/silence", HEADER "exec sleep 60", "no answer for 2 seconds", WF_ERROR_UNAVAILABLE },
  { "/job/no-header", DEVICE SUMMARY, "the header is missing", WF_ERROR_UNAVAILABLE },
  { "/job/malformed", HEADER "echo 'warpfit:device {'", "cannot be read", WF_ERROR_UNAVAILABLE },
  { "/job/no-device", HEADER "echo 'warpfit:device {}'", "not described", WF_ERROR_UNAVAILABLE },
  { "/job/bad-input", HEADER "echo 'warpfit:summary {\"fault\": \"no\", \"bad_input\": true}'",
    "no", WF_ERROR_INPUT },
  { "/job/other-version", "echo 'warpfit:header {\"version\": \"9.0.0\"}'; " DEVICE SUMMARY,
    "is warpfit 9.0.0, and this is " WF_VERSION, WF_ERROR_UNAVAILABLE },
};

static void
test_answer (gconstpointer data)
{
  const Case *c = data;
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *program = g_build_filename (folder, "server", NULL);
  g_autofree char *script = g_strconcat ("#!/bin/sh\n", c->script, NULL);
  WfJobClient client = { { NULL, program }, .timeout_s = 2 };
  g_autoptr (GArray) devices = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_true (g_file_set_contents_full (program, script, -1, 0, 0700, NULL));
  devices = wf_devices_request (&client, &error);
  g_unlink (program);
  g_rmdir (folder);
  if (c->message == NULL)
    {
      g_assert_no_error (error);
      g_assert_cmpuint (devices->len, ==, 1);
      g_assert_cmpint (g_array_index (devices, WfDevice, 0).sm_count, ==, 2);
      return;
    }
  g_assert_null (devices);
  g_assert_error (error, WF_ERROR, (int)c->code);
  g_assert_nonnull (strstr (error->message, c->message));
}

static void
test_request (void)
{
  static const char *const words[] = { "a b", "$(x)", "'\"\\n", "", "\n\xff", "é", NULL };
  g_autoptr (json_t) sent = json_pack ("{so}", "command", wf_job_pack_texts (words));
  g_autofree char *word = wf_job_request_encode (sent);
  g_autoptr (json_t) received = wf_job_request_decode (word);
  g_auto (GStrv) command = wf_members_dup_texts (WF_MEMBERS (received), "command");

  g_assert_true (g_regex_match_simple ("^[A-Za-z0-9+/]+=*$", word, 0, 0));
  g_assert_cmpstrv (command, words);
  g_assert_null (wf_job_request_decode ("nonsense"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_answer);
  g_test_add_func ("/job/request", test_request);
  return g_test_run ();
}
