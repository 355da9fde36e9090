// Timed waits on condition variables. A signal between two slices finds no waiter, and would
// be lost. Waking the caller after every slice is allowed, but much code takes a wake-up for
// news. So signals are counted, and the caller is woken only if there may have been one.
#include <pthread.h>

#include "clock.h"

// Variables that share a counter only wake each other's waiters needlessly.
#define COUNTER_BITS 12
static uint32_t signals[1 << COUNTER_BITS];

static uint32_t *signals_of(const pthread_cond_t *condition) {
  return &signals[(uintptr_t)condition * UINT64_C(0x9e3779b97f4a7c15) >> (64 - COUNTER_BITS)];
}

EXPORT int pthread_cond_signal(pthread_cond_t *condition) {
  __atomic_fetch_add(signals_of(condition), 1, __ATOMIC_RELAXED);
  return REAL(pthread_cond_signal)(condition);
}

EXPORT int pthread_cond_broadcast(pthread_cond_t *condition) {
  __atomic_fetch_add(signals_of(condition), 1, __ATOMIC_RELAXED);
  return REAL(pthread_cond_broadcast)(condition);
}

// No function tells a variable's attributes. They are among its bits, and a new variable
// with just one attribute shows which.
static bool has_bits_of(const pthread_cond_t *condition, clockid_t clock, int sharing) {
  pthread_condattr_t attributes;
  pthread_cond_t sample = PTHREAD_COND_INITIALIZER;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, clock);
  pthread_condattr_setpshared(&attributes, sharing);
  REAL(pthread_cond_init)(&sample, &attributes);
  const volatile unsigned char *bits = (const void *)condition, *wanted = (const void *)&sample;
  for (size_t i = 0; i < sizeof sample; i++) {
    if (wanted[i] && (bits[i] & wanted[i]) != wanted[i]) {
      return false;
    }
  }
  return true;
}

static int wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock, const struct timespec *time) {
  int64_t deadline = deadline_at(clock, time), slice = next_slice(deadline);
  uint32_t before = __atomic_load_n(signals_of(condition), __ATOMIC_RELAXED);
  for (;;) {
    struct timespec end = real_end(CLOCK_MONOTONIC, slice);
    int result = REAL(pthread_cond_clockwait)(condition, mutex, CLOCK_MONOTONIC, &end);
    if (result != ETIMEDOUT || (slice = next_slice(deadline)) == 0) {
      return result;
    }
    // Another process's signals are not counted here.
    if (__atomic_load_n(signals_of(condition), __ATOMIC_RELAXED) != before ||
        has_bits_of(condition, CLOCK_REALTIME, PTHREAD_PROCESS_SHARED)) {
      return 0;
    }
  }
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *time) {
  if (!follows(CLOCK_MONOTONIC) || !is_valid(time)) {
    return REAL(pthread_cond_timedwait)(condition, mutex, time);
  }
  bool monotonic = has_bits_of(condition, CLOCK_MONOTONIC, PTHREAD_PROCESS_PRIVATE);
  return wait_until(condition, mutex, monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, time);
}

EXPORT int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock, const struct timespec *time) {
  if (!follows(clock) || !is_valid(time)) {
    return REAL(pthread_cond_clockwait)(condition, mutex, clock, time);
  }
  return wait_until(condition, mutex, clock, time);
}
