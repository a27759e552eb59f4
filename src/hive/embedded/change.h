// All that one statement or job does to files and to the catalog, as one commit.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/run.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/place.h"
#include "hive/embedded/table_lock.h"
#include "store/lock.h"

namespace ladle::hive::embedded {

class Change;

// Takes the files that a table's or a partition's directory is to get. Each keeps its name if that
// is free, and otherwise gets Hive's _copy_N. It must not outlive its Change.
class Delivery {
 public:
  enum class Manner {
    kAdopt,  // It was written in one of the change's staging directories.
    kCopy,
    kMove,  // It is gone from where it is once the change commits.
  };

  // Change::Gather() then fetches it.
  void Add(Manner manner, Location file, std::string name) {
    incoming_.push_back({manner, std::move(file), std::move(name)});
  }

  const Location& directory() const { return directory_; }
  // From here, adopting is a mere rename.
  const Location& staging() const { return staging_; }

 private:
  friend class Change;

  struct Incoming {
    Manner manner;
    Location file;
    std::string name;
  };

  Status Prepare();
  std::string ClaimName(const std::string& name);
  // Whether the file is among those that the delivery replaces.
  bool Overwrites(const Location& file) const;
  Status Fetch(const Incoming& incoming, const Location& staged) const;

  Change* change_ = nullptr;
  Location directory_;
  Location staging_;
  Location staged_;
  bool overwrite_ = false;
  bool replaces_ = false;  // Whether `staged_` takes the place of the directory.
  bool is_renewed_ = false;
  std::set<std::string> names_;
  std::vector<Incoming> incoming_;
};

// Statements that change one partition, table or database take turns, so what a statement has
// learnt of its targets holds until it commits. Destroying a change before Commit() undoes it.
class Change {
 public:
  enum class Extent {
    kWhole,
    kRows,  // Only those of the partitions that it goes on to Claim().
  };

  // Some of a table's partitions, or without `names` all. A table with no keys has one, named "".
  struct Partitions {
    std::string table;  // Its full name.
    std::optional<std::vector<std::string>> names;
  };

  static Result<std::unique_ptr<Change>> ToTables(const CatalogContext& context,
                                                  std::span<const TableName> tables,
                                                  Extent extent = Extent::kWhole);
  static Result<std::unique_ptr<Change>> ToTable(const CatalogContext& context,
                                                 const TableName& table,
                                                 Extent extent = Extent::kWhole) {
    return ToTables(context, {&table, 1}, extent);
  }
  static Result<std::unique_ptr<Change>> ToDatabase(const CatalogContext& context,
                                                    const std::string& database);

  // Waits until no other change has any of them. Call it before looking at them. It passes over the
  // tables that it has whole; others can be claimed only once, so that no two changes wait for each
  // other.
  Status Claim(std::span<const Partitions> wanted);
  Status Claim(const Partitions& wanted) { return Claim({&wanted, 1}); }

  // Makes it part of another's run, which then commits TakeSteps(). Call it before staging.
  void Join(Run& run) { run_ = &run; }

  // The table's directory is to hold just what is delivered from now on.
  Status Renew(const Table& table);

  // Also adds the partition to the catalog, if it is new.
  Result<Delivery> Deliver(const Table& table, const Place& place, bool overwrite);

  // Stages the files of deliveries to different directories, side by side. Each delivery must come
  // here once, even if it has none.
  Status Gather(std::span<Delivery* const> deliveries);

  // Where to write files for the partitions that lie under the table's directory.
  Result<Location> StagingFor(const Table& table);

  // Steps are applied in order, after the deliveries.
  void Add(Step step) { steps_.push_back(std::move(step)); }

  Status CleanUpWith(Step step) { return run_->CleanUpWith(std::move(step)); }

  std::vector<Step> TakeSteps();
  Status Commit();

  explicit Change(const CatalogContext& context)
      : context_(context),
        own_run_(context.journal,
                 context.rehearsal == nullptr ? Run::Mode::kReal : Run::Mode::kRehearsal) {}

 private:
  friend class Delivery;

  // A staging directory, whose tree has the layout of the directory that it serves. So one step
  // delivers any number of partitions.
  struct Staging {
    Location served;
    Location directory;
    bool renews = false;
    bool is_used = false;

    Location tree() const { return directory.Child("tree"); }
  };

  struct Delivered {
    Table table;
    std::vector<std::string> created;
    std::vector<Partition> renewed;
  };

  Status WaitUntil(const std::function<Result<bool>()>& attempt) const;
  Result<bool> TryClaim(std::span<const Partitions> wanted);
  void Record(const Table& table, const Place& place, bool overwrite);
  Result<Staging*> StagingOf(const Location& served, bool renews = false);
  Status CheckEmptiable(const Location& directory) const;
  Status Stage(const Table& table, Delivery& delivery);
  Status Await();

  const CatalogContext& context_;
  std::vector<std::unique_ptr<Lock>> locks_;
  std::map<std::string, std::unique_ptr<TableLock>> table_locks_;  // By the table's full name.
  std::set<std::string> shared_;  // The tables that others may be changing too.
  std::vector<std::string> subjects_;
  Run own_run_;
  Run* run_ = &own_run_;
  std::map<std::string, Staging> staging_;      // By the URL of the directory that it serves.
  std::map<std::string, bool> overwritten_;     // For the URL of each delivery.
  std::map<std::string, Delivered> delivered_;  // By the table's full name.
  std::vector<Rewrite> rewrites_;
  std::vector<Step> moves_;
  std::vector<std::pair<Location, Location>> replacements_;  // What is staged, and its target.
  std::vector<Step> steps_;
};

// Names a database, table or partition that would lose its files if `directory` were removed, and
// that `is_own` does not excuse. Tables at `directory` itself are views of the same rows, and do
// not count.
Result<std::optional<std::string>> FindBystander(const CatalogContext& context,
                                                 const Location& directory,
                                                 const std::function<bool(const Tenant&)>& is_own);

// Whether it is the table, or one of its partitions.
bool IsOf(const Table& table, const Tenant& tenant);

bool IsSameFileSystem(const Location& one, const Location& other);

// What a directory holds, hidden entries too. Nothing if it is missing.
Result<std::set<std::string>> NamesIn(const Location& directory);

}  // namespace ladle::hive::embedded
