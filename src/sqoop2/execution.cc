#include "sqoop2/execution.h"

#include <utility>

#include "base/confinement.h"
#include "base/interrupt.h"
#include "base/spark_settings.h"
#include "jobs/recording.h"
#include "jobs/run_job.h"
#include "jobs/saved_jobs.h"
#include "jobs/spark/spark.h"
#include "sqoop2/answers.h"
#include "sqoop2/load_record.h"
#include "sqoop2/repository.h"
#include "sqoop2/translation.h"
#include "sqoop2/wording.h"

namespace ladle::sqoop2 {
namespace {

// "shop: public.products". A link's name holds no password, as its URL might.
std::string Described(const JobEnd& end) {
  std::string place;
  for (const std::string_view input :
       {jdbc::kFromSchema, jdbc::kToSchema, jdbc::kFromTable, jdbc::kToTable, jdbc::kSql,
        hdfs::kInputDirectory, hdfs::kOutputDirectory}) {
    const std::string part = TextIn(end.forms, input);
    if (!part.empty()) place += (place.empty() ? "" : ".") + part;
  }
  return fmt::format("{}: {}", end.link, place);
}

class Execution {
 public:
  explicit Execution(Workspace& workspace) : workspace_(workspace), repository_(workspace) {}

  Result<JobResult> Run(Result<ClaimedJob> claimed, const std::stop_token& stop) {
    ARROW_ASSIGN_OR_RAISE(claimed_, std::move(claimed));
    for (const Audit* audit : {&claimed_.job.audit, &claimed_.from.audit, &claimed_.to.audit})
      NarrowProcessTo(audit->update_user.value_or(""));
    // Commits resolve their places through the workspace, and so does finishing the last one.
    if (claimed_.to.connector == kHdfsConnector) {
      ARROW_ASSIGN_OR_RAISE(const Properties configuration, ConfigurationOf(claimed_.to));
      workspace_.file_systems.Configure(configuration);
    }
    ARROW_ASSIGN_OR_RAISE(JobSpec spec, SpecOf(claimed_.job, claimed_.from, claimed_.to));
    if (const auto* table = std::get_if<DatabaseOutput>(&spec.to)) {
      load_.emplace(workspace_, claimed_.job.id, table->login);
      ARROW_RETURN_NOT_OK(At("asking whether the last run's rows arrived", load_->Settle(stop)));
    }
    ARROW_RETURN_NOT_OK(repository_.CatchUp(claimed_));
    ARROW_ASSIGN_OR_RAISE(spec, SpecOf(claimed_.job, claimed_.from, claimed_.to));
    ARROW_ASSIGN_OR_RAISE(const SparkSettings spark, ReadSparkSettings(workspace_.settings));
    if (std::ranges::count(spark.except_jobs, claimed_.job.name) > 0)
      spec.running.spark_master = spark::kNoMaster;
    auto* files = std::get_if<sqoop2_files::SourceSpec>(&spec.from);
    const bool reads_new_files = files != nullptr && files->new_since;
    if (reads_new_files) files->new_since->seen = claimed_.seen_files;
    if (load_ && (reads_new_files || spec.Incremental() != nullptr)) return Load(spec, stop);
    return Make(spec, stop);
  }

 private:
  Result<JobResult> Make(const JobSpec& spec, const std::stop_token& stop) {
    const auto save = [this](const std::string& watermark) {
      return std::vector{save_.emplace(StepFor(watermark))};
    };
    return RunJob(spec, workspace_, {.stop = stop, .save_watermark = save});
  }

  Result<JobResult> Load(JobSpec& spec, const std::stop_token& stop) {
    LoadSpec& load = std::get<DatabaseOutput>(spec.to).load;
    bool is_marked = false;
    load.before_commit = [&](Connection& connection) {
      if (save_) ARROW_RETURN_NOT_OK(load_->MarkUnsure(connection, *save_, next_value_));
      is_marked = save_.has_value();
      return Status::OK();
    };
    const Status begun = load_->Begin(load.table, stop);
    Result<JobResult> result = begun.ok() ? Make(spec, stop) : begun;
    const Result<std::optional<bool>> was_committed = load_->Settle({});
    if (result.ok() || !is_marked) return result;
    const std::string& failure = result.status().message();
    if (!was_committed.ok())
      return Error("{}; the rows may have been committed, which the next run finds out", failure);
    if (!was_committed->value_or(false)) return result;
    return Error("the rows were committed, and the next run goes on after them, despite this: {}",
                 failure);
  }

  Step StepFor(const std::string& watermark) {
    if (claimed_.from.connector == kJdbcConnector) {
      next_value_ = watermark;
      return SaveSqoop2WatermarkStep(claimed_.job.id, jdbc::kLastValue, watermark, "");
    }
    const auto files = sqoop2_files::Watermark::Parse(watermark);
    next_value_ = std::to_string(*files.newest_millis);
    return SaveSqoop2WatermarkStep(claimed_.job.id, hdfs::kLastDate, *files.newest_millis,
                                   *files.seen);
  }

  Workspace& workspace_;
  Repository repository_;
  ClaimedJob claimed_;
  std::optional<LoadRecord> load_;
  std::optional<Step> save_;
  std::string next_value_;
};

Status Explained(const Status& failure) {
  if (CodeOf(failure) == ErrorCode::kOther) return Reworded(failure);
  return Error("{}", ExceptionOf(failure).ToString());
}

void Report(const JobResult& result, const std::function<void(std::string_view)>& report) {
  for (const std::string& line : result.summary) report(Reworded(line));
  if (result.transferred.was_skipped()) return report("Nothing is new since the last run.");
  report(fmt::format("Transferred {} rows.", result.transferred.rows));
  if (result.directory) report(fmt::format("The files are in {}", result.directory->url));
}

}  // namespace

Status Execute(Workspace& workspace, std::string_view name,
               const std::function<void(std::string_view)>& report) {
  ARROW_ASSIGN_OR_RAISE(const Job job, Repository(workspace).FindJob(name));
  const RunLabel label = {.job = job.name,
                          .tool = "sqoop2",
                          .source = Described(job.from),
                          .target = Described(job.to),
                          .job_key = JobKey{JobKey::Kind::kSqoop2, job.id}};
  Result<ClaimedJob> claimed = Repository(workspace).Claim(name);
  // Recorded, it would pass for the job's latest run, and hide how the real one ends.
  if (CodeOf(claimed.status()) == ErrorCode::kAlreadyRunning) return Explained(claimed.status());
  const InterruptScope interrupt;
  const auto work = [&]() -> Status {
    // The job is free again before the run is recorded as over.
    const Result<JobResult> result =
        Execution(workspace).Run(std::move(claimed), interrupt.token());
    if (!result.ok()) return Explained(result.status());
    Report(*result, report);
    return Status::OK();
  };
  return RunRecorded(workspace, label, work);
}

}  // namespace ladle::sqoop2
