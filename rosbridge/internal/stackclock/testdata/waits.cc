// Waits in every way that the library covers, each on a thread of its own, for the milliseconds in
// argv[1]. A line on standard input ends the waits that something can end. For each wait it prints
// a name, "timeout" or "woken", and the milliseconds that passed on its clock.
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <future>
#include <shared_mutex>
#include <thread>
#include <vector>

using namespace std::chrono;

static milliseconds span;
static int ms, wake_pipe[2], word;
static timespec relative;
static std::mutex mutex;
static std::condition_variable condition;
static std::timed_mutex held;
static std::shared_timed_mutex held_shared;
static pthread_cond_t plain = PTHREAD_COND_INITIALIZER, monotonic;
static sem_t semaphore;
static std::promise<void> promise;
static std::shared_future<void> future = promise.get_future().share();

static timespec after(clockid_t clock) {
  timespec t;
  clock_gettime(clock, &t);
  long nanoseconds = t.tv_nsec + relative.tv_nsec;
  return {t.tv_sec + relative.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static bool wait_on(pthread_cond_t *variable, clockid_t clock) {
  std::lock_guard lock(mutex);
  timespec end = after(clock);
  return pthread_cond_timedwait(variable, mutex.native_handle(), &end) == 0;
}

template <class Clock>
static bool wait_until() {
  std::unique_lock lock(mutex);
  return condition.wait_until(lock, Clock::now() + span) == std::cv_status::no_timeout;
}

template <class Clock, class Mutex>
static bool lock_until(Mutex &wanted) {
  return std::unique_lock(wanted, Clock::now() + span).owns_lock();
}

static bool wait_for_timer(clockid_t clock, int flags, itimerspec setting, uint64_t ticks) {
  int timer = timerfd_create(clock, 0);
  timerfd_settime(timer, flags, &setting, nullptr);
  for (uint64_t total = 0, count; total < ticks; total += count) {
    if (read(timer, &count, sizeof count) != sizeof count) abort();
  }
  return false;
}

static bool use_select(bool with_mask) {
  fd_set set;
  FD_ZERO(&set);
  FD_SET(wake_pipe[0], &set);
  timeval timeout = {relative.tv_sec, relative.tv_nsec / 1000};
  int count = wake_pipe[0] + 1;
  int ready = with_mask ? pselect(count, &set, nullptr, nullptr, &relative, nullptr) : select(count, &set, nullptr, nullptr, &timeout);
  return ready == 1 && FD_ISSET(wake_pipe[0], &set);
}

static const std::vector<std::pair<const char *, std::function<bool()>>> waits = {
    {"sleep:nanosleep", [] { return nanosleep(&relative, nullptr) != 0; }},
    {"sleep:usleep", [] { return usleep(ms * 1000U) != 0; }},
    {"sleep:absolute", [] { timespec end = after(CLOCK_REALTIME); return clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &end, nullptr) != 0; }},
    {"sleep:boottime", [] { timespec end = after(CLOCK_BOOTTIME); return clock_nanosleep(CLOCK_BOOTTIME, TIMER_ABSTIME, &end, nullptr) != 0; }},
    {"sleep:thread", [] { std::this_thread::sleep_for(span); return false; }},
    {"sleep:sigtimedwait", [] { sigset_t none; sigemptyset(&none); return sigtimedwait(&none, nullptr, &relative) >= 0; }},
    {"sleep:timerfd", [] { return wait_for_timer(CLOCK_MONOTONIC, 0, {{}, relative}, 1); }},
    {"sleep:timerfd-absolute", [] { return wait_for_timer(CLOCK_REALTIME, TFD_TIMER_ABSTIME, {{}, after(CLOCK_REALTIME)}, 1); }},
    {"sleep:timerfd-periodic", [] { timespec tenth = {ms / 10000, ms % 10000 * 100000L}; return wait_for_timer(CLOCK_MONOTONIC, 0, {tenth, tenth}, 10); }},
    {"condition-steady", wait_until<steady_clock>},
    {"condition-system", wait_until<system_clock>},
    {"condition-plain", [] { return wait_on(&plain, CLOCK_REALTIME); }},
    {"condition-monotonic", [] { return wait_on(&monotonic, CLOCK_MONOTONIC); }},
    {"mutex-steady", [] { return lock_until<steady_clock>(held); }},
    {"mutex-system", [] { return lock_until<system_clock>(held); }},
    {"rwlock-steady", [] { return lock_until<steady_clock>(held_shared); }},
    {"rwlock-system", [] { return std::shared_lock(held_shared, system_clock::now() + span).owns_lock(); }},
    {"sem_timedwait", [] { timespec end = after(CLOCK_REALTIME); return sem_timedwait(&semaphore, &end) == 0; }},
    {"sem_clockwait", [] { timespec end = after(CLOCK_MONOTONIC); return sem_clockwait(&semaphore, CLOCK_MONOTONIC, &end) == 0; }},
    {"future-steady", [] { return std::shared_future(future).wait_for(span) == std::future_status::ready; }},
    {"future-system", [] { return std::shared_future(future).wait_until(system_clock::now() + span) == std::future_status::ready; }},
    {"futex", [] { return syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &relative) == 0 || errno != ETIMEDOUT; }},
    {"join", [] { std::thread other([] { std::shared_future(future).wait(); }); pthread_t id = other.native_handle(); timespec end = after(CLOCK_REALTIME);
                  new std::thread(std::move(other)); return pthread_timedjoin_np(id, nullptr, &end) == 0; }},
    {"poll", [] { pollfd file = {wake_pipe[0], POLLIN, 0}; return poll(&file, 1, ms) == 1; }},
    {"ppoll", [] { pollfd file = {wake_pipe[0], POLLIN, 0}; return ppoll(&file, 1, &relative, nullptr) == 1; }},
    {"select", [] { return use_select(false); }},
    {"pselect", [] { return use_select(true); }},
    {"epoll", [] { int epoll = epoll_create1(0); epoll_event event = {EPOLLIN, {}}; epoll_ctl(epoll, EPOLL_CTL_ADD, wake_pipe[0], &event);
                   return epoll_wait(epoll, &event, 1, ms) == 1; }},
};

static void wake_all() {
  std::lock_guard lock(mutex);
  condition.notify_all();
  pthread_cond_signal(&plain);
  pthread_cond_broadcast(&monotonic);
  held.unlock();
  held_shared.unlock();
  sem_post(&semaphore);
  sem_post(&semaphore);
  promise.set_value();
  __atomic_store_n(&word, 1, __ATOMIC_SEQ_CST);
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
  if (write(wake_pipe[1], "", 1) != 1) abort();
}

int main(int, char **argv) {
  setlinebuf(stdout);
  span = milliseconds(ms = atoi(argv[1]));
  relative = {ms / 1000, ms % 1000 * 1000000L};
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&monotonic, &attributes);
  if (sem_init(&semaphore, 0, 0) != 0 || pipe(wake_pipe) != 0) abort();
  held.lock();
  held_shared.lock();

  std::atomic<size_t> started = 0;
  for (auto &wait : waits) {
    std::thread([&] {
      auto start = steady_clock::now();
      if (++started == waits.size()) printf("started %zu\n", waits.size());
      bool woken = wait.second();
      printf("%s %s %ld\n", wait.first, woken ? "woken" : "timeout", (long)duration_cast<milliseconds>(steady_clock::now() - start).count());
    }).detach();
  }
  if (getchar() != EOF) wake_all();
  pause();
}
