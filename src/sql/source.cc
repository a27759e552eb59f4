#include "sql/source.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include <fmt/ranges.h>

#include "base/interrupt.h"
#include "base/strings.h"
#include "sql/bookmark.h"
#include "sql/increment.h"
#include "sql/key_ranges.h"
#include "sql/lender.h"
#include "sql/lookup.h"
#include "sql/origin.h"
#include "sql/read_plan.h"
#include "sql/shared.h"
#include "values/printer.h"

namespace ladle {
namespace {

// With so many, the splits that a kill cuts short are a twentieth of the work.
constexpr int kFineSplitsPerReader = 20;
// Without an index, each may take a pass over the table.
constexpr int kUnindexedSplitsPerReader = 5;
constexpr int64_t kLeastFineSplitRows = 1000;

std::string Select(const ReadPlan& plan, const std::string& range) {
  return plan.select + Where(AllOf(std::array{plan.filter, range}));
}

// A plan, and its connections.
class Pinned {
 public:
  Pinned(std::string id, ReadPlan plan, Rules rules)
      : id_(std::move(id)),
        plan_(std::move(plan)),
        rules_(std::move(rules)),
        connection_count_(static_cast<int>(plan_.connections.size())),
        lender_(std::move(plan_.connections), std::move(plan_.rejoin)) {}

  const std::string& id() const { return id_; }
  const ReadPlan& plan() const { return plan_; }
  const Rules& rules() const { return rules_; }
  int connection_count() const { return connection_count_; }
  Lender& lender() { return lender_; }

  // For the thread that pinned it, while no reader is at work.
  template <typename Work>
  std::invoke_result_t<Work, Connection&> Borrowing(const Work& work) {
    ARROW_ASSIGN_OR_RAISE(const auto loan, lender_.Borrow({}));
    auto result = work(loan->connection());
    if (result.ok()) loan->GiveBack();
    return result;
  }

 private:
  std::string id_;
  ReadPlan plan_;
  Rules rules_;
  int connection_count_;
  Lender lender_;
};

class SqlReader final : public Reader {
 public:
  SqlReader(std::shared_ptr<Pinned> pinned, Split split, bool is_verbatim, std::stop_token stop)
      : pinned_(std::move(pinned)),
        split_(std::move(split)),
        is_verbatim_(is_verbatim),
        stop_(std::move(stop)) {}

  Result<Batch> Next() override {
    if (latest_) rows_before_ += latest_->num_rows();
    latest_.reset();
    while (range_ < split_.ranges.size()) {
      ARROW_RETURN_NOT_OK(CheckStop(stop_));
      if (!stream_) ARROW_RETURN_NOT_OK(OpenRange());
      ARROW_ASSIGN_OR_RAISE(latest_, stream_->Next());
      if (latest_) return latest_;
      stream_.reset();
      std::exchange(loan_, nullptr)->GiveBack();
      ++range_;
    }
    return Batch();
  }

  std::string Locate(int64_t row) override {
    const ReadPlan& plan = pinned_->plan();
    std::vector<std::string> values;
    for (const size_t index : plan.naming_columns) {
      const Cell value = ValueOf(index, row);
      if (!value) break;
      const SqlColumn& column = plan.columns[index];
      const bool bare = IsInteger(column.type.kind) && ParseDecimal(*value, 0).ok();
      values.push_back(column.name + " = " + (bare ? *value : Shown(*value)));
    }
    if (!values.empty() && values.size() == plan.naming_columns.size()) {
      return fmt::format("row with {}", fmt::join(values, ", "));
    }
    const std::string ordinal = fmt::format("row {}", rows_before_ + row + 1);
    return split_.index == 0 ? ordinal : fmt::format("{} of split {}", ordinal, split_.index);
  }

 private:
  Status OpenRange() {
    const ReadPlan& plan = pinned_->plan();
    ARROW_ASSIGN_OR_RAISE(loan_, pinned_->lender().Borrow(stop_));
    Connection& connection = loan_->connection();
    connection.Watch(stop_);
    ARROW_ASSIGN_OR_RAISE(stream_, connection.Stream(Select(plan, split_.ranges[range_]),
                                                     plan.columns, pinned_->rules()));
    return is_verbatim_ ? stream_->GiveVerbatim() : Status::OK();
  }

  Cell ValueOf(size_t column, int64_t row) {
    if (is_verbatim_) return std::nullopt;
    if (!latest_) return stream_ ? stream_->RefusedRowValue(column) : std::nullopt;
    const ColumnView view(*latest_->column_data(static_cast<int>(column)));
    if (view.IsNull(row)) return std::nullopt;
    return ValueText(pinned_->plan().columns[column].type, view, row);
  }

  std::shared_ptr<Pinned> pinned_;
  Split split_;
  bool is_verbatim_;
  std::stop_token stop_;
  size_t range_ = 0;
  std::unique_ptr<Lender::Loan> loan_;
  std::unique_ptr<RowStream> stream_;
  Batch latest_;
  int64_t rows_before_ = 0;
};

class SqlSnapshot final : public Snapshot {
 public:
  SqlSnapshot(std::shared_ptr<Pinned> pinned, std::optional<Increment> increment)
      : pinned_(std::move(pinned)),
        increment_(std::move(increment)),
        schema_(SchemaOf(pinned_->plan().columns)) {
    // NOT NULL does not hold for what is read: MySQL's zero dates become NULL.
    for (Column& column : schema_) column.nullable = true;
  }

  const Schema& schema() const override { return schema_; }
  std::optional<int> most_readers() const override { return pinned_->connection_count(); }
  std::optional<Increment> increment() const override { return increment_; }

  std::optional<int64_t> EstimateRows() override {
    const ReadPlan& plan = pinned_->plan();
    return plan.table && plan.filter.empty() ? plan.table->estimated_rows : std::nullopt;
  }

  Result<std::optional<int64_t>> CountRows() override {
    const ReadPlan& plan = pinned_->plan();
    if (!plan.table) return std::nullopt;
    return pinned_->Borrowing([&](Connection& connection) {
      return ladle::CountRows(connection, *plan.table, plan.filter);
    });
  }

  std::string Name() const override {
    const std::optional<Table>& table = pinned_->plan().table;
    return table ? "table " + table->name : "the query";
  }

  std::vector<std::string> Describe(const Split& split) const override {
    std::vector<std::string> selects = split.ranges;
    for (std::string& range : selects) range = Select(pinned_->plan(), range);
    return selects;
  }

  Result<std::vector<Split>> Divide(int wanted) override {
    if (pinned_->plan().one_split) wanted = 1;
    std::vector<std::string> ranges;
    if (pinned_->plan().split_limit || (wanted > 1 && pinned_->plan().divisible)) {
      ARROW_ASSIGN_OR_RAISE(ranges, pinned_->Borrowing([&](Connection& connection) {
        return FindRanges(connection, wanted);
      }));
    }
    if (ranges.empty()) ranges.emplace_back();
    wanted = std::max(wanted, static_cast<int>(ranges.size()));

    std::vector<Split> splits(wanted);
    for (int i = 0; i < wanted; ++i) splits[i].index = i;
    for (size_t i = 0; i < ranges.size(); ++i) splits.at(i).ranges = {std::move(ranges[i])};
    Adopt(splits);
    return splits;
  }

  Result<std::vector<Split>> DivideFinely(int readers) override {
    const ReadPlan& plan = pinned_->plan();
    const int most =
        readers * (plan.split_key.indexed ? kFineSplitsPerReader : kUnindexedSplitsPerReader);
    std::optional<int64_t> rows = EstimateRows();
    // Statistics may be from before the table was filled.
    if (rows < most * kLeastFineSplitRows) ARROW_RETURN_NOT_OK(CountRows().Value(&rows));
    return Divide(
        static_cast<int>(std::clamp<int64_t>(*rows / kLeastFineSplitRows, readers, most)));
  }

  Bookmark Mark() const override { return MarkOf(pinned_->plan()); }

  void Adopt(std::span<Split> splits) override {
    for (Split& split : splits) {
      split.snapshot = pinned_->id();
      split.is_repeatable = pinned_->plan().survives;
    }
  }

 private:
  Result<std::vector<std::string>> FindRanges(Connection& connection, int wanted) const {
    const ReadPlan& plan = pinned_->plan();
    if (plan.split_limit)
      return LimitedRanges(connection, *plan.table, plan.filter, *plan.split_limit, wanted);
    std::vector<std::string> ranges;
    if (plan.by_storage) {
      ARROW_ASSIGN_OR_RAISE(ranges, connection.PhysicalRanges(*plan.table, wanted));
      for (std::string& range : ranges) {
        if (!range.empty()) range = "(" + range + ")";
      }
    } else if (!plan.split_key.columns.empty()) {
      ARROW_ASSIGN_OR_RAISE(const std::vector<Boundary> boundaries,
                            ChooseBoundaries(connection, *plan.table, plan.split_key, plan.filter,
                                             wanted, *pinned_->rules().summary));
      ranges = KeyRanges(connection.dialect(), plan.split_key.columns, boundaries);
    }
    return ranges;
  }

  std::shared_ptr<Pinned> pinned_;
  std::optional<Increment> increment_;
  Schema schema_;
};

struct SqlReading {
  Parcel joining;
  Schema columns;
  std::vector<size_t> naming_columns;
  std::string select;
  std::string filter;
  Split split;
  bool is_verbatim = false;
  Rules rules;

  Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
    ReadPlan plan = {.naming_columns = naming_columns, .select = select, .filter = filter};
    for (const Column& column : columns) static_cast<Column&>(plan.columns.emplace_back()) = column;
    if (!split.ranges.empty()) {
      auto joined = Unwrap<Joining>(joining, site, stop);
      // The coordinator got in, and gives the next attempt whatever still holds the snapshot.
      if (!joined.ok() && !IsUnshareable(joined.status()))
        return Transient(At("a task cannot join the snapshot", joined.status()));
      ARROW_ASSIGN_OR_RAISE(plan.connections.emplace_back(), std::move(joined));
    }
    return std::make_unique<SqlReader>(
        std::make_shared<Pinned>(split.snapshot, std::move(plan), rules), split, is_verbatim, stop);
  }
};

class SqlSource final : public Source {
 public:
  SqlSource(const Connect& connect, ReadSpec spec, Rules rules)
      : connect_(connect), spec_(std::move(spec)), rules_(std::move(rules)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    ARROW_ASSIGN_OR_RAISE(auto connection, connect_(Purpose::kRead, request.stop));
    ARROW_RETURN_NOT_OK(connection->UseZone(rules_.zone));
    ARROW_ASSIGN_OR_RAISE(NarrowedRead read,
                          NarrowToIncrement(*connection, spec_, rules_, request.increment));
    int readers = !read.increment || read.increment->has_news ? request.readers : 1;
    // One holds the snapshot for the tasks, and another in case that breaks.
    if (request.for_tasks) readers = std::min(readers, 2);
    ARROW_ASSIGN_OR_RAISE(
        ReadPlan plan, PlanRead(std::move(connection), read.spec, {readers, request.for_resuming},
                                *rules_.summary));
    for (const auto& each : plan.connections) each->Watch(request.stop);
    auto pinned = std::make_shared<Pinned>(std::to_string(++pins_), std::move(plan), rules_);
    pinned_ = pinned;
    return std::make_unique<SqlSnapshot>(std::move(pinned), std::move(read.increment));
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    std::shared_ptr<Pinned> pinned = pinned_.lock();
    if (!pinned || pinned->id() != split.snapshot)
      return Error("the database's snapshot is gone; start the job again");
    return std::make_unique<SqlReader>(std::move(pinned), split, IsVerbatim(), std::move(stop));
  }

  Result<Parcel> Share(const Split& split) override {
    const std::shared_ptr<Pinned> pinned = pinned_.lock();
    const auto share = [&] { return pinned->Borrowing(std::mem_fn(&Connection::ShareSnapshot)); };
    const std::scoped_lock lock(sharing_);
    Result<Parcel> joining = share();
    if (IsTransient(joining.status())) joining = share();
    ARROW_RETURN_NOT_OK(joining);
    const ReadPlan& plan = pinned->plan();
    return Wrap<Reading>(SqlReading{*std::move(joining), SchemaOf(plan.columns),
                                    plan.naming_columns, plan.select, plan.filter, split,
                                    IsVerbatim(), rules_});
  }

 private:
  bool IsVerbatim() const { return spec_.origin != nullptr && spec_.origin->is_verbatim; }

  const Connect& connect_;
  ReadSpec spec_;
  Rules rules_;
  int pins_ = 0;
  std::weak_ptr<Pinned> pinned_;
  std::mutex sharing_;
};

}  // namespace

std::unique_ptr<Source> MakeSqlSource(const Connect& connect, ReadSpec spec, Rules rules) {
  return std::make_unique<SqlSource>(connect, std::move(spec), std::move(rules));
}

}  // namespace ladle
