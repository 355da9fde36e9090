// Timed waits for locks, semaphores, threads and futexes. Each waits for a state, and so
// misses nothing between two slices.
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"

// The body of a function that waits until a clock shows a time. The call takes that time as
// `end`, and timed_out looks at its `result`.
#define WAIT_UNTIL(clock, time, call, timed_out)                         \
  const struct timespec *end = (time);                                   \
  if (!follows(clock) || !is_valid(end)) {                               \
    return call;                                                         \
  }                                                                      \
  int64_t deadline = deadline_at(clock, end), slice = next_slice(deadline); \
  for (;;) {                                                             \
    struct timespec real = real_end(clock, slice);                       \
    end = &real;                                                         \
    __typeof__(call) result = call;                                      \
    if (!(timed_out) || (slice = next_slice(deadline)) == 0) {           \
      return result;                                                     \
    }                                                                    \
  }

#define RETURNS_TIMEOUT (result == ETIMEDOUT)
#define SETS_TIMEOUT (result < 0 && errno == ETIMEDOUT)

// Defines the two forms of a wait: on the real-time clock, and on one that the caller names.
#define TIMED_WAITS(timed, clocked, type, timed_out)                                \
  EXPORT int timed(type *object, const struct timespec *time) {                     \
    WAIT_UNTIL(CLOCK_REALTIME, time, REAL(timed)(object, end), timed_out)           \
  }                                                                                 \
  EXPORT int clocked(type *object, clockid_t clock, const struct timespec *time) {  \
    WAIT_UNTIL(clock, time, REAL(clocked)(object, clock, end), timed_out)           \
  }

TIMED_WAITS(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t, RETURNS_TIMEOUT)
TIMED_WAITS(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t, RETURNS_TIMEOUT)
TIMED_WAITS(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t, RETURNS_TIMEOUT)
TIMED_WAITS(sem_timedwait, sem_clockwait, sem_t, SETS_TIMEOUT)

EXPORT int pthread_timedjoin_np(pthread_t thread, void **value, const struct timespec *time) {
  WAIT_UNTIL(CLOCK_REALTIME, time, REAL(pthread_timedjoin_np)(thread, value, end), RETURNS_TIMEOUT)
}

EXPORT int pthread_clockjoin_np(pthread_t thread, void **value, clockid_t clock, const struct timespec *time) {
  WAIT_UNTIL(clock, time, REAL(pthread_clockjoin_np)(thread, value, clock, end), RETURNS_TIMEOUT)
}

static long futex_until(const long *a) {
  clockid_t clock = a[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  WAIT_UNTIL(clock, (const struct timespec *)a[3], REAL(syscall)(SYS_futex, a[0], a[1], a[2], end, a[4], a[5]), SETS_TIMEOUT)
}

static long futex_for(const long *a) {
  int64_t deadline = deadline_in((const struct timespec *)a[3]), slice = next_slice(deadline);
  long result;
  do {
    struct timespec real = to_timespec(slice);
    result = REAL(syscall)(SYS_futex, a[0], a[1], a[2], &real, a[4], a[5]);
  } while (SETS_TIMEOUT && (slice = next_slice(deadline)) > 0);
  return result;
}

// The futures of libstdc++ and the locks of Rust wait on futexes through this function, and
// some builds of libstdc++ read the clock through it.
EXPORT long syscall(long number, ...) {
  long a[6];  // as the C library does, it passes six arguments on, however many were given
  va_list arguments;
  va_start(arguments, number);
  for (int i = 0; i < 6; i++) {
    a[i] = va_arg(arguments, long);
  }
  va_end(arguments);

  if (number == SYS_clock_gettime && a[1] && follows((clockid_t)a[0])) {
    return clock_gettime((clockid_t)a[0], (struct timespec *)a[1]);
  }
  int operation = (int)a[1] & FUTEX_CMD_MASK;
  if (number == SYS_futex && operation == FUTEX_WAIT_BITSET) {
    return futex_until(a);
  }
  if (number == SYS_futex && operation == FUTEX_WAIT && follows(CLOCK_MONOTONIC) && is_valid((const struct timespec *)a[3])) {
    return futex_for(a);
  }
  return REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
