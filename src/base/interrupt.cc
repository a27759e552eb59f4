#include "base/interrupt.h"

#include <array>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>

#include <semaphore.h>

namespace ladle {
namespace {

constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};
std::array<struct sigaction, kSignals.size()> previous_actions;

// Stop callbacks are not safe inside a signal handler, so the handler only wakes a thread.
sem_t wake_up;
std::atomic<bool> is_interrupted = false;

void OnSignal(int /*signal*/) { sem_post(&wake_up); }

}  // namespace

InterruptScope::InterruptScope() {
  sem_init(&wake_up, 0, 0);
  watcher_ = std::jthread([this](const std::stop_token& scope_ended) {
    while (sem_wait(&wake_up) != 0) {
    }
    if (scope_ended.stop_requested()) return;
    is_interrupted = true;
    source_.request_stop();
  });
  struct sigaction action = {};
  action.sa_handler = OnSignal;
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &previous_actions[i]);
    // nohup, and shells for their background jobs, ignore a signal on purpose.
    if (previous_actions[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &action, nullptr);
  }
}

InterruptScope::~InterruptScope() {
  for (size_t i = 0; i < kSignals.size(); ++i)
    sigaction(kSignals[i], &previous_actions[i], nullptr);
  watcher_.request_stop();
  sem_post(&wake_up);
  watcher_.join();
  sem_destroy(&wake_up);
  is_interrupted = false;
}

bool IsInterrupted() { return is_interrupted; }

Status Pause(std::chrono::duration<double> time, const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  if (time.count() > 0)
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return CheckStop(stop);
}

}  // namespace ladle
