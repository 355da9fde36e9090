// A router or a peer on zenoh-c, set up as rmw_zenoh's are, for the tests to judge the bridge by.
// Under the name rmw_zenohd it is the router. A peer prints each change to ROS's graph, and
// takes a command on each line of its input, with bytes in hexadecimal:
//
//   token KEY                        declare a liveliness token
//   sub KEY, history KEY             print each sample; the second also fetches earlier ones
//   save KEY FILE                    write the first sample's payload to a file, and say so
//   put, latch KEY ATTACHMENT BYTES  publish; the second keeps the sample for late subscribers
//   call KEY ATTACHMENT BYTES        query, and print the reply as a sample
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zenoh.h>

#define CHECK(call) \
  if ((call) < 0) exit(fprintf(stderr, "failed: %s\n", #call) != 0)

static void print_key(const char *word, const z_loaned_sample_t *sample) {
  z_view_string_t key;
  z_keyexpr_as_view_string(z_sample_keyexpr(sample), &key);
  printf("%s %.*s", word, (int)z_string_len(z_loan(key)), z_string_data(z_loan(key)));
}

static void print_bytes(const z_loaned_bytes_t *bytes) {
  z_owned_slice_t slice;
  printf(" ");
  if (!bytes) return;
  z_bytes_to_slice(bytes, &slice);
  for (size_t i = 0; i < z_slice_len(z_loan(slice)); i++) printf("%02x", z_slice_data(z_loan(slice))[i]);
  z_drop(z_move(slice));
}

static void print_sample(const z_loaned_sample_t *sample) {
  flockfile(stdout);
  print_key("sample", sample);
  print_bytes(z_sample_attachment(sample));
  print_bytes(z_sample_payload(sample));
  printf("\n");
  funlockfile(stdout);
}

static void on_sample(z_loaned_sample_t *sample, void *context) {
  (void)context;
  print_sample(sample);
}

static void save_first(z_loaned_sample_t *sample, void *path) {
  FILE *file = fopen(path, "wx");
  if (!file) return;
  z_owned_slice_t slice;
  z_bytes_to_slice(z_sample_payload(sample), &slice);
  fwrite(z_slice_data(z_loan(slice)), 1, z_slice_len(z_loan(slice)), file);
  z_drop(z_move(slice));
  CHECK(fclose(file));
  printf("saved %s\n", (char *)path);
}

static void on_reply(z_loaned_reply_t *reply, void *context) {
  (void)context;
  if (z_reply_is_ok(reply)) print_sample(z_reply_ok(reply));
}

static void on_token(z_loaned_sample_t *sample, void *context) {
  (void)context;
  flockfile(stdout);
  print_key(z_sample_kind(sample) == Z_SAMPLE_KIND_PUT ? "alive" : "gone", sample);
  printf("\n");
  funlockfile(stdout);
}

// Takes the line's next word as bytes.
static void next_bytes(z_owned_bytes_t *bytes) {
  char *text = strtok(NULL, " \n");
  size_t size = text ? strlen(text) / 2 : 0;
  for (size_t i = 0; i < size; i++) text[i] = (char)strtol((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
  z_bytes_copy_from_buf(bytes, (uint8_t *)(text ? text : ""), size);
}

// What it declares lasts until the program ends.
static void obey(const z_loaned_session_t *session, char *line) {
  const char *command = strtok(line, " \n");
  z_view_keyexpr_t view;
  CHECK(z_view_keyexpr_from_str(&view, strtok(NULL, " \n")));
  const z_loaned_keyexpr_t *key = z_loan(view);
  if (strcmp(command, "save") == 0) {
    z_owned_closure_sample_t callback;
    z_closure(&callback, save_first, NULL, strdup(strtok(NULL, "\n")));
    CHECK(z_declare_background_subscriber(session, key, z_move(callback), NULL));
    return;
  }
  z_owned_bytes_t attachment, payload;
  next_bytes(&attachment);
  next_bytes(&payload);
  if (strcmp(command, "token") == 0) {
    CHECK(z_liveliness_declare_token(session, malloc(sizeof(z_owned_liveliness_token_t)), key, NULL));
  } else if (strcmp(command, "sub") == 0 || strcmp(command, "history") == 0) {
    ze_advanced_subscriber_options_t options;
    ze_advanced_subscriber_options_default(&options);
    if (command[0] == 'h') {
      ze_advanced_subscriber_history_options_default(&options.history);
      options.history.detect_late_publishers = true;
      options.history.max_samples = 10;
      options.query_timeout_ms = UINT64_MAX;
    }
    z_owned_closure_sample_t callback;
    z_closure(&callback, on_sample, NULL, NULL);
    CHECK(ze_declare_background_advanced_subscriber(session, key, z_move(callback), &options));
  } else if (strcmp(command, "put") == 0) {
    z_put_options_t options;
    z_put_options_default(&options);
    options.attachment = z_move(attachment);
    CHECK(z_put(session, key, z_move(payload), &options));
  } else if (strcmp(command, "latch") == 0) {
    ze_advanced_publisher_options_t options;
    ze_advanced_publisher_options_default(&options);
    ze_advanced_publisher_cache_options_default(&options.cache);
    ze_advanced_publisher_sample_miss_detection_options_default(&options.sample_miss_detection);
    options.publisher_detection = true;
    ze_owned_advanced_publisher_t *publisher = malloc(sizeof *publisher);
    CHECK(ze_declare_advanced_publisher(session, publisher, key, &options));
    ze_advanced_publisher_put_options_t put;
    ze_advanced_publisher_put_options_default(&put);
    put.put_options.attachment = z_move(attachment);
    CHECK(ze_advanced_publisher_put(z_loan(*publisher), z_move(payload), &put));
  } else {
    z_get_options_t options;
    z_get_options_default(&options);
    options.target = Z_QUERY_TARGET_ALL_COMPLETE;
    options.consolidation = z_query_consolidation_none();
    options.attachment = z_move(attachment);
    options.payload = z_move(payload);
    z_owned_closure_reply_t callback;
    z_closure(&callback, on_reply, NULL, NULL);
    CHECK(z_get(session, key, "", z_move(callback), &options));
  }
}

#define COMMON "scouting: {multicast: {enabled: false}}, timestamping: {enabled: true}, transport: {shared_memory: {enabled: false}}"

int main(int argc, char **argv) {
  bool is_router = argc > 0 && strstr(argv[0], "rmw_zenohd");
  setvbuf(stdout, NULL, _IOLBF, 0);
  zc_init_log_from_env_or("error");
  z_owned_config_t config;
  CHECK(zc_config_from_str(&config, is_router ? "{mode: 'router', listen: {endpoints: ['tcp/0.0.0.0:7447']}, " COMMON "}"
                                              : "{mode: 'peer', listen: {endpoints: ['tcp/localhost:0']}, "
                                                "connect: {endpoints: ['tcp/localhost:7447'], retry: {period_init_ms: 100}}, " COMMON "}"));
  char *overrides = getenv("ZENOH_CONFIG_OVERRIDE");
  for (char *path; overrides && (path = strsep(&overrides, "=")) && overrides;) {
    CHECK(zc_config_insert_json5(z_loan_mut(config), path, strsep(&overrides, ";")));
  }
  z_owned_session_t session;
  CHECK(z_open(&session, z_move(config), NULL));
  printf("ready\n");
  while (is_router) pause();

  z_view_keyexpr_t graph;
  z_view_keyexpr_from_str(&graph, "@ros2_lv/**");
  z_owned_closure_sample_t callback;
  z_closure(&callback, on_token, NULL, NULL);
  z_liveliness_subscriber_options_t options;
  z_liveliness_subscriber_options_default(&options);
  options.history = true;
  CHECK(z_liveliness_declare_background_subscriber(z_loan(session), z_loan(graph), z_move(callback), &options));
  char *line = NULL;
  for (size_t size; getline(&line, &size, stdin) > 0;) obey(z_loan(session), line);
  return 0;
}
