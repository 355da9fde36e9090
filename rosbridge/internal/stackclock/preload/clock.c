// The stack's clock, and the functions that read clocks.
#include "clock.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/time.h>
#include <unistd.h>

// page mirrors the type of that name in page.go, which explains its fields.
struct page {
  uint64_t magic;
  uint64_t sequence;
  int64_t real, base, limit;
  double rate, wait_rate;
  int64_t realtime, raw, boottime, tai;
};

#define MAGIC UINT64_C(0x316b636f6c636470)
// A probe that has found its page exits with this status.
#define PROBE_STATUS 86

// A wait ends at most this late when the pace leaps up. A very slow pace means a crowded
// machine, where waking every thread that often would cost too much.
#define LONGEST_SLICE (250 * MILLISECOND)
#define LONGEST_SLOW_SLICE SECOND
#define SLOW_RATE 0.1
// While the clock stands, a wait that is nearly over looks again as if it had this long to go.
#define LEAST_STANDING_WAIT (5 * MILLISECOND)

#define LOAD(field)                                      \
  ({                                                     \
    __typeof__(page->field) value;                       \
    __atomic_load(&page->field, &value, __ATOMIC_ACQUIRE); \
    value;                                               \
  })

static struct page *page;
static bool attached;

void *find_real(const char *name) {
  // Before glibc 2.36, dlsym finds the condition variables of 2002, which have another layout.
  void *found = NULL;
#ifdef __x86_64__
  if (strncmp(name, "pthread_cond_", 13) == 0 && strcmp(name, "pthread_cond_clockwait") != 0) {
    found = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
  }
#endif
  return found ? found : dlsym(RTLD_NEXT, name);
}

// Other libraries' constructors may read a clock before ours has run, so any call may attach.
// Two threads that both do get the same page.
static void attach(void) {
  int saved = errno;
  const char *id = getenv("PADDOCK_CLOCK");
  struct page *found = id ? shmat(atoi(id), NULL, SHM_RDONLY) : (void *)-1;
  if (found != (void *)-1 && found->magic == MAGIC) {
    __atomic_store_n(&page, found, __ATOMIC_RELAXED);
  }
  __atomic_store_n(&attached, true, __ATOMIC_RELEASE);
  errno = saved;
}

__attribute__((constructor)) static void start(void) {
  if (follows(CLOCK_MONOTONIC) && getenv("PADDOCK_CLOCK_PROBE")) {
    _exit(PROBE_STATUS);
  }
}

// Returns how far a clock is ahead of the monotonic one, or NULL if it does not follow.
static const int64_t *offset_of(clockid_t clock) {
  static const int64_t none;
  switch (clock) {
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
      return &none;
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
      return &page->realtime;
    case CLOCK_MONOTONIC_RAW:
      return &page->raw;
    case CLOCK_BOOTTIME:
      return &page->boottime;
    case CLOCK_TAI:
      return &page->tai;
    default:
      return NULL;
  }
}

bool follows(clockid_t clock) {
  if (!__atomic_load_n(&attached, __ATOMIC_ACQUIRE)) {
    attach();
  }
  return page && offset_of(clock);
}

static int64_t real_now(clockid_t clock) {
  struct timespec now;
  REAL(clock_gettime)(clock, &now);
  return from_timespec(&now);
}

struct reading {
  int64_t now;
  double rate;  // zero while the clock stands
  double wait_rate;
};

// The real time is read inside the sequence lock. One read before a change of pace and
// converted after it could turn the clock back.
static struct reading read_clock(void) {
  for (;; sched_yield()) {
    uint64_t sequence = LOAD(sequence);
    int64_t real = LOAD(real), base = LOAD(base), limit = LOAD(limit);
    struct reading r = {.rate = LOAD(rate), .wait_rate = LOAD(wait_rate)};
    int64_t elapsed = real_now(CLOCK_MONOTONIC) - real;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (sequence % 2 != 0 || sequence != LOAD(sequence)) {
      continue;
    }
    r.now = base + (int64_t)((double)elapsed * r.rate);
    if (r.now >= limit) {
      r.now = limit;
      r.rate = 0;
    }
    return r;
  }
}

int64_t stack_now(void) { return read_clock().now; }

int64_t deadline_at(clockid_t clock, const struct timespec *time) {
  return from_timespec(time) - *offset_of(clock);
}

int64_t deadline_in(const struct timespec *duration) { return stack_now() + from_timespec(duration); }

int64_t next_slice(int64_t deadline) {
  struct reading r = read_clock();
  int64_t left = deadline - r.now;
  if (left <= 0) {
    return 0;
  }
  if (r.rate == 0) {
    r.rate = r.wait_rate;
    left = left < LEAST_STANDING_WAIT ? LEAST_STANDING_WAIT : left;
  }
  double slice = (double)left / r.rate + 1;
  int64_t longest = r.rate < SLOW_RATE ? LONGEST_SLOW_SLICE : LONGEST_SLICE;
  return slice < (double)longest ? (int64_t)slice : longest;
}

struct timespec real_end(clockid_t clock, int64_t slice) { return to_timespec(real_now(clock) + slice); }

static struct timespec stack_time(clockid_t clock) { return to_timespec(stack_now() + *offset_of(clock)); }

EXPORT int clock_gettime(clockid_t clock, struct timespec *time) {
  if (!follows(clock)) {
    return REAL(clock_gettime)(clock, time);
  }
  *time = stack_time(clock);
  return 0;
}

// glibc's header says that time is never null, yet its own function allows that.
EXPORT int stack_gettimeofday(struct timeval *time, void *zone) __asm__("gettimeofday");
int stack_gettimeofday(struct timeval *time, void *zone) {
  if (!time || !follows(CLOCK_REALTIME)) {
    return REAL(gettimeofday)(time, zone);
  }
  int result = zone ? REAL(gettimeofday)(time, zone) : 0;
  struct timespec now = stack_time(CLOCK_REALTIME);
  *time = (struct timeval){.tv_sec = now.tv_sec, .tv_usec = now.tv_nsec / 1000};
  return result;
}

EXPORT time_t time(time_t *also) {
  time_t now = follows(CLOCK_REALTIME) ? stack_time(CLOCK_REALTIME).tv_sec : REAL(time)(NULL);
  if (also) {
    *also = now;
  }
  return now;
}

EXPORT int timespec_get(struct timespec *time, int base) {
  if (base != TIME_UTC || !follows(CLOCK_REALTIME)) {
    return REAL(timespec_get)(time, base);
  }
  *time = stack_time(CLOCK_REALTIME);
  return base;
}
