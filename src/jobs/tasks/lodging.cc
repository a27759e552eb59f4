// Which ends lodge in a task, and how it makes them.
#include "hbase/sink.h"
#include "hbase/source.h"
#include "jobs/databases.h"
#include "jobs/tasks/desk.h"
#include "jobs/tasks/last_words.h"
#include "jobs/tasks/stand_ins.h"
#include "jobs/tasks/tasks.h"
#include "net/carried.h"
#include "sql/shared.h"

namespace ladle {

// These two lead into the process that has them, so the recipes set them anew.
static void Carry(Archive& /*archive*/, Origin*& /*origin*/) {}
template <typename Signature>
static void Carry(Archive& /*archive*/, std::function<Signature>& /*before_commit*/) {}

namespace {

Result<Database*> Reach(const Parcel& opening, Site& site) {
  ARROW_ASSIGN_OR_RAISE(site.desk->databases.emplace_back(), Unwrap<Opening>(opening, site));
  return site.desk->databases.back().get();
}

struct LodgedRead {
  Parcel database;
  ReadSpec spec;
  bool tells_origin = false;
  Rules rules;

  Result<std::unique_ptr<Source>> operator()(Site& site) {
    ARROW_ASSIGN_OR_RAISE(Database * reached, Reach(database, site));
    if (tells_origin) spec.origin = &site.desk->origin;
    return reached->MakeSource(spec, rules);
  }
};

struct LodgedLoad {
  Parcel database;
  LoadSpec spec;
  bool has_hook = false;
  Rules rules;

  Result<std::unique_ptr<Sink>> operator()(Site& site) {
    ARROW_ASSIGN_OR_RAISE(Database * reached, Reach(database, site));
    spec.before_commit = [desk = site.desk, is_named = has_hook](Connection& connection) -> Status {
      MayCommit asked;
      if (is_named && connection.recalls_commits())
        ARROW_RETURN_NOT_OK(connection.NameTransaction().Value(&asked.transaction));
      ARROW_ASSIGN_OR_RAISE(const Question answer, desk->ask(asked));
      for (const std::string& sql : std::get<MayCommit>(answer).statements)
        ARROW_RETURN_NOT_OK(connection.Execute(sql));
      return Status::OK();
    };
    return reached->MakeSink(spec, rules);
  }
};

struct LodgedTarget {
  Parcel database;
  TargetSpec spec;
  Rules rules;

  Result<std::unique_ptr<Sink>> operator()(Site& site) {
    ARROW_ASSIGN_OR_RAISE(Database * reached, Reach(database, site));
    spec.before_commit = [desk = site.desk] { return desk->ask(MayCommit()).status(); };
    return reached->MakeSink(spec, site.desk->origin, rules);
  }
};

struct LodgedScan {
  hbase::Address address;
  hbase::ScanSpec scan;
  Rules rules;

  Result<std::unique_ptr<Source>> operator()(Site& site) const {
    return hbase::MakeSource(address, scan, site.scratch, rules);
  }
};

struct LodgedPut {
  hbase::Address address;
  hbase::PutSpec put;
  Rules rules;

  Result<std::unique_ptr<Sink>> operator()(Site& site) const {
    Desk& desk = *site.desk;
    return hbase::MakeSink(address, put, desk.origin.primary_key, desk.site.scratch, rules);
  }
};

// Whether tasks can read it side by side, under the coordinator's snapshot.
bool IsShared(const DatabaseInput& input) {
  return SharingOf(input.login) == Sharing::kSnapshots &&
         std::holds_alternative<TableInput>(input.read.input);
}

}  // namespace

class LodgingDatabase final : public Database {
 public:
  LodgingDatabase(Tasks& tasks, std::unique_ptr<Database> own, Sharing sharing)
      : tasks_(tasks), attempt_(tasks.attempt_), own_(std::move(own)), sharing_(sharing) {}

  // The target is opened first. If that lodges, the rows may as well be read beside it.
  std::unique_ptr<Source> MakeSource(ReadSpec spec, Rules rules) override {
    if (!tasks_.lodger_ && IsShared(std::get<DatabaseInput>(attempt_.spec.from)))
      return own_->MakeSource(std::move(spec), std::move(rules));
    return StandInSource(
        tasks_.TheLodger(),
        Making<MakingSource>(LodgedRead{{}, spec, spec.origin != nullptr, std::move(rules)}));
  }

  std::unique_ptr<Sink> MakeSink(LoadSpec spec, Rules rules) override {
    const auto before_commit = [this, hook = spec.before_commit](MayCommit& asked) -> Status {
      if (!hook) return Status::OK();
      ARROW_ASSIGN_OR_RAISE(const auto connection, ConnectToLoad(attempt_.stop));
      LastWords words(connection->dialect(), asked);
      return hook(words);
    };
    return StandInSink(
        tasks_.TheLodger(),
        Making<MakingSink>(LodgedLoad{{}, spec, spec.before_commit != nullptr, rules}),
        {.before_commit = before_commit, .asks_first = true});
  }

  std::unique_ptr<Sink> MakeSink(TargetSpec spec, Origin& origin, Rules rules) override {
    const auto* input = std::get_if<DatabaseInput>(&attempt_.spec.from);
    if (sharing_ >= Sharing::kLoads && spec.writers > 1 && spec.mode != WriteMode::kUpsert &&
        (input == nullptr || IsShared(*input))) {
      std::unique_ptr<Sink> sink = own_->MakeSink(spec, origin, rules);
      const Result<std::optional<Schema>> present = sink->DeclaredSchema(attempt_.stop);
      if (present.ok() && !*present) return sink;
    }
    const auto before_commit = [hook = spec.before_commit](MayCommit& /*asked*/) {
      return hook ? hook() : Status::OK();
    };
    return StandInSink(tasks_.TheLodger(), Making<MakingSink>(LodgedTarget{{}, spec, rules}),
                       {.origin = &origin, .before_commit = before_commit});
  }

  Result<PinnedTables> PinAll(const AllTablesSpec& spec, const Rules& rules,
                              std::stop_token stop) override {
    return own_->PinAll(spec, rules, stop);
  }
  Result<std::unique_ptr<Connection>> ConnectToLoad(std::stop_token stop) override {
    return own_->ConnectToLoad(stop);
  }
  Status Evaluate(const std::string& sql, ResultVisitor& visitor, std::stop_token stop) override {
    return own_->Evaluate(sql, visitor, stop);
  }
  Result<std::vector<std::string>> ListTables(const std::string& schema) override {
    return own_->ListTables(schema);
  }
  Result<std::vector<std::string>> ListDatabases() override { return own_->ListDatabases(); }
  Result<std::vector<std::string>> ListSchemas() override { return own_->ListSchemas(); }

 private:
  // It logs in once, so that a wrong password is told before any task starts.
  template <typename Signature, typename Recipe>
  Result<Parcel> Making(Recipe recipe) {
    ARROW_ASSIGN_OR_RAISE(recipe.database, own_->Share(attempt_.stop));
    return Wrap<Signature>(recipe);
  }

  Tasks& tasks_;
  const Attempt& attempt_;
  std::unique_ptr<Database> own_;
  Sharing sharing_;
};

std::unique_ptr<Database> Tasks::Lodging(std::unique_ptr<Database> database, const Login& login) {
  return std::make_unique<LodgingDatabase>(*this, std::move(database), SharingOf(login));
}

std::unique_ptr<Source> Tasks::LodgeScan(hbase::Address address, hbase::ScanSpec scan) {
  return StandInSource(TheLodger(), Wrap<MakingSource>(LodgedScan{
                                        std::move(address), std::move(scan), attempt_.rules}));
}

std::unique_ptr<Sink> Tasks::LodgePut(hbase::Address address, hbase::PutSpec put) {
  return StandInSink(
      TheLodger(), Wrap<MakingSink>(LodgedPut{std::move(address), std::move(put), attempt_.rules}),
      {.origin = &attempt_.origin});
}

}  // namespace ladle
