#include "hive/embedded/server_sink.h"

#include <numeric>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "engine/drift.h"
#include "engine/parcel.h"
#include "files/orc/writer.h"
#include "fs/carried.h"
#include "fs/discarding.h"
#include "fs/steps.h"
#include "hive/catalog/creation_text.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/delegate.h"
#include "hive/embedded/evolution.h"
#include "hive/syntax/quoting.h"

namespace ladle::hive::embedded {
namespace {

constexpr Codec kStagingCodec = Codec::kSnappy;

class StagingWriter final : public Writer {
 public:
  // `trial` takes the first `columns` of each row, only to refuse what it cannot hold. May be null.
  StagingWriter(RowFitter fitter, std::unique_ptr<Writer> file, std::unique_ptr<Writer> trial,
                size_t columns)
      : fitter_(std::move(fitter)),
        file_(std::move(file)),
        trial_(std::move(trial)),
        own_(columns) {
    std::iota(own_.begin(), own_.end(), 0);
  }

  Status Write(const arrow::RecordBatch& batch) override {
    ARROW_ASSIGN_OR_RAISE(const Batch fitted, fitter_.Apply(batch));
    if (trial_ != nullptr) {
      ARROW_ASSIGN_OR_RAISE(const Batch own, fitted->SelectColumns(own_));
      ARROW_RETURN_NOT_OK(trial_->Write(*own));
    }
    return file_->Write(*fitted);
  }
  Result<Receipt> Finish() override { return file_->Finish(); }

 private:
  RowFitter fitter_;
  std::unique_ptr<Writer> file_;
  std::unique_ptr<Writer> trial_;
  std::vector<int> own_;
};

Result<std::unique_ptr<Writer>> OpenStaged(RowFitter fitter, Table plain, const Location& rows,
                                           const Schema& staged, const Rules& rules, int split,
                                           int attempt) {
  const Location directory = attempt == kTrial ? Nowhere(rows) : rows;
  const Location file = directory.Child(fmt::format("_{}.{}", split, attempt));
  ARROW_ASSIGN_OR_RAISE(
      auto writer, OpenFileWriter(file, Orc{.hive_table = true}, kStagingCodec, staged, rules));
  // Hive would break a row at a delimiter in a value, and say nothing.
  std::unique_ptr<Writer> trial;
  plain.properties.erase("transactional");
  if (const auto format = FormatOf(plain, plain.storage);
      format.ok() && std::holds_alternative<HiveText>(*format)) {
    ARROW_ASSIGN_OR_RAISE(trial, OpenFileWriter(Nowhere(file), *format, Codec::kNone,
                                                SchemaOf(plain.columns), rules));
  }
  return std::make_unique<StagingWriter>(std::move(fitter), std::move(writer), std::move(trial),
                                         plain.columns.size());
}

struct StagingWriting {
  SharedFitter fitter;
  Location directory;
  Schema staged;

  Result<std::unique_ptr<Writer>> operator()(Site& /*site*/, const Stage& /*stage*/, int split,
                                             int attempt, const std::stop_token& /*stop*/) const {
    ARROW_ASSIGN_OR_RAISE(RowFitter made, fitter.Make());
    return OpenStaged(std::move(made), fitter.target.table, directory, staged, fitter.rules, split,
                      attempt);
  }
};

class ServerSink final : public Sink {
 public:
  ServerSink(std::shared_ptr<CatalogSession> session, ServerLoad load, std::optional<Table> found)
      : session_(std::move(session)),
        context_(session_->context()),
        load_(std::move(load)),
        found_(std::move(found)),
        name_(QuotedName(context_.DatabaseOf(load_.name)) + "." + QuotedName(load_.name.table)) {
    target_.is_new = !found_ || load_.if_exists == TableLoad::IfExists::kReplace;
  }

  Result<std::optional<Schema>> DeclaredSchema(std::stop_token /*stop*/) override {
    if (target_.is_new) return std::nullopt;
    return SchemaOf(found_->columns);
  }

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token /*stop*/) override {
    ARROW_RETURN_NOT_OK(target_.is_new ? Define(schema) : Adopt());
    Stage stage = {run.id(), "", schema};
    if (!load_.only_defines) {
      ARROW_ASSIGN_OR_RAISE(target_.keys,
                            SpellKeys(target_.table, load_.partition, context_.rules));
      if (!target_.is_new) {
        ARROW_ASSIGN_OR_RAISE(const Evolution evolution,
                              SettleColumns(context_, schema, load_, target_));
        ARROW_ASSIGN_OR_RAISE(statements_, evolution.Statements(target_.table));
        gained_ = NamesOf(evolution.added);
        if (!gained_.empty()) addition_ = statements_.back();
      }
      ARROW_ASSIGN_OR_RAISE(const RowFitter fitter, MakeFitter(schema));
      ARROW_ASSIGN_OR_RAISE(const Location staging, MakeStagingDirectory(load_.beside, run));
      // Hive would pass over a directory whose own name is hidden.
      directory_ = staging.Child("rows");
      ARROW_RETURN_NOT_OK(directory_.MakeDirectory());
      staged_ = fitter.schema();
      for (size_t i = 0; i < staged_.size(); ++i) staged_[i].name = fmt::format("c{}", i);
      PlanInsert("ladle_rows_" + run.id());
      stage.intention.columns = fitter.wanted();
      stage.staging = Stage::Staging::kApart;
      stage.most_writers = MostOrcWriters(staged_.size(), kStagingCodec);
    }
    stage.intention.target =
        fmt::format("Hive table {}, through HiveServer2", target_.table.FullName());
    stage.intention.statements = statements_;
    return stage;
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token /*stop*/) override {
    if (load_.only_defines) return MakeIdleWriter();
    ARROW_ASSIGN_OR_RAISE(RowFitter fitter, MakeFitter(stage.schema));
    return OpenStaged(std::move(fitter), target_.table, directory_, staged_,
                      context_.RulesFor(target_.table), split, attempt);
  }

  Result<Parcel> Share(const Stage& stage) override {
    ARROW_ASSIGN_OR_RAISE(const RowFitter fitter, MakeFitter(stage.schema));
    return Wrap<Writing>(StagingWriting{fitter.Share(), directory_, staged_});
  }

  Result<std::vector<Step>> Publish(const Stage& /*stage*/, std::span<const Receipt> receipts,
                                    std::stop_token stop) override {
    int64_t rows = 0;
    for (const Receipt& receipt : load_.only_defines ? receipts.first(0) : receipts) {
      rows += receipt.rows;
      // Hive reads only the attempts that succeeded.
      ARROW_RETURN_NOT_OK(
          directory_.Child(receipt.staged).MoveTo(directory_.Child(receipt.staged.substr(1))));
    }
    Delegate delegate(context_);
    for (const std::string& statement : statements_) {
      ARROW_RETURN_NOT_OK(delegate.Run(statement, stop));
      if (statement == addition_)
        NoteGainedAhead(gained_, target_.table.FullName(), *context_.rules.summary);
    }
    context_.rules.summary->Note(fmt::format(
        "HiveServer2 {} {} row(s) to {}", target_.is_new ? "created the table, and wrote" : "wrote",
        rows, target_.table.FullName()));
    return std::vector<Step>();
  }

 private:
  Status Define(const Schema& rows) {
    ARROW_ASSIGN_OR_RAISE(CreateTable statement, load_.define(rows));
    statement.name = {.database = context_.DatabaseOf(load_.name), .table = load_.name.table};
    if (statement.location)
      ARROW_RETURN_NOT_OK(context_.LocationUrl(*statement.location).Value(&statement.location));
    target_.table = {.database = statement.name.database,
                     .name = statement.name.table,
                     .columns = FieldsOf(statement.columns),
                     .partition_keys = FieldsOf(statement.partition_keys)};
    if (found_) statements_.push_back("DROP TABLE " + name_);
    return CreationText(statement, load_.stanza).Value(&statements_.emplace_back());
  }

  Status Adopt() {
    target_.table = *found_;
    for (const Field& field : FieldsToFill(*found_, KeyValues(found_->partition_keys.size())))
      ARROW_RETURN_NOT_OK(CheckTransferable(*found_, field));
    return Status::OK();
  }

  Result<RowFitter> MakeFitter(const Schema& rows) const {
    return RowFitter::Make(rows, target_, load_.fitting, context_.RulesFor(target_.table));
  }

  // The staged table comes first, so that no other statement runs if the server cannot reach it.
  void PlanInsert(const std::string& source) {
    std::vector<std::string> columns;
    columns.reserve(staged_.size());
    for (const Column& column : staged_)
      columns.push_back(column.name + " " + ToString(column.type));
    const std::string full = QuotedName(target_.table.database) + "." + source;
    statements_.insert(
        statements_.begin(),
        fmt::format("CREATE TEMPORARY EXTERNAL TABLE {} ({}) STORED AS ORC LOCATION {}", full,
                    fmt::join(columns, ", "), QuotedText(directory_.url)));
    std::vector<std::string> keys;
    keys.reserve(target_.keys.size());
    for (size_t i = 0; i < target_.keys.size(); ++i) {
      keys.push_back(QuotedName(target_.table.partition_keys[i].name) +
                     (target_.keys[i] ? "=" + QuotedText(*target_.keys[i]) : ""));
    }
    if (LacksValues(target_.keys))
      statements_.emplace_back("SET hive.exec.dynamic.partition.mode=nonstrict");
    statements_.push_back(fmt::format(
        "INSERT {} TABLE {}{} SELECT * FROM {}", load_.overwrite ? "OVERWRITE" : "INTO", name_,
        keys.empty() ? "" : fmt::format(" PARTITION ({})", fmt::join(keys, ", ")), full));
  }

  std::shared_ptr<CatalogSession> session_;
  const CatalogContext& context_;
  ServerLoad load_;
  std::optional<Table> found_;
  std::string name_;
  TableTarget target_;
  Location directory_;
  Schema staged_;
  std::vector<std::string> statements_;
  std::vector<std::string> gained_;
  std::string addition_;  // The statement that adds those.
};

}  // namespace

Result<std::unique_ptr<Sink>> MakeServerSink(std::shared_ptr<CatalogSession> session,
                                             ServerLoad load) {
  ARROW_ASSIGN_OR_RAISE(auto found, FindTarget(session->context(), load));
  return std::make_unique<ServerSink>(std::move(session), std::move(load), std::move(found));
}

}  // namespace ladle::hive::embedded
