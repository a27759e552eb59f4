#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "dataset/cell_parser.h"
#include "dataset/contents.h"
#include "dataset/names.h"
#include "engine/parcel.h"
#include "files/ranges.h"
#include "values/rejection.h"

namespace ladle::dataset {
namespace {

// Each split may become a file of the target.
constexpr int64_t kMostRangesOfAFile = 64;
constexpr int kEarlyBatches = 8;

// What reading every row has shown, for each column in the order that they turned up.
using Survey = std::vector<std::pair<std::string, Evidence>>;

auto FindIn(auto& survey, const std::string& name) {
  return std::ranges::find(survey, name, &Survey::value_type::first);
}

// Holds the cells to a guess that was made without them.
class CheckedCells final : public CellReader {
 public:
  CheckedCells(std::unique_ptr<CellReader> cells, const Survey& guessed, const Layout& layout)
      : cells_(std::move(cells)), guessed_(guessed), seen_(guessed), layout_(layout) {}

  Result<CellBatch*> Next() override {
    ARROW_ASSIGN_OR_RAISE(CellBatch * batch, cells_->Next());
    for (size_t i = 0; batch != nullptr && i < seen_.size(); ++i) {
      Evidence& evidence = seen_[i].second;
      evidence.Add(batch->columns[i], layout_.url, batch->lines, layout_.is_all_quoted);
      if (!evidence.LeadsToTheSame(guessed_[i].second)) return WrongGuess();
    }
    return batch;
  }

 private:
  std::unique_ptr<CellReader> cells_;
  const Survey& guessed_;
  Survey seen_;
  const Layout& layout_;
};

class ParsingReader final : public Reader {
 public:
  ParsingReader(std::unique_ptr<CellReader> cells, std::string url, const Schema& columns,
                std::vector<CellParser> parsers)
      : cells_(std::move(cells)),
        url_(std::move(url)),
        arrow_schema_(ToArrow(columns)),
        parsers_(std::move(parsers)) {}

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(latest_, cells_->Next());
    if (latest_ == nullptr) return nullptr;
    for (const Status& fault : latest_->faults)
      ARROW_RETURN_NOT_OK(Reject(RowOf(fault).value_or(0), "", "line", [&] { return fault; }));
    arrow::ArrayDataVector columns(parsers_.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(columns[i], parsers_[i].Parse(latest_->columns[i].cells));
    }
    return arrow::RecordBatch::Make(arrow_schema_, std::ssize(latest_->lines), std::move(columns));
  }

  std::string Locate(int64_t row) override {
    return latest_ == nullptr ? url_ : PlaceOf(url_, latest_->lines[row]);
  }

 private:
  std::unique_ptr<CellReader> cells_;
  std::string url_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  std::vector<CellParser> parsers_;
  CellBatch* latest_ = nullptr;
};

class Texts final : public Contents {
 public:
  Texts(std::vector<DataFile> files, SourceSpec spec, Guess guess, Rules rules, bool guess_early)
      : files_(std::move(files)),
        spec_(std::move(spec)),
        is_json_(spec_.kind == FileKind::kJsonLines),
        guess_(guess),
        guesses_early_(guess_early),
        rules_(std::move(rules)),
        layouts_(files_.size()) {}

  Result<std::vector<std::string>> FindNames(const PinRequest& request) override {
    stop_ = request.stop;
    readers_ = request.readers;
    std::vector<std::string> known = NamesOf(request.sink_schema.value_or(Schema()));
    if (!is_json_) ARROW_RETURN_NOT_OK(FindLayouts(known));
    for (size_t i = 0; i < files_.size(); ++i) ARROW_RETURN_NOT_OK(Cut(i));
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
      if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    };
    if (!is_json_) {
      for (const Layout& layout : layouts_) std::ranges::for_each(layout.names, add);
      return names;
    }
    ARROW_ASSIGN_OR_RAISE(survey_, Examine({}));
    for (const auto& [name, evidence] : *survey_) names.push_back(name);
    if (!names.empty()) return names;
    rules_.summary->Note("The source has no keys and no values.");
    return known;
  }

  Result<Schema> Choose(std::vector<Wanted> wanted) override {
    wanted_ = std::move(wanted);
    for (const Wanted& one : wanted_)
      ARROW_RETURN_NOT_OK(CheckAllHave(names_.emplace_back(one.name)));
    const bool guesses = guess_ != Guess::kNothing &&
                         std::ranges::any_of(wanted_, [](const Wanted& one) { return !one.given; });
    ARROW_RETURN_NOT_OK(GuessEarly());
    if (guesses && !survey_) {
      ARROW_ASSIGN_OR_RAISE(survey_, Examine(Questions(/*only_dates=*/false)));
    }
    for (const auto& [name, given, is_flat] : wanted_) {
      Column& column = columns_.emplace_back(
          given.value_or(Column{.name = name, .type = Type::Of(Kind::kString)}));
      if (given || !survey_ || FindIn(*survey_, name) == survey_->end()) continue;
      const Evidence& evidence = FindIn(*survey_, name)->second;
      column = evidence.Conclusion();
      column.name = name;
      if (std::string remark = evidence.Remark(name); !remark.empty())
        rules_.summary->Note(std::move(remark));
      if (IsTemporal(column.type.kind)) ARROW_RETURN_NOT_OK(evidence.Order(name));
    }
    return columns_;
  }

  std::span<const FileRange> ranges() const override { return ranges_; }

  Result<std::unique_ptr<Reader>> Read(const FileRange& range) override {
    const size_t index = &range - ranges_.data();
    ARROW_ASSIGN_OR_RAISE(auto cells, OpenCells(index, names_, rules_.summary));
    if (guesses_early_) {
      cells = std::make_unique<CheckedCells>(std::move(cells), *survey_,
                                             layouts_[origins_[index].file]);
    }
    std::vector<CellParser> parsers;
    parsers.reserve(columns_.size());
    for (size_t i = 0; i < columns_.size(); ++i) {
      parsers.emplace_back(
          columns_[i], spec_.spelling.decimal_comma, [this, i] { return OrderOf(i); }, rules_);
    }
    return std::make_unique<ParsingReader>(std::move(cells), range.file.location.url, columns_,
                                           std::move(parsers));
  }

  Result<Parcel> Share(const FileRange& range) override {
    const auto& [file, start] = origins_[&range - ranges_.data()];
    Recipe recipe = {spec_, rules_,  guesses_early_, layouts_[file],
                     start, survey_, names_,         columns_};
    recipe.orders.resize(columns_.size());
    for (size_t i = 0; i < columns_.size(); ++i) {
      auto& [failure, order] = recipe.orders[i];
      if (IsTemporal(columns_[i].type.kind)) failure = OrderOf(i).Value(&order);
    }
    return Wrap<RangeReading>(recipe);
  }

 private:
  struct Origin {
    size_t file = 0;
    TextStart start;
  };

  // What OrderOf() gives for each column.
  using Orders = std::vector<std::pair<Status, DateOrder>>;

  // The same contents, with just one range.
  struct Recipe {
    SourceSpec spec;
    Rules rules;
    bool guesses_early = false;
    Layout layout;
    TextStart start;
    std::optional<Survey> survey;
    std::vector<std::string> names;
    Schema columns;
    Orders orders = {};

    Result<std::unique_ptr<Reader>> operator()(Site& site, const FileRange& range) const {
      auto& texts =
          site.Keep<Texts>(std::vector{range.file}, spec, Guess::kNothing, rules, guesses_early);
      texts.layouts_ = {layout};
      texts.ranges_ = {range};
      texts.origins_ = {{0, start}};
      texts.survey_ = survey;
      texts.names_ = names;
      texts.columns_ = columns;
      texts.settled_orders_ = orders;
      return texts.Read(texts.ranges_[0]);
    }
  };

  Status FindLayouts(std::span<const std::string> known) {
    ARROW_RETURN_NOT_OK(ForEachIndex(files_.size(), !files_[0].location.IsLocal(), [&](size_t i) {
      ARROW_RETURN_NOT_OK(CheckStop(stop_));
      return FindLayout(files_[i], spec_, known, rules_.sets_rows_aside).Value(&layouts_[i]);
    }));
    const std::vector<std::string> first = layouts_[0].names;
    for (Layout& layout : layouts_) {
      if (!layout.title.empty()) {
        rules_.summary->Note(fmt::format("{} was taken for the header, below the title {}.",
                                         PlaceOf(layout.url, layout.top_line), layout.title));
      }
      const std::vector<std::string> own = layout.names;
      for (const std::string& name : first) {
        const std::optional<size_t> index = FindName(own, name);
        if (index && !name.empty() && FindName(first, own[*index]) == FindName(first, name))
          layout.names[*index] = name;
      }
    }
    return Status::OK();
  }

  Status CheckAllHave(const std::string& name) const {
    for (const Layout& layout : layouts_) {
      if (is_json_ || std::ranges::count(layout.names, name) > 0) continue;
      return Error("{} lacks the column {}, which other files have; leave it out with --columns",
                   PlaceOf(layout.url, layout.top_line), name);
    }
    return Status::OK();
  }

  Result<RecordReader> OpenRecords(size_t index) const {
    const auto& [file, start] = origins_[index];
    return RecordReader::Open(ranges_[index], start, spec_.encoding, layouts_[file].dialect,
                              rules_.sets_rows_aside);
  }

  Result<std::unique_ptr<CellReader>> OpenCells(size_t index, std::span<const std::string> names,
                                                std::shared_ptr<Summary> summary) {
    ARROW_ASSIGN_OR_RAISE(RecordReader records, OpenRecords(index));
    if (is_json_) {
      return ReadJsonCells(std::move(records), ranges_[index].file.location.url, names,
                           /*adds_names=*/!survey_);
    }
    return ReadCsvCells(std::move(records), layouts_[origins_[index].file], names,
                        std::move(summary));
  }

  // Only a pass through a file tells where its records start, and that is quick only here.
  Status Cut(size_t index) {
    const DataFile& file = files_[index];
    ranges_.push_back({file, 0, file.size});
    origins_.push_back({index, {.first_line = layouts_[index].first_line}});
    const int64_t step = std::max(kSplitBytes, file.size / kMostRangesOfAFile);
    if (readers_ == 1 || !file.location.IsLocal() || file.size < 2 * step) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(RecordReader records, OpenRecords(ranges_.size() - 1));
    while (const std::optional<TextStart> start = records.NextStart()) {
      if (start->offset + step / 2 > file.size) break;
      if (start->offset >= ranges_.back().begin + step) {
        ARROW_RETURN_NOT_OK(CheckStop(stop_));
        ranges_.back().end = start->offset;
        ranges_.push_back({file, start->offset, file.size});
        origins_.push_back({index, *start});
      }
      ARROW_RETURN_NOT_OK(records.Next(nullptr));
    }
    return Status::OK();
  }

  // About the columns that have no type, or about the dates among those that have.
  Survey Questions(bool only_dates) const {
    Survey questions;
    for (const auto& [name, given, is_flat] : wanted_) {
      if (only_dates ? given && IsTemporal(given->type.kind) : !given)
        questions.emplace_back(name, Evidence(guess_, spec_.spelling, only_dates));
    }
    return questions;
  }

  Result<Survey> ExamineRange(size_t index, Survey survey, std::optional<int> most_batches = {}) {
    std::vector<std::string> names;
    for (const auto& [name, evidence] : survey) names.push_back(name);
    ARROW_ASSIGN_OR_RAISE(const auto cells, OpenCells(index, names, std::make_shared<Summary>()));
    for (int64_t count = 0;; ++count) {
      if (count == most_batches) return survey;
      ARROW_RETURN_NOT_OK(CheckStop(stop_));
      ARROW_ASSIGN_OR_RAISE(const CellBatch* batch, cells->Next());
      if (batch == nullptr) return survey;
      for (size_t i = 0; const CellColumn& column : batch->columns) {
        if (i == survey.size()) survey.emplace_back(column.name, Evidence(guess_, spec_.spelling));
        survey[i++].second.Add(column, ranges_[index].file.location.url, batch->lines,
                               layouts_[origins_[index].file].is_all_quoted);
      }
    }
  }

  // Only where it saves much, and leaves no doubt about the dates.
  Status GuessEarly() {
    int64_t bytes = 0;
    for (const DataFile& file : files_) bytes += file.size;
    const bool is_all_open =
        std::ranges::none_of(wanted_, [](const Wanted& one) { return one.given.has_value(); });
    guesses_early_ &= !is_json_ && is_all_open && bytes >= kSplitBytes;
    if (!guesses_early_) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(survey_, ExamineRange(0, Questions(/*only_dates=*/false), kEarlyBatches));
    for (const auto& [name, evidence] : *survey_) guesses_early_ &= evidence.Order(name).ok();
    if (!guesses_early_) survey_.reset();
    return Status::OK();
  }

  // Reads all the rows. Of several failures, it gives the first in the files.
  Result<Survey> Examine(const Survey& questions) {
    std::vector<Result<Survey>> answers(ranges_.size(), Survey());
    std::atomic<size_t> next = 0;
    ARROW_RETURN_NOT_OK(InParallel(std::min<size_t>(readers_, ranges_.size()), [&](size_t) {
      for (size_t i = next++; i < answers.size(); i = next++) {
        answers[i] = ExamineRange(i, questions);
        if (!answers[i].ok()) next = answers.size();
      }
      return Status::OK();
    }));
    Survey survey = questions;
    for (const Result<Survey>& answer : answers) {
      ARROW_RETURN_NOT_OK(answer);
      for (const auto& found : *answer) {
        const auto same = FindIn(survey, found.first);
        same == survey.end() ? survey.push_back(found) : same->second.Add(found.second);
      }
    }
    return survey;
  }

  // Most files that go into a table have no date that needs it, and so are read only once.
  Result<DateOrder> OrderOf(size_t column) {
    if (!settled_orders_.empty()) {
      ARROW_RETURN_NOT_OK(settled_orders_[column].first);
      return settled_orders_[column].second;
    }
    const auto& [name, given, is_flat] = wanted_[column];
    if (spec_.spelling.date_order != DateOrder::kUnknown) return spec_.spelling.date_order;
    if (!given) return FindIn(*survey_, name)->second.Order(name);
    const std::scoped_lock lock(dates_mutex_);
    if (!dates_) dates_ = Examine(Questions(/*only_dates=*/true));
    ARROW_RETURN_NOT_OK(*dates_);
    return FindIn(**dates_, name)->second.Order(name);
  }

  std::vector<DataFile> files_;
  SourceSpec spec_;
  bool is_json_;
  Guess guess_;
  bool guesses_early_;
  Rules rules_;
  std::stop_token stop_;
  int readers_ = 1;
  std::vector<Layout> layouts_;  // Of each file. That of JSON has nothing set.
  std::vector<FileRange> ranges_;
  std::vector<Origin> origins_;  // Of each range.
  std::optional<Survey> survey_;
  // These three go together.
  std::vector<Wanted> wanted_;
  std::vector<std::string> names_;
  Schema columns_;

  Orders settled_orders_;  // Only in a task, which does not have all the files.
  std::mutex dates_mutex_;
  std::optional<Result<Survey>> dates_;
};

}  // namespace

std::unique_ptr<Contents> TextContents(std::vector<DataFile> files, SourceSpec spec, Guess guess,
                                       Rules rules, bool guess_early) {
  return std::make_unique<Texts>(std::move(files), std::move(spec), guess, std::move(rules),
                                 guess_early);
}

}  // namespace ladle::dataset
