#include "hbase/sink.h"

#include <algorithm>
#include <mutex>
#include <set>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hbase/deleter.h"
#include "hbase/row_encoder.h"
#include "hbase/scanner.h"
#include "hbase/written_keys.h"

namespace ladle::hbase {
namespace {

using Manner = PutSpec::Manner;

// The gateway works on one call of a connection at a time.
constexpr size_t kConnections = 4;

// What the writers leave for publishing.
struct Waiting {
  explicit Waiting(const std::filesystem::path& scratch)
      : file(scratch, "keep rows for HBase"), keys(scratch) {}

  ScratchFile file;
  WrittenKeys keys;
  std::mutex mutex;
  std::vector<ScratchFile::Block> calls;
};

class WaitingWriter final : public Writer {
 public:
  // A check keeps only the keys.
  WaitingWriter(Waiting& waiting, bool keeps_rows) : waiting_(waiting), keeps_rows_(keeps_rows) {}

  Status Start(const Encoding& encoding, bool is_trial) {
    const bool digests = encoding.manner == Manner::kHive;
    const auto take_row = [this, digests](std::string_view key, std::string_view row) {
      const size_t digest = digests ? std::hash<std::string_view>()(row) : 0;
      keys_.Add(key, {reinterpret_cast<const char*>(&digest), digests ? sizeof(digest) : 0});
    };
    RowEncoder::Takers takers = {[this](std::string_view call) { return Keep(call); }, take_row};
    if (is_trial) takers = {[](auto /*call*/) { return Status::OK(); }, [](auto&&... /*row*/) {}};
    ARROW_ASSIGN_OR_RAISE(RowEncoder encoder, RowEncoder::Make(encoding, std::move(takers)));
    encoder_.emplace(std::move(encoder));
    return Status::OK();
  }

  Status Write(const arrow::RecordBatch& batch) override {
    receipt_.rows += batch.num_rows();
    return encoder_->Encode(batch);
  }

  Result<Receipt> Finish() override {
    ARROW_RETURN_NOT_OK(encoder_->Flush());
    return receipt_;
  }

 private:
  Status Keep(std::string_view call) {
    ARROW_RETURN_NOT_OK(waiting_.keys.Keep(keys_));
    receipt_.bytes += std::ssize(call);
    if (!keeps_rows_) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const ScratchFile::Block block, waiting_.file.Append(call));
    const std::scoped_lock lock(waiting_.mutex);
    waiting_.calls.push_back(block);
    return Status::OK();
  }

  Waiting& waiting_;
  bool keeps_rows_;
  std::optional<RowEncoder> encoder_;
  WrittenKeys::Pending keys_;
  Receipt receipt_;
};

class PuttingSink final : public TableSink {
 public:
  PuttingSink(Address address, PutSpec spec, const std::vector<std::string>& primary_key,
              const std::filesystem::path& scratch, Rules rules)
      : address_(std::move(address)),
        spec_(std::move(spec)),
        primary_key_(primary_key),
        encoding_{.manner = spec_.manner, .rules = std::move(rules)},
        waiting_(scratch) {}

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override {
    Gateway gateway(address_, stop);
    ARROW_ASSIGN_OR_RAISE(present_, gateway.FindFamilies(table()));
    address_ = gateway.address();
    ARROW_ASSIGN_OR_RAISE(encoding_.placement, Place(schema, spec_, primary_key_,
                                                     present_.value_or(std::vector<Family>())));
    ARROW_RETURN_NOT_OK(Inspect(gateway));
    encoding_.schema = schema;
    // Each delete stays in the table as a marker, until that is compacted.
    encoding_.nulls_delete = spec_.nulls_delete && has_rows_ && spec_.mode != WriteMode::kAppend;
    encoding_.most_cell_bytes = address_.most_cell_bytes;
    encoding_.most_row_bytes = gateway.MostRowBytes();
    is_rehearsal_ = run.is_rehearsal();
    return Stage{run.id(), table(), schema, Intend()};
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& /*stage*/, int /*split*/, int attempt,
                                       std::stop_token /*stop*/) override {
    auto writer = std::make_unique<WaitingWriter>(waiting_, !is_rehearsal_);
    ARROW_RETURN_NOT_OK(writer->Start(encoding_, attempt == kTrial));
    return writer;
  }

  Result<std::optional<Finding>> FindClashes(std::stop_token stop) override {
    Finding clashes;
    ARROW_ASSIGN_OR_RAISE(const KeyRange range, FindRepeats(clashes, stop));
    if (spec_.mode == WriteMode::kAppend && has_rows_ && !range.stop.empty())
      ARROW_RETURN_NOT_OK(FindTaken(range, clashes, stop));
    return clashes.count == 0 ? std::nullopt : std::optional(clashes);
  }

  Result<std::vector<Step>> Publish(const Stage& /*stage*/, std::span<const Receipt> /*receipts*/,
                                    std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(const std::optional<Finding> clashes, FindClashes(stop));
    if (clashes) return Status::Invalid(clashes->first);
    Gateway gateway(address_, stop);
    if (!present_) ARROW_RETURN_NOT_OK(Create(gateway));
    Status status = Send(gateway);
    if (status.ok() && spec_.mode == WriteMode::kReplace && has_rows_) status = Prune(gateway);
    if (status.ok()) return std::vector<Step>();
    const bool repeats = spec_.mode == WriteMode::kUpsert || spec_.mode == WriteMode::kReplace;
    return status.WithMessage(status.message(), ". The HBase table ", table(),
                              " may now have some of the rows; run this again",
                              repeats ? "" : " with --mode upsert", " to complete it");
  }

 private:
  const std::string& table() const { return spec_.table.name; }
  Summary& summary() const { return *encoding_.rules.summary; }

  Status Inspect(Gateway& gateway) {
    if (!present_ && spec_.creates) return Status::OK();
    if (!present_ && spec_.manner == Manner::kSqoop)
      return Error("HBase has no table {}; add --hbase-create-table to create it", table());
    ARROW_RETURN_NOT_OK(gateway.Require(table(), encoding_.placement.Families()));
    ARROW_RETURN_NOT_OK(ForEachPage(gateway, {.table = table(), .filter = kOnlyKeys, .limit = 1},
                                    [this](const Page& /*page*/) {
                                      has_rows_ = true;
                                      return Status::OK();
                                    }));
    if (!has_rows_ || spec_.mode != WriteMode::kCreate) return Status::OK();
    return Error("the HBase table {} has rows already; choose --mode append, replace or upsert",
                 table());
  }

  Intention Intend() const {
    const std::string_view fate = !present_                           ? "it is created"
                                  : spec_.mode == WriteMode::kReplace ? "its rows are replaced"
                                                                      : "the rows are put";
    Intention intention = {.target = fmt::format("HBase table {}: {}", table(), fate)};
    for (size_t i = 0; i < encoding_.schema.size(); ++i) {
      std::vector<std::string> names;
      if (std::ranges::count(encoding_.placement.key, i) > 0) names.emplace_back("the row key");
      for (const Placement::Place& place : encoding_.placement.places) {
        if (place.column == i) names.push_back(place.cell);
      }
      intention.columns.push_back({.name = fmt::to_string(fmt::join(names, " and ")),
                                   .type = Type::Of(Kind::kBinary),
                                   .declared = "bytes"});
    }
    return intention;
  }

  // Returns the range of all the keys, which has no stop if there are none.
  Result<KeyRange> FindRepeats(Finding& clashes, const std::stop_token& stop) const {
    ARROW_ASSIGN_OR_RAISE(const auto sorted, waiting_.keys.Sorted(stop));
    KeyRange range;
    std::string digest;
    int64_t equal_rows = 0;
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const SortRecord record, sorted->Next());
      if (!record) break;
      if (record.key() != range.stop) {
        if (range.start.empty()) range.start = record.key();
        range.stop = record.key();
        digest = record.value();
      } else if (!digest.empty() && record.value() == digest) {
        ++equal_rows;
      } else if (clashes.count++ == 0) {
        clashes.first = fmt::format(
            "several rows have the row key {}, and HBase would keep only one; {}",
            Shown(record.key()),
            spec_.manner == Manner::kHive
                ? "group them by it"
                : fmt::format("name columns that tell them apart with {}",
                              spec_.manner == Manner::kCopy ? "--key" : "--hbase-row-key"));
      }
    }
    if (equal_rows > 0)
      summary().Count("Rows that HBase keeps once, as they are equal", equal_rows);
    if (!range.stop.empty()) range.stop += '\0';
    return range;
  }

  Status FindTaken(const KeyRange& range, Finding& clashes, const std::stop_token& stop) const {
    ARROW_ASSIGN_OR_RAISE(auto sorted, waiting_.keys.Sorted(stop));
    KeyMatcher written(std::move(sorted));
    Gateway gateway(address_, stop);
    const Scan scan = {.table = table(), .range = range, .filter = kOnlyKeys};
    return ForEachPage(gateway, scan, [&](const Page& page) -> Status {
      for (const Row& row : page.rows()) {
        ARROW_ASSIGN_OR_RAISE(const bool is_taken, written.Has(row.key));
        if (!is_taken || clashes.count++ > 0) continue;
        clashes.first = fmt::format(
            "the HBase table {} has the row key {} already; use --mode upsert to "
            "change such rows",
            table(), Shown(row.key));
      }
      return Status::OK();
    });
  }

  Status Create(Gateway& gateway) const {
    std::vector<Family> families;
    for (const std::string& name : encoding_.placement.Families()) families.push_back({name});
    ARROW_RETURN_NOT_OK(gateway.Create(table(), families));
    summary().Note(fmt::format("Created the HBase table {}, with the famil{} {}", table(),
                               families.size() == 1 ? "y" : "ies",
                               fmt::join(NamesOf(families), ", ")));
    return Status::OK();
  }

  Status Send(const Gateway& model) const {
    return InParallel(model, waiting_.calls.size(), kConnections, [&](Gateway& gateway, size_t i) {
      const auto [offset, size] = waiting_.calls[i];
      Buffer call;
      ARROW_RETURN_NOT_OK(waiting_.file.Read(offset, {call.Extend(size), size}));
      return gateway.Mutate(table(), call.view());
    });
  }

  // Deletes the rows and the cells that were not written. That comes last, so that readers never
  // miss a row which stays.
  Status Prune(Gateway& gateway) const {
    ARROW_ASSIGN_OR_RAISE(auto sorted, waiting_.keys.Sorted(gateway.stop()));
    KeyMatcher written(std::move(sorted));
    const Placement& placement = encoding_.placement;
    std::set<std::string_view> own;
    for (const Placement::Place& place : placement.places) own.insert(place.cell);
    const std::vector<std::string> families = NamesOf(*present_);
    Deleter deleter(gateway, table());
    const auto prune = [&](const Page& page) -> Status {
      for (const Row& row : page.rows()) {
        ARROW_ASSIGN_OR_RAISE(const bool stays, written.Has(row.key));
        const bool has_values = std::ranges::any_of(
            row.cells, [&](const Cell& cell) { return own.contains(cell.name); });
        std::vector<std::string> others;
        for (const Cell& cell : row.cells) {
          if (!own.contains(cell.name) && (has_values || cell.name != placement.spare_cell))
            others.emplace_back(cell.name);
        }
        ARROW_RETURN_NOT_OK(deleter.Delete(row.key, stays ? others : families));
      }
      return Status::OK();
    };
    ARROW_RETURN_NOT_OK(ForEachPage(gateway, {.table = table(), .filter = kNoValues}, prune));
    return deleter.Flush();
  }

  Address address_;
  PutSpec spec_;
  const std::vector<std::string>& primary_key_;
  Encoding encoding_;
  Waiting waiting_;
  std::optional<std::vector<Family>> present_;
  bool has_rows_ = false;
  bool is_rehearsal_ = false;
};

}  // namespace

std::unique_ptr<TableSink> MakeSink(Address address, PutSpec spec,
                                    const std::vector<std::string>& primary_key,
                                    const std::filesystem::path& scratch, Rules rules) {
  return std::make_unique<PuttingSink>(std::move(address), std::move(spec), primary_key, scratch,
                                       std::move(rules));
}

}  // namespace ladle::hbase
