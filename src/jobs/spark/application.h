// A Spark application: spark-submit, running driver.py.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include <nlohmann/json.hpp>

#include "base/child_process.h"
#include "base/spark_settings.h"
#include "base/status.h"
#include "jobs/spark/shipment.h"

namespace ladle::spark {

// From the settings, SPARK_HOME or PATH.
Result<std::filesystem::path> FindSubmit(const SparkSettings& settings);

// Thread-safe.
class Application {
 public:
  // Called on a thread of its own with each thing that the driver says. A failure of the whole
  // application is {"failure": WORDS}, and the last is always one.
  using Hear = std::function<void(const nlohmann::json&)>;

  // `tasks` is how many are to run at once.
  static Result<std::unique_ptr<Application>> Start(const SparkSettings& settings,
                                                    const Shipment& shipment, int tasks, Hear hear);
  // Ends it, and waits for that.
  ~Application();

  // If the driver has gone, that is heard of.
  void Tell(const nlohmann::json& order);

  // The end of Spark's own output.
  std::string Log();

 private:
  Application(Hear hear, size_t masters) : hear_(std::move(hear)), masters_left_(masters) {}
  void Listen(const Descriptor& output);
  void TakeLine(std::string_view line);

  Hear hear_;
  size_t masters_left_;  // Of a standalone cluster: those that have not refused the driver.
  std::unique_ptr<ChildProcess> process_;
  std::mutex telling_;
  Descriptor input_;
  std::mutex mutex_;
  std::string log_;
  std::stop_source ended_;
  std::jthread listener_;
};

}  // namespace ladle::spark
