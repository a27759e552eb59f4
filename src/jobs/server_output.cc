#include "jobs/server_output.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "engine/drift.h"
#include "engine/parcel.h"
#include "fs/carried.h"
#include "fs/staging.h"
#include "hive/catalog/partition_name.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/evolution.h"
#include "hive/remote/server_table.h"

namespace ladle {
namespace {

using hive::embedded::CatalogContext;
using hive::embedded::CatalogSession;
using hive::embedded::RowFitter;
using hive::embedded::TableFile;
using hive::embedded::TableLoad;

Result<std::unique_ptr<Writer>> OpenPart(RowFitter fitter, const TableFile& format,
                                         const Location& directory, const std::string& base_name,
                                         int split, int attempt) {
  ARROW_ASSIGN_OR_RAISE(auto file,
                        attempt == kTrial
                            ? format.OpenTrial()
                            : format.Open(directory, fmt::format("{}-m-{:05}", base_name, split)));
  return MakeFittingWriter(std::move(fitter), std::move(file));
}

// Tasks write beside the directory that is loaded, with their attempt and a + before the name.
struct AsideWriting {
  hive::embedded::SharedFitter fitter;
  TableFile format;
  Location staging;
  std::string base_name;

  Result<std::unique_ptr<Writer>> operator()(Site& /*site*/, const Stage& /*stage*/, int split,
                                             int attempt, const std::stop_token& /*stop*/) const {
    ARROW_ASSIGN_OR_RAISE(RowFitter made, fitter.Make());
    return OpenPart(std::move(made), format, staging, fmt::format("{}+{}", attempt, base_name),
                    split, attempt);
  }
};

// Writes files in the table's own format to a staging directory, for LOAD DATA to move in.
class LoadingSink final : public Sink {
 public:
  LoadingSink(std::unique_ptr<hive::ServerSession> server, HiveOutput output,
              std::shared_ptr<CatalogSession> session, TableLoad load)
      : server_(std::move(server)),
        output_(std::move(output)),
        session_(std::move(session)),
        context_(session_->context()),
        load_(std::move(load)),
        table_(*server_, load_.name),
        name_(load_.name.database + "." + load_.name.table) {}

  Status FindTable() {
    // Even a table whose files Ladle cannot write may stay as it is.
    ARROW_ASSIGN_OR_RAISE(exists_, table_.Exists(context_.stop));
    if (exists_ && load_.if_exists == TableLoad::IfExists::kRefuse)
      return Error("Table {} already exists; drop it, or leave out the flag that creates it",
                   name_);
    if (!exists_ || load_.only_defines) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const hive::CreateTable found, table_.Describe(context_.stop));
    return Adopt(found);
  }

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token /*stop*/) override {
    Stage stage = {.run_id = run.id(), .schema = schema};
    if (!exists_) {
      ARROW_ASSIGN_OR_RAISE(const hive::CreateTable definition, load_.define(schema));
      ARROW_RETURN_NOT_OK(Adopt(definition));
      ARROW_ASSIGN_OR_RAISE(create_, table_.CreateStatement(definition));
      stage.intention.statements.push_back(create_);
    }
    stage.intention.target = fmt::format("Hive table {}, through {}", name_, server_->Describe());
    if (load_.only_defines) return stage;
    ARROW_ASSIGN_OR_RAISE(
        target_.keys, hive::embedded::SpellKeys(target_.table, load_.partition, context_.rules));
    if (exists_) {
      ARROW_ASSIGN_OR_RAISE(const auto evolution, SettleColumns(context_, schema, load_, target_));
      ARROW_ASSIGN_OR_RAISE(alterations_, evolution.Statements(target_.table));
      stage.intention.statements = alterations_;
      gained_ = NamesOf(evolution.added);
    }
    ARROW_ASSIGN_OR_RAISE(const RowFitter fitter, MakeFitter(schema));
    target_.style = load_.style;
    target_.origins = fitter.Origins();
    ARROW_RETURN_NOT_OK(MakeStaging(run));
    std::vector<std::pair<std::string, std::string>> partition;
    partition.reserve(target_.keys.size());
    for (size_t i = 0; i < target_.keys.size(); ++i)
      partition.emplace_back(target_.table.partition_keys[i].name, target_.keys[i].value_or(""));
    ARROW_ASSIGN_OR_RAISE(load_statement_,
                          table_.LoadStatement(files_.url, target_.overwrite, partition));
    ARROW_ASSIGN_OR_RAISE(stage.most_writers, hive::embedded::MostWriters(target_.table));
    stage.location = files_.url;
    stage.staging = Stage::Staging::kApart;
    stage.intention.columns = fitter.wanted();
    stage.intention.statements.push_back(load_statement_);
    return stage;
  }

  // LOAD DATA takes every file, so a later attempt writes over an earlier one's.
  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token /*stop*/) override {
    if (load_.only_defines) return hive::embedded::MakeIdleWriter();
    ARROW_ASSIGN_OR_RAISE(RowFitter fitter, MakeFitter(stage.schema));
    ARROW_ASSIGN_OR_RAISE(const auto format,
                          TableFile::For(context_, target_, target_.table.storage));
    return OpenPart(std::move(fitter), format, files_, load_.base_name, split, attempt);
  }

  Result<Parcel> Share(const Stage& stage) override {
    ARROW_ASSIGN_OR_RAISE(const RowFitter fitter, MakeFitter(stage.schema));
    ARROW_ASSIGN_OR_RAISE(auto format, TableFile::For(context_, target_, target_.table.storage));
    is_shared_ = true;
    return Wrap<Writing>(
        AsideWriting{fitter.Share(), std::move(format), files_.Parent(), load_.base_name});
  }

  Result<std::vector<Step>> Publish(const Stage& /*stage*/, std::span<const Receipt> receipts,
                                    std::stop_token stop) override {
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    ARROW_RETURN_NOT_OK(InParallel(is_shared_ ? receipts.size() : 0, [&](size_t i) {
      const std::string& name = receipts[i].staged;
      return files_.Parent().Child(name).MoveTo(files_.Child(name.substr(name.find('+') + 1)));
    }));
    Summary& summary = *context_.rules.summary;
    if (!load_.only_defines) {
      for (const std::string& statement : alterations_)
        ARROW_RETURN_NOT_OK(At("--evolve", server_->Query(statement, {})));
      NoteGainedAhead(gained_, name_, summary);
      ARROW_RETURN_NOT_OK(table_.Load(create_, load_statement_));
    } else if (!exists_) {
      ARROW_RETURN_NOT_OK(server_->Query(create_, {}));
    } else {
      summary.Note(fmt::format("The table {} exists already, and stays as it is", name_));
    }
    if (!exists_) summary.Note("Created the table " + name_);
    int64_t rows = 0;
    for (const Receipt& receipt : receipts) rows += receipt.rows;
    if (!load_.only_defines)
      summary.Note(
          fmt::format("Loaded {} row(s) into {}, through {}", rows, name_, server_->Describe()));
    return std::vector<Step>();
  }

 private:
  // Ladle's own catalog has a database "default", and need not know the table's file system.
  Status Adopt(hive::CreateTable definition) {
    location_ = std::exchange(definition.location, std::nullopt);
    // LOAD DATA itself fits plain files into a transactional table.
    definition.properties.erase("transactional");
    definition.name = {.database = "default", .table = load_.name.table};
    ARROW_ASSIGN_OR_RAISE(target_.table,
                          At("Hive table " + name_, DefineTable(context_, definition)));
    target_.table.database = load_.name.database;
    return Status::OK();
  }

  Result<RowFitter> MakeFitter(const Schema& rows) const {
    return RowFitter::Make(rows, target_, load_.fitting, context_.RulesFor(target_.table));
  }

  // Beside the directory that Sqoop would have imported to.
  Status MakeStaging(Run& run) {
    const std::string& typed = output_.files.path;
    ARROW_ASSIGN_OR_RAISE(const Location directory,
                          context_.file_systems.Resolve(typed.empty() ? load_.name.table : typed));
    if (directory.url.starts_with("ladle:")) {
      return Error(
          "{} cannot read Ladle's embedded file system; set HADOOP_CONF_DIR, or give a "
          "--target-dir "
          "such as hdfs://HOST/PATH",
          server_->Describe());
    }
    ARROW_RETURN_NOT_OK(ChooseOverwrite(directory));
    ARROW_ASSIGN_OR_RAISE(const Location staging, MakeStagingDirectory(directory, run));
    files_ = staging.Child("files");  // Hive passes over a hidden directory.
    return files_.MakeDirectory();
  }

  // Scripts import straight into an external table's directory, and delete that to replace its
  // rows.
  Status ChooseOverwrite(const Location& directory) {
    target_.overwrite = output_.overwrite;
    if (!output_.files.replace) return Status::OK();
    const std::string partition = hive::embedded::PartitionWith(target_.table, target_.keys);
    const auto own = context_.file_systems.Resolve(location_.value_or("") + "/" + partition);
    if (location_ && own.ok() && own->url == directory.url) {
      target_.overwrite = true;
      return Status::OK();
    }
    ARROW_ASSIGN_OR_RAISE(const Entry entry, directory.Stat());
    if (entry.exists()) {
      context_.rules.summary->Note(
          fmt::format("Kept {}, which the import had no need of", directory.url));
    }
    return Status::OK();
  }

  std::unique_ptr<hive::ServerSession> server_;
  HiveOutput output_;
  std::shared_ptr<CatalogSession> session_;
  const CatalogContext& context_;
  TableLoad load_;
  hive::ServerTable table_;
  std::string name_;
  bool exists_ = false;
  std::optional<std::string> location_;
  hive::embedded::TableTarget target_;
  Location files_;
  bool is_shared_ = false;
  std::string create_;
  std::vector<std::string> alterations_;
  std::vector<std::string> gained_;
  std::string load_statement_;
};

}  // namespace

Result<std::unique_ptr<Sink>> OpenOnServer(const hive::ServerUrl& url, const HiveOutput& output,
                                           std::shared_ptr<CatalogSession> session,
                                           TableLoad load) {
  ARROW_ASSIGN_OR_RAISE(auto server, hive::ServerSession::Open(url, session->context().stop));
  auto sink =
      std::make_unique<LoadingSink>(std::move(server), output, std::move(session), std::move(load));
  ARROW_RETURN_NOT_OK(sink->FindTable());
  return sink;
}

}  // namespace ladle
