// The library that `rosbridge run --stack-clock sim` preloads. It makes a program's clocks and
// timed waits follow the stack's clock, which the bridge publishes in shared memory.
//
// No wait can know how the pace will change while it lasts. So each is cut into slices of real
// time, and looks at the stack's clock after every one. All times are in nanoseconds.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))

#define SECOND INT64_C(1000000000)
#define MILLISECOND INT64_C(1000000)
// NEVER is a deadline that does not come. Adding two such times does not overflow.
#define NEVER (INT64_MAX / 2)

// REAL(f) is the C library's own f.
#define REAL(f)                                                  \
  ({                                                             \
    static void *cached;                                         \
    void *found = __atomic_load_n(&cached, __ATOMIC_RELAXED);    \
    if (!found) {                                                \
      found = find_real(#f);                                     \
      __atomic_store_n(&cached, found, __ATOMIC_RELAXED);        \
    }                                                            \
    (__typeof__(&f))found;                                       \
  })

void *find_real(const char *name);

// Reports whether the clock follows the stack's. CPU clocks do not, nor any without a bridge.
bool follows(clockid_t clock);

// The stack's monotonic time, in which all deadlines are given. It needs follows().
int64_t stack_now(void);

// The deadline at which a clock shows that time.
int64_t deadline_at(clockid_t clock, const struct timespec *time);

// The deadline after that much of the stack's time.
int64_t deadline_in(const struct timespec *duration);

// The real time to wait before looking at the clock again. It is zero once the deadline has come.
int64_t next_slice(int64_t deadline);

// What the kernel's own clock will show after a slice.
struct timespec real_end(clockid_t clock, int64_t slice);

// A time that is not valid goes to the C library as it is, which knows how to refuse it.
static inline bool is_valid(const struct timespec *time) {
  return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < SECOND;
}

static inline int64_t from_timespec(const struct timespec *time) {
  return time->tv_sec >= NEVER / SECOND ? NEVER : time->tv_sec * SECOND + time->tv_nsec;
}

static inline struct timespec to_timespec(int64_t time) {
  return (struct timespec){.tv_sec = time / SECOND, .tv_nsec = time % SECOND};
}

static inline struct timespec time_left(int64_t deadline) {
  int64_t left = deadline - stack_now();
  return to_timespec(left > 0 ? left : 0);
}
