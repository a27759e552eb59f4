#include "engine/matching_sink.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "engine/parcel.h"

namespace ladle {
namespace {

class SelectingWriter final : public Writer {
 public:
  SelectingWriter(std::vector<int> columns, std::unique_ptr<Writer> inner)
      : columns_(std::move(columns)), inner_(std::move(inner)) {}

  Status Write(const arrow::RecordBatch& batch) override {
    ARROW_ASSIGN_OR_RAISE(const Batch selected, batch.SelectColumns(columns_));
    return inner_->Write(*selected);
  }
  Result<Receipt> Finish() override { return inner_->Finish(); }

 private:
  std::vector<int> columns_;
  std::unique_ptr<Writer> inner_;
};

struct SelectingWriting {
  std::vector<int> columns;
  Parcel inner;

  Result<std::unique_ptr<Writer>> operator()(Site& site, const Stage& stage, int split, int attempt,
                                             const std::stop_token& stop) const {
    ARROW_ASSIGN_OR_RAISE(auto writer, Unwrap<Writing>(inner, site, stage, split, attempt, stop));
    return std::make_unique<SelectingWriter>(columns, std::move(writer));
  }
};

class MatchingSink final : public Sink {
 public:
  MatchingSink(SinkOfColumns make, std::vector<std::string> required,
               std::shared_ptr<Summary> summary)
      : make_(std::move(make)), required_(std::move(required)), summary_(std::move(summary)) {}

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override {
    inner_ = make_(required_);
    ARROW_ASSIGN_OR_RAISE(const std::optional<Schema> declared, inner_->DeclaredSchema(stop));
    ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> filled, Match(schema, *declared));
    if (filled.size() < declared->size()) {
      inner_.reset();  // First, as a task has room for one.
      inner_ = make_(filled);
    }
    Schema selected;
    for (const int index : selected_) selected.push_back(schema[index]);
    return inner_->Prepare(selected, run, stop);
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(auto writer, inner_->Open(stage, split, attempt, std::move(stop)));
    return std::make_unique<SelectingWriter>(selected_, std::move(writer));
  }

  Result<Parcel> Share(const Stage& stage) override {
    ARROW_ASSIGN_OR_RAISE(Parcel inner, inner_->Share(stage));
    return Wrap<Writing>(SelectingWriting{selected_, std::move(inner)});
  }

  Result<std::vector<Step>> Publish(const Stage& stage, std::span<const Receipt> receipts,
                                    std::stop_token stop) override {
    return inner_->Publish(stage, receipts, std::move(stop));
  }

 private:
  // Gives the names of the target's columns that are filled.
  Result<std::vector<std::string>> Match(const Schema& rows, const Schema& target) {
    const std::string given =
        fmt::to_string(fmt::join(rows | std::views::transform(&Column::name), ", "));
    std::vector<std::string> filled;
    for (const Column& column : target) {
      const std::optional<size_t> index = FindColumn(rows, column.name);
      // In another letter case it may be the exact name of another.
      if (index && &target[*FindColumn(target, rows[*index].name)] == &column) {
        if (std::ranges::count(rows, rows[*index].name, &Column::name) > 1)
          return Error("two of the source's columns are named {}; rename one with AS", column.name);
        selected_.push_back(static_cast<int>(*index));
        filled.push_back(column.name);
      } else if (!required_.empty()) {
        return Error("the source has no column {}, only {}; rename one with AS", column.name,
                     given);
      } else {
        summary_->Note(
            fmt::format("The source has no column {}, so it got its default.", column.name));
      }
    }
    if (filled.empty()) {
      return Error(
          "columns are matched by name, and the target has none of {}; rename them with AS", given);
    }
    for (int i = 0; required_.empty() && i < std::ssize(rows); ++i) {
      if (std::ranges::count(selected_, i) == 0)
        summary_->Note(
            fmt::format("The target has no column {}, so it was left out.", rows[i].name));
    }
    return filled;
  }

  SinkOfColumns make_;
  std::vector<std::string> required_;
  std::shared_ptr<Summary> summary_;
  std::vector<int> selected_;  // Of the rows, for each column that is filled.
  std::unique_ptr<Sink> inner_;
};

}  // namespace

std::unique_ptr<Sink> MatchByName(SinkOfColumns make, std::vector<std::string> required,
                                  std::shared_ptr<Summary> summary) {
  return std::make_unique<MatchingSink>(std::move(make), std::move(required), std::move(summary));
}

}  // namespace ladle
